"""Compares two editions: every pair, every rule left over, and the changes that reach a rule through its references."""

from collections import Counter, defaultdict, deque
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

from ..model import Lineage, Reference, Rule
from ..names import NAME_WORD, fold, fold_word, sort_key
from ..project import Edition
from .compare import compare
from .model import Change, Diff, Indirect, Status

# A term that this many rules, and this share of them, mention in passing is vocabulary, not a dependency.
_VOCABULARY_COUNT = 6
_VOCABULARY_SHARE = 0.04
_FAR_CAUSES_SHOWN = 3
_STANDS: tuple[Status, ...] = ("unchanged", "cosmetic")


@dataclass
class Side:
    edition: Edition
    rules: list[Rule]
    references: list[Reference]

    @cached_property
    def cited(self) -> dict[str, list[Reference]]:
        """What each rule depends on."""
        citing = Counter(target for _, target in {(r.source, r.target) for r in self.references})
        as_rules = {reference.target for reference in self.references if reference._explicit}
        limit = max(_VOCABULARY_COUNT, len(self.rules) * _VOCABULARY_SHARE)
        found: dict[str, list[Reference]] = defaultdict(list)
        for reference in self.references:
            if reference.target != reference.source and (
                reference.target in as_rules or citing[reference.target] < limit
            ):
                found[reference.source].append(reference)
        return found


def diff_editions(old: Side, new: Side, pairs: Iterable[tuple[Rule, Rule, Lineage | None]]) -> Diff:
    pairs = list(pairs)
    changes = [compare(a, b, link, _only_in(a, old, b), _only_in(b, new, a)) for a, b, link in pairs]
    paired_old, paired_new = {a for a, _, _ in pairs}, {b for _, b, _ in pairs}
    gone: Status = "removed" if new.edition.complete else "only-old"
    fresh: Status = "added" if old.edition.complete else "only-new"
    changes += [Change(rule, None, gone) for rule in old.rules if rule not in paired_old]
    changes += [Change(None, rule, fresh) for rule in new.rules if rule not in paired_new]
    changes = _with_indirect(changes, old)
    changes.sort(
        key=lambda c: (c.rule.name is None, sort_key(c.rule.title), c.rule.id, c.renamed, c.old.id if c.old else "")
    )
    return Diff(old.edition, new.edition, tuple(changes))


def _only_in(rule: Rule, side: Side, other: Rule) -> list[str]:
    """The names that a rule cites and its counterpart does not even mention."""
    references = side.cited.get(rule.id)
    if not references:
        return []
    other_words = " ".join(map(fold_word, NAME_WORD.findall(f"{other.name} {other._entry.running_text()}")))
    squashed = other_words.replace(" ", "")
    names: dict[object, str] = {}
    for reference in references:
        key = fold(reference.name).removesuffix("weapon") or fold(reference.name)
        mentioned = f" {key} " in f" {other_words} " or (not reference.name.isalpha() and key in squashed)
        if not mentioned:
            names.setdefault((reference.target, reference.section) if reference.target else key, reference.name)
    return list(names.values())


def _with_indirect(changes: list[Change], old: Side) -> list[Change]:
    """Walks back from each changed rule along the references of rules whose own text stands."""
    stands = {change.old.id: change.old for change in changes if change.old and change.status in _STANDS}
    cited_by: dict[str | None, dict[str, None]] = defaultdict(dict)
    for source in stands:
        for reference in old.cited.get(source, ()):
            cited_by[reference.target][source] = None
    found: dict[str, dict[str, Indirect]] = defaultdict(dict)
    queue = deque(Indirect((c.old,), c.status) for c in changes if c.old and c.old.id not in stands)
    while queue:
        chain = queue.popleft()
        for source in cited_by[chain.path[0].id]:
            causes = found[source]
            if chain.path[-1].id not in causes and (len(chain.path) == 1 or len(causes) < _FAR_CAUSES_SHOWN):
                causes[chain.path[-1].id] = Indirect((stands[source], *chain.path), chain.status)
                queue.append(causes[chain.path[-1].id])
    return [
        replace(change, indirect=tuple(found[change.old.id].values()))
        if change.old and change.status in _STANDS
        else change
        for change in changes
    ]
