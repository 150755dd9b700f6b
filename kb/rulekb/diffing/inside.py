"""Finds the rules without a counterpart that live on inside another: as its section, or as some of its paragraphs."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from rulekb.language.names import fold
from rulekb.model.rule import Rule

_SHORTEST_OWN_PASSAGE = 60  # characters
# What more rules than this hold is a usual part, such as "Actions", or a stock sentence.
_MOST_HOLDERS = 2


def holders_of(lone: Iterable[Rule], own_side: Sequence[Rule], other_side: Sequence[Rule]) -> dict[Rule, list[Rule]]:
    """For each of the `lone` rules of one side, those of the other side that took it in."""
    lone = [rule for rule in lone if not rule.has_stats]
    before, after = (_by_what_they_hold(side if lone else ()) for side in (own_side, other_side))
    found = {}
    for rule in lone:
        longest = max((text.plain for text in rule.entry.rule_passages()), key=len, default="")
        for key in (("passage", longest), ("section", fold(rule.name or ""))):
            # If another rule held it all along, it did not move there.
            held_before = sum(own is not rule for own in before.get(key, ()))
            if held_before < len(after.get(key, ())) <= _MOST_HOLDERS:
                found[rule] = after[key]
                break
    return found


def _by_what_they_hold(rules: Iterable[Rule]) -> dict[tuple[str, str], list[Rule]]:
    holders: dict[tuple[str, str], list[Rule]] = defaultdict(list)
    for rule in rules:
        for key in dict.fromkeys(() if rule.has_stats else _parts(rule)):
            holders[key].append(rule)
    return holders


def _parts(rule: Rule) -> Iterator[tuple[str, str]]:
    yield from (("section", fold(str(own.heading))) for own in rule.entry.sections)
    yield from (("passage", own.plain) for own in rule.entry.rule_passages() if len(own.plain) >= _SHORTEST_OWN_PASSAGE)
