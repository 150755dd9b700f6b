"""A diff for a forum post or a pull request."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import starmap

from rulekb.model.diff import Change, Diff, Difference, Passage, Phrase, Row, Value
from rulekb_ingest.model.source import file_and_position
from rulekb_site.writers import labels, renumbering
from rulekb_site.writers.changes import SWEEPING, above_texts, arranged, gist, headline, runs_of_rows
from rulekb_site.writers.markdown import escaped, wrapped

LONGEST_COMMENT = 65_536  # characters, on GitHub
COMMENT_LIMIT = 60_000  # for a report that leaves room for a bot's own words
_ROOM_FOR_THE_NOTE = 300  # that says what was left out


def diff_markdown(diffs: Sequence[Diff], limit: int | None = None) -> str:
    """To fit a limit, the texts go first and the values last; it says what was left out."""
    whole = "\n\n".join(block for diff in diffs for block in _report(diff, with_texts=True))
    if limit is None or len(whole.encode()) <= limit:
        return whole
    blocks = [block for diff in diffs for block in _report(diff, with_texts=False)]
    kept, size = [], _ROOM_FOR_THE_NOTE
    for block in blocks:
        size += len(block.encode()) + 2
        if size > limit:
            break
        kept.append(block)
    cut = "the word-by-word texts" if len(kept) == len(blocks) else "the word-by-word texts and the rest of the changes"
    return "\n\n".join([*kept, f"*To fit a comment, {cut} are left out. `--format html` has everything.*"])


def release_notes(diffs: Sequence[Diff]) -> str:
    """A line for each change with a note or a figure, and the others by name."""
    return "\n\n".join(block for diff in diffs for block in _notes(diff))


def _notes(diff: Diff) -> Iterator[str]:
    yield f"## {escaped(labels.diff_title(diff))}"
    yield escaped(f"In all: {labels.count_line(diff)}.")
    groups = [(status, changes) for status, changes in labels.by_status(diff) if status != "unchanged"]
    firsts = [change for change in diff.changes if change.is_first]
    if firsts:
        yield "\n".join(map(_line, firsts))
    for status, changes in groups:
        changes = [change for change in changes if not change.is_first]
        told = dict.fromkeys(own for own in changes if not own.is_folded and (own.note or own.changes_figures))
        label, rest = labels.status_label(status, diff), [_brief(own) for own in changes if own not in told]
        yield from [f"### {escaped(label[0].upper() + label[1:])}"] * bool(changes)
        yield from filter(None, ("\n".join(map(_line, told)), "Also: " * bool(told and rest) + "; ".join(rest)))


def _line(change: Change) -> str:
    said = " ".join(filter(None, (change.note, gist(change)))) or change.status
    return f"- **{escaped(labels.change_title(change))}**: {escaped(said)}"


def _report(diff: Diff, with_texts: bool) -> Iterator[str]:
    yield f"## {escaped(labels.diff_title(diff))}"
    yield escaped(f"In all: {labels.count_line(diff)}.")
    if diff.renumbered:
        yield f"**Renumbered.** {escaped(renumbering.summary(diff))}"
    if diff.sweeping:
        rows = (f"| {escaped(own.old or '')} | {escaped(own.new or '')} | {own.rules} |" for own in diff.sweeping)
        yield f"### {SWEEPING}"
        yield "\n".join(["| Before | Now | Rules |", "|---|---|--:|", *rows])
    if costs := labels.cost_changes(diff):
        yield "### Points"
        yield "\n".join(
            ["| Entry | Option | Before | Now | Change |", "|---|---|--:|--:|--:|", *starmap(_cost_row, costs)]
        )
    for status, changes in labels.by_status(diff):
        for change in filter(labels.is_worth_a_paragraph, changes):
            told = "\n\n".join(_change(change, diff, with_texts))
            folded = f"<details><summary>{escaped(labels.change_title(change))}</summary>\n\n{told}\n\n</details>"
            yield folded if change.is_folded else told
        if brief := [_brief(change) for change in changes if not labels.is_worth_a_paragraph(change)]:
            label = labels.status_label(status, diff)
            yield f"### {escaped(label[0].upper() + label[1:])}\n\n{'; '.join(brief)}"
            yield from filter(None, [labels.caveat(status, diff)])
    for cause, rules in labels.by_cause(diff).items():
        yield f"### Changed indirectly, through {escaped(cause)}"
        yield escaped("; ".join(map(labels.titled_with_kind, rules)))
    for introduction in diff.introductions:
        yield f"### {escaped(labels.difference_title(introduction))}"
        yield from _changed_rows(introduction.rows) if with_texts else ()
    if diff.outside and with_texts:
        items = "\n".join(map(_outside, diff.outside))
        yield f"<details><summary>{labels.OUTSIDE} ({len(diff.outside)})</summary>\n\n{items}\n\n</details>"


def _outside(own: Difference) -> str:
    where = escaped(f"{labels.difference_title(own)}, {file_and_position(own.place)}")
    return f"- {where}: {' '.join(_phrases(row.phrases) for row in own.rows)}"


def _brief(change: Change) -> str:
    aside = labels.respelling(change) or labels.nearest_line(change)
    return escaped(labels.titled_with_kind(change.rule) + f" ({aside})" * bool(aside))


def _cost_row(change: Change, value: Value) -> str:
    cells = (change.rule.title, labels.priced_thing(value), value.old or "", value.new or "", labels.cost_step(value))
    return f"| {' | '.join(map(escaped, cells))} |"


def _change(change: Change, diff: Diff, with_texts: bool) -> Iterator[str]:
    link = change.lineage
    kind = f" ({note})" if (note := labels.kind_note(change)) else ""
    yield f"### {escaped(labels.change_title(change) + kind)}"
    yield f"*{change.status.capitalize()}{f'; {labels.basis_label(link)}' if link else ''}.*"
    if link and (link.false_friend or link.note):
        yield f"> {f'**{labels.FALSE_FRIEND}.** ' if link.false_friend else ''}{escaped(link.note or '')}".rstrip()
    yield from map(escaped, filter(None, (change.note, labels.nearest_line(change))))
    yield from map(escaped, labels.doubts(change))
    values = above_texts(change) if with_texts else headline(change)
    lines = [_value(value) + f" ({times} times)" * (times > 1) for value, times in values]
    lines += (f"- Changed indirectly: {escaped(labels.indirect_line(chain, diff))}" for chain in change.indirect)
    if lines:
        yield "\n".join(lines)
    if with_texts and change.points:
        yield from _point_by_point(change, diff)
    elif with_texts and change.rows and not labels.values_say_it_all(change):
        yield from _changed_rows(change.rows)
    for heading, rows in change.besides if with_texts else ():
        yield f"**{heading}**"
        yield from _changed_rows(rows)


def _changed_rows(rows: Iterable[Row]) -> Iterator[str]:
    for is_table, run in runs_of_rows(rows):
        changed = [row for row in run if row.stands_out or row.is_clause_number]
        if changed and is_table:
            header = run[0].cells if run[0].is_heading else ((),) * len(run[0].cells)
            lines: list[Iterable[str]] = [map(_phrases, header), ["---"] * len(header)]
            lines += [map(_phrases, row.cells) for row in changed if not row.is_heading]
            yield "\n".join(f"| {' | '.join(cells)} |" for cells in lines)
        elif changed:
            yield "\n>\n".join(f"> {'*(moved)* ' * row.moved}{_phrases(row.phrases)}" for row in changed)


def _sides(old: str, new: str) -> str:
    if old and new:
        return f"**{old}** → **{new}**"
    return f"Gone: **{old}**" if old else f"New: **{new}**"


def _value(value: Value) -> str:
    sides = _sides(escaped(value.old or ""), escaped(value.new or ""))
    subject = f"{escaped(value.field)}: " if value.field else ""
    if labels.is_whole_field(value):
        return f"- {subject}{sides}"
    return f"- {subject}{sides} ({escaped(f'{value.before}{value.new or value.old}{value.after}')})"


def _phrases(phrases: Iterable[Phrase]) -> str:
    parts = [
        wrapped(escaped(phrase.old), "del") + wrapped(escaped(phrase.new), "ins")
        if phrase.changed and not phrase.is_sweeping
        else escaped(phrase.new)
        for phrase in phrases
    ]
    return "".join(parts)


def _point_by_point(change: Change, diff: Diff) -> Iterator[str]:
    points = arranged(change, diff)
    if points.shared:
        old, new = map(escaped, labels.side_names(diff))
        rows = (f"| {_passages(point.old)} | {_passages(point.new)} |" for point in points.shared)
        yield "\n".join([f"| {old} | {new} |", "|---|---|", *rows])
    for heading, passages in points.alone:
        yield f"**{escaped(heading)}.** {_passages(passages)}"
    for heading, passages in points.examples:
        yield f"<details><summary>{escaped(heading)}</summary>\n\n{_passages(passages)}\n\n</details>"


def _passages(passages: Iterable[Passage]) -> str:
    marked = (
        "".join(wrapped(escaped(words), "b") if shared else escaped(words) for words, shared in own.stretches)
        for own in passages
    )
    return " ".join(marked)
