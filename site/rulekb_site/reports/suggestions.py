"""Suggestions with their evidence, and corrections ready to paste."""

from collections.abc import Iterator
from typing import Any

from rulekb.compendium import Compendium
from rulekb.corrections.appending import lineage_table
from rulekb.corrections.selector_lines import SelectorWriter
from rulekb.model.rule import Rule
from rulekb.project.toml import toml_string
from rulekb.suggestions.guess import Guess, Suggestions
from rulekb.suggestions.names import CONVINCING
from rulekb_site.writers import labels
from rulekb_site.writers.columns import side_by_side
from rulekb_site.writers.terminal import Pen

_GUESSES_PRINTED = 3  # the JSON has them all


def suggestions_json(names: Suggestions, successors: Suggestions) -> dict[str, Any]:
    def rows(key: str, suggestions: Suggestions) -> list[dict[str, Any]]:
        return [
            {
                key: rule.id,
                "candidates": [guess.value for guess in guesses],
                "evidence": [list(g.evidence) for g in guesses],
                **({"strengths": [guess.strength for guess in guesses]} if key == "old" else {}),
            }
            for rule, guesses in suggestions
        ]

    return {"names": rows("rule", names), "successors": rows("old", successors)}


def suggestions_text(
    kb: Compendium, names: Suggestions, successors: Suggestions, left_out: int, pen: Pen
) -> Iterator[str]:
    """Valid TOML: the evidence is in comments, and each table holds the best guess."""
    yield pen("# These are guesses. Read both rules, then paste what is right into corrections.toml.", "dim")
    if left_out:
        yield pen(f"# {labels.plural(left_out, 'weaker suggestion')} left out. --all prints them.", "dim")
    elif not names and not successors:
        yield pen("# There is nothing to suggest.", "dim")
    writer = SelectorWriter(kb.rules, kb.vocabulary)
    # Of two entries that suggest one name, the likelier gets it.
    ranked = sorted((pair for pair in names if pair[1]), key=lambda pair: -pair[1][0].score)
    claims = {
        (rule.edition, guesses[0].value): rule for rule, guesses in ranked[::-1] if guesses[0].score >= CONVINCING
    }
    for rule, guesses in names:
        yield ""
        yield pen(f"# {rule.sources[0].file}:{rule.sources[0].line} {rule.title}", "bold")
        yield from _evidence([guess.value for guess in guesses], guesses, pen)
        table = ["[[name]]", *writer.lines(rule)]
        if guesses and claims.get((rule.edition, guesses[0].value)) is rule:
            yield from map(pen, [*table, f"name = {toml_string(guesses[0].value)}"])
        else:
            yield from (pen(f"# {line}") for line in ("  No name is convincing.", *table, 'name = "?"'))
    for rule, guesses in successors:
        candidates = [kb.rule(guess.value) for guess in guesses]
        yield ""
        yield pen(
            f"# {rule.title} ({rule.edition}) may have become, in {candidates[0].edition}:",
            "bold",
        )
        yield from _evidence([candidate.title for candidate in candidates], guesses, pen)
        yield pen(f"#   The first is a {guesses[0].strength} suggestion.", "dim")
        if not rule.name or not candidates[0].name:
            yield pen(
                "# The id of an unnamed entry changes with its words. Once it has a name, write that instead.", "dim"
            )
        yield from map(pen, lineage_table(kb.by_edition, rule, candidates[0]))


def _evidence(titles: list[str], guesses: list[Guess], pen: Pen) -> Iterator[str]:
    for number, (title, guess) in enumerate(zip(titles[:_GUESSES_PRINTED], guesses, strict=False), 1):
        yield pen(f"#   {number}. {title}: {'; '.join(guess.evidence)}", "dim")


def pair_side_by_side(position: str, old: Rule, new: Rule, guess: Guess, pen: Pen) -> Iterator[str]:
    yield pen(f"{position}: {labels.titled_with_kind(old)} → {labels.titled_with_kind(new)}", "bold", "cyan")
    yield pen(f"  {guess.strength}; {'; '.join(guess.evidence)}", "dim")
    yield from side_by_side([f"{rule.edition}:\n{rule.entry.whole_text(flavour=False)}" for rule in (old, new)], pen)
