"""Which rules of two editions correspond. Anything less than sure is left to `suggest`."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import combinations, product

from .diffing.terms import are_opposites
from .linking.mentions import CARRIERS
from .model import Basis, Lineage, Reference, Rule
from .names import fold, same_but_for_bracket, split_qualifier, with_qualifier
from .similarity import PhraseIndex, stems
from .wording import words

# Different rules cut from one template reach 0.9, so a rename must be closer than that, and have no rival.
_SAME_TEXT = 0.93
# In a short text one other word makes another rule: Fire Ward and Frost Ward.
_LONG_TEXT = 40
_SAME_SHORT_TEXT = 0.98
_CLEAR_MARGIN = 0.08
_FEWEST_WORDS = 10
_REWORDING = {"above", "below", "and", "or"}  # turned round in "the table above", with no change of purpose

Pair = tuple[str, str]


def find_lineage(
    rules: dict[str, list[Rule]], references: Iterable[Reference], stated: list[Lineage], unrelated: set[Pair]
) -> list[Lineage]:
    """Every pair of editions, nearest first, so that a chain through the editions between them is ready."""
    short_names = _names_in_use(rules, references)
    editions = list(rules)
    found: dict[tuple[str, str], dict[Pair, Lineage]] = {}
    for first, last in sorted(combinations(range(len(editions)), 2), key=lambda pair: pair[1] - pair[0]):
        old, new = editions[first], editions[last]
        links = found[old, new] = {}

        def add(candidates: Iterable[Lineage], links: dict[Pair, Lineage] = links) -> None:
            links.update({(c.old, c.new): c for c in candidates if (c.old, c.new) not in unrelated})

        add(pair_by_name(rules[old], rules[new], short_names))
        add(link for link in stated if (link.old.partition("/")[0], link.new.partition("/")[0]) == (old, new))
        for between in editions[first + 1 : last]:
            add(list(_chain(found[old, between].values(), found[between, new].values(), links)))
        add(list(pair_by_text(rules[old], rules[new], links)))
    return sorted((link for links in found.values() for link in links.values()), key=lambda link: (link.old, link.new))


def _names_in_use(rules: dict[str, list[Rule]], references: Iterable[Reference]) -> dict[str, set[str]]:
    """An edition that cites its Lobbed Weapons as "the Lobbed special rule" has given it that name."""
    names = {rule.id: fold(rule.name or "") for members in rules.values() for rule in members}
    in_use: dict[str, set[str]] = defaultdict(set)
    for reference in references:
        rest = names.get(reference.target or "", "").removeprefix(fold(reference.name))
        if reference.target and rest in CARRIERS and not reference.broken and not reference.section:
            in_use[reference.target].add(reference.name)
    return in_use


def pair_by_name(old: list[Rule], new: list[Rule], short_names: dict[str, set[str]]) -> Iterator[Lineage]:
    def index(rules: list[Rule], names: Callable[[Rule], Iterable[str]]) -> dict[str, list[Rule]]:
        found: dict[str, list[Rule]] = defaultdict(list)
        for rule in rules:
            for key in dict.fromkeys(map(fold, names(rule) if rule.name else ())):
                found[key].append(rule)
        return found

    def own(rule: Rule) -> list[str]:
        return [with_qualifier(rule.name or "", rule.qualifier)]

    def spelt(rule: Rule) -> list[str]:
        return [" ".join(word for word, _, _ in words(own(rule)[0]))]  # "Armour" is "Armor"

    def known_as(rule: Rule) -> list[str]:
        # An abbreviation such as "S" may stand for different things in two editions.
        others = [alias for alias in (*rule.aliases, *sorted(short_names.get(rule.id, ()))) if len(alias) > 2]
        return own(rule) + ([] if rule.qualifier else others)

    def unqualified(rule: Rule) -> list[str]:
        return [split_qualifier(own(rule)[0])[0]]

    def former(rule: Rule) -> tuple[str, ...]:
        return rule.formerly

    pairs: dict[Pair, Basis] = {}

    def join(left: dict[str, list[Rule]], right: dict[str, list[Rule]], basis: Basis) -> None:
        for key, rules in left.items():
            for a, b in product(rules, right.get(key, ())):
                pairs.setdefault((a.id, b.id), basis)

    join(index(old, own), index(new, own), "name")
    join(index(old, spelt), index(new, spelt), "name")
    same_name = {id_ for pair in pairs for id_ in pair}
    old_names, new_names = index(old, known_as), index(new, known_as)
    join(old_names, index(new, former), "formerly")
    join(index(old, former), new_names, "formerly")
    join(old_names, new_names, "alias")
    # A bracket is ignored only where one side has none or both hold a value, and that leaves one candidate.
    right = index(new, unqualified)
    for key, rules in index(old, unqualified).items():
        both = [*rules, *right.get(key, ())]
        one_each = len(rules) == 1 and len(both) == 2 and not any(rule.id in same_name for rule in both)
        if one_each and same_but_for_bracket(own(both[0])[0], own(both[1])[0]):
            pairs.setdefault((both[0].id, both[1].id), "name")
    return (Lineage(*pair, basis) for pair, basis in pairs.items())


def _chain(earlier: Iterable[Lineage], later: Iterable[Lineage], direct: dict[Pair, Lineage]) -> Iterator[Lineage]:
    """A rule with no counterpart of its own follows its line through an edition in between."""
    paired = {old for old, _ in direct}
    onward: dict[str, list[Lineage]] = defaultdict(list)
    for link in later:
        onward[link.old].append(link)
    for first in earlier:
        for second in onward[first.new] if first.old not in paired else ():
            if not any(link.false_friend or link.debatable for link in (first, second)):
                yield Lineage(first.old, second.new, "chain", f"By way of {first.new}.")


def pair_by_text(old: list[Rule], new: list[Rule], direct: Iterable[Pair]) -> Iterator[Lineage]:
    """The same words apart from the name and the numbers, and no other rule of either edition comes close."""
    from rapidfuzz.distance import Indel

    paired = {id_ for pair in direct for id_ in pair}
    left = [rule for rule in old if rule.id not in paired]
    candidates = {rule for rule in new if rule.id not in paired}
    if not left or not candidates:
        return
    texts = {rule: _anonymous_words(rule) for rule in (*old, *new)}
    index = PhraseIndex(texts, texts)
    for rule in left:
        if len(texts[rule]) < _FEWEST_WORDS and rule.name:
            continue
        scored = [(Indel.normalized_similarity(texts[rule], texts[other]), other) for other in index.near(rule)]
        scored.sort(key=lambda pair: -pair[0])
        if not scored or scored[0][0] < _SAME_TEXT:
            continue
        best, match = scored[0]
        alone = len(scored) == 1 or scored[1][0] < best - _CLEAR_MARGIN
        if (
            alone
            and match in candidates
            and not _is_mirror_image(rule, match)
            and best >= (_SAME_TEXT if len(texts[rule]) >= _LONG_TEXT else _SAME_SHORT_TEXT)
        ):
            yield Lineage(rule.id, match.id, "text")


def _is_mirror_image(a: Rule, b: Rule) -> bool:
    """A blessing and a curse may differ only in a sign, or in "friendly" and "enemy"."""
    first, second = (
        Counter(word[0] if word[0] in "+-" and word[1:] else word for word, _, _ in words(rule._entry.running_text()))
        for rule in (a, b)
    )
    return any(
        are_opposites(lost, gained) for lost, gained in product((first - second).keys() - _REWORDING, second - first)
    )


def _anonymous_words(rule: Rule) -> list[str]:
    text = rule._entry.running_text()
    for name in filter(None, (rule.name, *rule.aliases)):
        text = (
            re.sub(rf"\b{re.escape(name)}\b", "it", text, flags=re.IGNORECASE) if name.lower() in text.lower() else text
        )
    return stems(re.sub(r"\d+", "0", text))
