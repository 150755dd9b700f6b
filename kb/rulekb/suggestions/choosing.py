"""Narrows suggestions to those that a person asked for."""

from collections.abc import Sequence

from rulekb.graph.rules import RuleGraph, known_names

from .guess import Suggestions


def chosen(kb: RuleGraph, found: Suggestions, names: Sequence[str], kinds: Sequence[str]) -> Suggestions:
    editions = [edition.id for edition in kb.editions]
    rules = {rule for name in names for rule in kb.rules_named(name, editions)}
    wanted_kinds = known_names("kind", kinds, {rule.kind for rule in kb.rules})
    return [
        (rule, guesses)
        for rule, guesses in found
        if (not names or rule in rules) and (not kinds or rule.kind in wanted_kinds)
    ]


def strongest(found: Suggestions) -> Suggestions:
    """Or, if there is none, the fair ones."""
    best = "strong" if any(guesses[0].strength == "strong" for _, guesses in found) else "fair"
    return [(rule, guesses) for rule, guesses in found if guesses[0].strength == best]
