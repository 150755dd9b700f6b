"""Suggestions with their evidence, and corrections ready to paste."""

from collections.abc import Iterator
from typing import Any

from rulekb.compendium import Compendium
from rulekb.corrections.selector_lines import SelectorWriter
from rulekb.model.rule import Rule
from rulekb.project.toml import toml_string
from rulekb.suggestions.guess import Guess, Suggestions
from rulekb.suggestions.names import CONVINCING
from rulekb_site.writers.terminal import Pen


def suggestions_json(names: Suggestions, successors: Suggestions) -> dict[str, Any]:
    def rows(key: str, suggestions: Suggestions) -> list[dict[str, Any]]:
        return [
            {
                key: rule.id,
                "candidates": [guess.value for guess in guesses],
                "evidence": [list(g.evidence) for g in guesses],
            }
            for rule, guesses in suggestions
        ]

    return {"names": rows("rule", names), "successors": rows("old", successors)}


def suggestions_text(kb: Compendium, names: Suggestions, successors: Suggestions, pen: Pen) -> Iterator[str]:
    """Valid TOML: the evidence is in comments, and each table holds the best guess."""
    yield pen("# These are guesses. Read both rules, then paste what is right into corrections.toml.", "dim")
    if not names and not successors:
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
        yield pen(f"# {rule.title} ({rule.edition}) may have become, in {candidates[0].edition}:", "bold")
        yield from _evidence([candidate.title for candidate in candidates], guesses, pen)
        if not rule.name or not candidates[0].name:
            yield pen(
                "# The id of an unnamed entry changes with its words. Once it has a name, write that instead.", "dim"
            )
        yield from map(pen, ("[[lineage]]", f"old = {_address(rule)}", f"new = {_address(candidates[0])}"))


def _evidence(titles: list[str], guesses: list[Guess], pen: Pen) -> Iterator[str]:
    for number, (title, guess) in enumerate(zip(titles[:3], guesses, strict=False), 1):
        yield pen(f"#   {number}. {title}: {'; '.join(guess.evidence)}", "dim")


def _address(rule: Rule) -> str:
    return toml_string(f"{rule.edition}/{rule.name}" if rule.name and not rule.qualifier else rule.id)
