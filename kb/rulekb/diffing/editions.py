"""Compares two editions: every pair, every rule left over, and the changes that reach a rule through its references."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import chain, filterfalse
from typing import Any

from rapidfuzz import fuzz

from rulekb.graph.dependencies import Dependencies
from rulekb.language.names import NAME_WORD, fold, fold_word, sort_key
from rulekb.language.nouns import without_bearer
from rulekb.language.similarity import stem
from rulekb.lineage.within_edition import Pairing
from rulekb.model.diff import Change, Diff, Indirect, Phrase, Row, Status
from rulekb.model.edition import Edition
from rulekb.model.lineage import Near
from rulekb.model.revision import Revision
from rulekb.model.rule import Rule
from rulekb.project.opening import Project
from rulekb_ingest.evidence.numbers import number_key
from rulekb_ingest.evidence.vocabulary import Vocabulary
from rulekb_ingest.files.cores import results_of
from rulekb_ingest.model.entry import Entry
from rulekb_ingest.model.text import Text

from .books import BookDiff
from .compare import Comparer, texts_of
from .inside import holders_of
from .outside import compare_furniture, compare_introductions, compare_order, furniture_of
from .sweeps.survey import Context, survey
from .typos import mends_a_typo
from .units import with_datasheet, with_modes
from .values.fields import FieldNames
from .values.finder import Cited
from .values.headings import Chapters

_NEARLY_NAMED = 90  # of 100: "scatter die" for "Scatter dice"
_PAIRS_A_BATCH = 50
_WORTH_SHARING = 500  # pairs, from which comparing them is worth starting workers


@dataclass(frozen=True)
class Side:
    edition: Edition
    rules: Sequence[Rule]
    dependencies: Dependencies
    revision: Revision | None = None
    introductions: Sequence[Entry] = ()
    furniture: Callable[[], Iterable[tuple[str, Text]]] = tuple
    amendments: Sequence[Entry] = ()
    applied: Sequence[Entry] = ()  # those of them that are in its rules


def diff_editions(
    old: Side, new: Side, pairs: list[Pairing], project: Project, outside: bool = False, nearest: Sequence[Near] = ()
) -> Diff:
    """With `outside`, the furniture is compared too. That is for a command's report, and never for a site."""
    field_names = FieldNames(old.rules, new.rules, project.settings.same_fields)
    books = BookDiff(old.rules, new.rules, ((a, b) for a, b, _ in pairs), project.vocabulary)
    in_words: list[Pairing] = [(*books.without_clauses(a, b), link) for a, b, link in pairs]
    # A rule that was split or merged would count several times.
    once = {a: b for b, a in {b: a for a, b, _ in in_words}.items()}
    context, sweeping = survey(((a.id, *texts_of(a, b)) for a, b in once.items()), project.vocabulary, project.cache)
    comparer = Comparer(context, field_names, Chapters.of(old.rules, new.rules))
    renamed = {(a.name, b.name) for a, b, _ in pairs if a.has_stats and a.name != b.name}

    def compared(positions: range) -> list[Change]:
        """Without their rules, which a worker need not hand back."""
        found = []
        for (a, b, link), (whole_a, whole_b, _) in ((in_words[at], pairs[at]) for at in positions):
            change = comparer.compare(a, b, link, _cited(a, old, b, new, project.vocabulary))
            change = with_modes(with_datasheet(replace(change, old=whole_a, new=whole_b), field_names, renamed))
            found.append(replace(change, old=None, new=None))
        return found

    batches = [range(len(pairs))[start : start + _PAIRS_A_BATCH] for start in range(0, len(pairs), _PAIRS_A_BATCH)]
    bare = chain.from_iterable(list(results_of(compared, batches, share=len(pairs) > _WORTH_SHARING)))
    changes = [replace(change, old=a, new=b) for change, (a, b, _) in zip(bare, pairs, strict=True)]

    paired_old, paired_new = {a for a, _, _ in pairs}, {b for _, b, _ in pairs}
    gone: Status = "removed" if _lacks_for_sure(new.edition, old.edition, project) else "only-old"
    fresh: Status = "added" if _lacks_for_sure(old.edition, new.edition, project) else "only-new"
    for rule, near in _left_over(old, paired_old, new, nearest).items():
        changes.append(Change(rule, None, "only-old" if near else gone, nearest=near))
    for rule, near in _left_over(new, paired_new, old, nearest).items():
        changes.append(Change(None, rule, "only-new" if near else fresh, nearest=near))
    changes = sorted(_with_indirect(list(map(books.with_clauses, changes)), old), key=_order)
    revisions = (old.revision, new.revision) if old.revision and new.revision else None
    changes, (before, after) = _with_introductions_told_apart(changes, old.introductions, new.introductions)
    plain = Context(project.vocabulary, cache=project.cache)
    introductions = list(compare_introductions(before, after, plain))
    if old.edition.id in (new.edition.id, *project.bases_of(new.edition.id)):
        told = {(str(own.heading), own.whole_text()) for own in (*old.applied, *new.applied)}  # as changes to rules
        before, after = (
            [own for own in side.amendments if (str(own.heading), own.whole_text()) not in told] for side in (old, new)
        )
        introductions += compare_introductions(before, after, plain)
    furniture = compare_furniture(furniture_of(old.furniture()), furniture_of(new.furniture())) if outside else ()
    return Diff(
        old.edition,
        new.edition,
        tuple(changes),
        tuple(sweeping),
        books.renumbered,
        books.followed,
        revisions,
        tuple(introductions),
        (*(compare_order((a, b) for a, b, _ in pairs) if outside else ()), *furniture),
        are_branches=_are_branches(old.edition, new.edition, project),
    )


def _lacks_for_sure(edition: Edition, other: Edition, project: Project) -> bool:
    """Then a rule that only `other` has was added or removed."""
    return other.id in project.bases_of(edition.id) or (edition.complete and not _are_branches(edition, other, project))


def _are_branches(a: Edition, b: Edition, project: Project) -> bool:
    return not project.descends(a.id, b.id) and not project.descends(b.id, a.id)


def _left_over(side: Side, paired: set[Rule], other: Side, nearest: Iterable[Near]) -> dict[Rule, tuple[Rule, ...]]:
    """Each rule without a counterpart, with the other side's rules that hold it, and then those that come near."""
    lone = list(filterfalse(paired.__contains__, side.rules))
    holders, by_id = holders_of(lone, side.rules, other.rules), {rule.id: rule for rule in other.rules}
    alike: dict[str, list[Rule]] = defaultdict(list)
    for near in nearest:
        if near.other in by_id:
            alike[near.rule].append(by_id[near.other])
    return {rule: tuple(dict.fromkeys((*holders.get(rule, ()), *alike[rule.id]))) for rule in lone}


def _with_introductions_told_apart(
    changes: list[Change], old: Sequence[Entry], new: Sequence[Entry]
) -> tuple[list[Change], tuple[list[Entry], list[Entry]]]:
    """One text may be read as a rule on one side, and as an introduction on the other. It was not added or removed."""
    sides = list(old), list(new)
    headings = [{fold(str(own.heading)) for own in side if own.heading} for side in sides]

    def told(change: Change) -> Change:
        is_new = change.old is None
        if (change.old and change.new) or fold(change.rule.name or "") not in headings[not is_new] - headings[is_new]:
            return change
        sides[is_new].append(change.rule.entry)
        words = f"The {'earlier' if is_new else 'later'} source has this as an introduction, and it is compared as one."
        return replace(
            change, status="only-new" if is_new else "only-old", rows=(Row((Phrase("", words, changed=True),)),)
        )

    return sorted(map(told, changes), key=_order), sides


def _cited(old: Rule, old_side: Side, new: Rule, new_side: Side, vocabulary: Vocabulary) -> Cited:
    return Cited(_only_in(old, old_side, new, vocabulary), _only_in(new, new_side, old, vocabulary))


def _order(change: Change) -> tuple[Any, ...]:
    """A book's rules in its order, then the rest from A to Z."""
    rule = change.rule
    in_book = (False, number_key(rule.number)) if rule.number else (True,)
    return (
        in_book,
        rule.name is None,
        sort_key(rule.title),
        rule.id,
        change.renamed,
        change.old.id if change.old else "",
    )


def _only_in(rule: Rule, side: Side, other: Rule, vocabulary: Vocabulary) -> list[str]:
    """The names that a rule cites and its counterpart does not even mention."""
    cited = [found for found in side.dependencies.references_from(rule.id) if not found.field]
    spaced = f" {other.entry.running_text()} " if cited else ""
    references = [found for found in cited if f" {found.name} " not in spaced]
    if not references or rule.listing.datasheet:
        return []
    other_words = " ".join(filter(None, map(_stems, f"{other.name} {spaced}".split())))
    squashed = other_words.replace(" ", "")
    names: dict[object, str] = {}
    for reference in references:
        key = " ".join(map(_stems, without_bearer(reference.name, vocabulary).split()))
        is_phrase = not reference.name.isalpha()
        mentioned = f" {key} " in f" {other_words} " or (
            is_phrase and (key.replace(" ", "") in squashed or fuzz.partial_ratio(key, other_words) >= _NEARLY_NAMED)
        )
        initials = "".join(word[0] for word in reference.name.split())
        if not mentioned and not (len(initials) > 1 and initials in NAME_WORD.findall(spaced)):
            names.setdefault((reference.target, reference.section) if reference.target else key, reference.name)
    return list(names.values())


@cache
def _stems(between_spaces: str) -> str:
    return " ".join(stem(fold_word(word)) for word in NAME_WORD.findall(between_spaces))


def _with_indirect(changes: list[Change], old: Side) -> list[Change]:
    """A rule whose own text stands has changed if it cites, by way of other such rules, one that did not."""
    rules = {rule.id: rule for rule in old.rules}
    standing = dict.fromkeys(change.old.id for change in changes if change.old and change.text_stands)
    causes: dict[str, Status] = {}
    for change in changes:
        if change.old and change.old.id not in standing and not mends_a_typo(change):
            causes.setdefault(change.old.id, change.status)
    routes = old.dependencies.routes_to(causes, through=standing)

    def with_indirect(change: Change) -> Change:
        if not change.old or not change.text_stands:
            return change
        own = routes.get(change.old.id, ())
        indirect = (Indirect(tuple(rules[id_] for id_ in route), causes[route[-1]]) for route in own)
        return replace(change, indirect=tuple(indirect))

    return list(map(with_indirect, changes))
