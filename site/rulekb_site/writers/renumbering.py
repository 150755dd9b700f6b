"""Renumbering in a line or two: "719 to 728 became 720 to 729"."""

from collections.abc import Sequence

from rulekb.model.diff import Diff, Renumbered
from rulekb_ingest.evidence.numbers import Key, number_key

from .labels import plural

_RUNS_IN_A_SUMMARY = 4
# A letter that books skip does not end a run.
_WIDEST_STEP = 2


def runs(moves: Sequence[Renumbered]) -> list[list[Renumbered]]:
    """Neighbours that moved together. What only moved with its parent is left out."""
    moved = {number_key(move.old): number_key(move.new) for move in moves}

    def went_with_its_parent(old: Key, new: Key) -> bool:
        return any(
            moved.get(old[:depth]) == new[: len(new) - len(old) + depth] and old[depth:] == new[depth - len(old) :]
            for depth in range(1, len(old))
        )

    found: dict[tuple[Key, Key], list[list[Renumbered]]] = {}
    for move in moves:
        old, new = number_key(move.old), number_key(move.new)
        if not went_with_its_parent(old, new):
            siblings = found.setdefault((old[:-1], new[:-1]), [])
            if siblings and _goes_on(siblings[-1][-1], move):
                siblings[-1].append(move)
            else:
                siblings.append([move])
    return sorted((run for siblings in found.values() for run in siblings), key=lambda run: number_key(run[0].old))


def _goes_on(last: Renumbered, move: Renumbered) -> bool:
    steps = (number_key(move.old)[-1] - number_key(last.old)[-1], number_key(move.new)[-1] - number_key(last.new)[-1])
    is_lettered = move.old[-1].isalpha()
    return all(0 < step <= (_WIDEST_STEP if is_lettered else 1) for step in steps)


def run_line(run: Sequence[Renumbered]) -> str:
    first, last = run[0], run[-1]
    if first is last:
        return f"{first.old} became {first.new}"
    return f"{first.old} to {last.old} became {first.new} to {last.new}"


def summary(diff: Diff) -> str:
    """The runs that move most: those of whole rules, and then the longest."""
    found = runs(diff.renumbered)
    widest = sorted(found, key=lambda run: (len(number_key(run[0].old)), -len(run)))[:_RUNS_IN_A_SUMMARY]
    lines = [run_line(run) for run in found if run in widest]
    more = f"; and {plural(len(found) - len(widest), 'smaller move')}" if len(found) > len(widest) else ""
    followed = f" {plural(len(diff.followed), 'citation')} followed." if diff.followed else ""
    return f"{'; '.join(lines)}{more}. In all, {plural(len(diff.renumbered), 'number')} changed.{followed}"
