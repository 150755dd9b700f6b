"""Compares two editions: every pair, every rule left over, and the changes that reach a rule through its references."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from rulekb.graph.dependencies import Dependencies
from rulekb.language.names import NAME_WORD, fold, fold_word, sort_key
from rulekb.language.nouns import without_bearer
from rulekb.model.diff import STANDS, Change, Diff, Indirect, Status
from rulekb.model.edition import Edition
from rulekb.model.lineage import Lineage
from rulekb.model.rule import Rule
from rulekb.project.opening import Project
from rulekb_ingest.evidence.vocabulary import Vocabulary

from .compare import compare
from .conflicts import with_conflicts
from .fields import FieldNames

Pairing = tuple[Rule, Rule, Lineage | None]


@dataclass(frozen=True)
class Side:
    edition: Edition
    rules: Sequence[Rule]
    dependencies: Dependencies


def diff_editions(old: Side, new: Side, pairs: list[Pairing], project: Project) -> Diff:
    vocabulary, field_names = project.vocabulary, FieldNames(old.rules, new.rules, project.settings.same_fields)
    changes = [
        compare(a, b, link, vocabulary, _only_in(a, old, b, vocabulary), _only_in(b, new, a, vocabulary), field_names)
        for a, b, link in pairs
    ]
    if old.edition is new.edition:
        changes = [with_conflicts(change, vocabulary) for change in changes]
    paired_old, paired_new = {a for a, _, _ in pairs}, {b for _, b, _ in pairs}
    gone: Status = "removed" if new.edition.complete else "only-old"
    fresh: Status = "added" if old.edition.complete else "only-new"
    changes += [Change(rule, None, gone) for rule in old.rules if rule not in paired_old]
    changes += [Change(None, rule, fresh) for rule in new.rules if rule not in paired_new]
    return Diff(old.edition, new.edition, tuple(sorted(_with_indirect(changes, old), key=_order)))


def _order(change: Change) -> tuple[bool, str, str, bool, str]:
    rule = change.rule
    return rule.name is None, sort_key(rule.title), rule.id, change.renamed, change.old.id if change.old else ""


def _only_in(rule: Rule, side: Side, other: Rule, vocabulary: Vocabulary) -> list[str]:
    """The names that a rule cites and its counterpart does not even mention."""
    references = [found for found in side.dependencies.references_from(rule.id) if not found.field]
    if not references or rule.datasheet:
        return []
    other_words = " ".join(map(fold_word, NAME_WORD.findall(f"{other.name} {other.entry.running_text()}")))
    squashed = other_words.replace(" ", "")
    names: dict[object, str] = {}
    for reference in references:
        key = fold(without_bearer(reference.name, vocabulary))
        mentioned = f" {key} " in f" {other_words} " or (not reference.name.isalpha() and key in squashed)
        if not mentioned:
            names.setdefault((reference.target, reference.section) if reference.target else key, reference.name)
    return list(names.values())


def _with_indirect(changes: list[Change], old: Side) -> list[Change]:
    """A rule whose own text stands has changed if it cites, by way of other such rules, one that did not."""
    rules = {rule.id: rule for rule in old.rules}
    standing = dict.fromkeys(change.old.id for change in changes if change.old and change.status in STANDS)
    causes: dict[str, Status] = {}
    for change in changes:
        if change.old and change.old.id not in standing:
            causes.setdefault(change.old.id, change.status)
    routes = old.dependencies.routes_to(causes, through=standing)

    def with_indirect(change: Change) -> Change:
        if not change.old or change.status not in STANDS:
            return change
        own = routes.get(change.old.id, ())
        indirect = (Indirect(tuple(rules[id_] for id_ in route), causes[route[-1]]) for route in own)
        return replace(change, indirect=tuple(indirect))

    return list(map(with_indirect, changes))
