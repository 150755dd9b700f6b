"""The words that every page and report uses for statuses and lineage."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import get_args

from rulekb.language.names import slug, sort_key
from rulekb.model.amendment import Amendment, Outcome
from rulekb.model.datasheet import POINTS
from rulekb.model.diff import Change, Diff, Difference, Indirect, Status, Value
from rulekb.model.lineage import Lineage
from rulekb.model.rule import Rule
from rulekb_ingest.evidence.vocabulary import plural_of
from rulekb_ingest.model.entry import ERRATUM, QUESTION_KIND, RULE
from rulekb_ingest.model.modifiers import format_number, number_in

STATUSES: tuple[Status, ...] = get_args(Status)
OUTSIDE = "Outside the rules"
OUTCOMES: dict[Outcome, str] = {
    "applied": "applied",
    "already": "already in the source",
    "shown": "not applied",
    "unmatched": "for no rule of these sources",
}
_BLURB_LENGTH = 150
FALSE_FRIEND = "Same name, different rule"
_BASES = {
    "name": "same name",
    "alias": "shared alias",
    "formerly": "renamed, by its “formerly” clause",
    "text": "renamed: the same text",
    "chain": "through an edition in between",
    "id": "renamed: the same id in the data",
    "place": "probably renamed: the same place in the data",
    "curated": "its successor",
}
# Plurals, and nouns that have none.
_STAYS_AS_IT_IS = ("s", "gear", "equipment", "armour", "armor")
_WORD_BREAK = re.compile(r"[\s-]")


def status_label(status: Status, diff: Diff) -> str:
    """A rule was not removed or added if the sources are partial, or if something comes near it."""
    if status in ("only-old", "only-new") and diff.is_errata:
        return "no longer in these sources" if status == "only-old" else "new in these sources"
    if status in ("only-old", "only-new"):
        other = diff.new if status == "only-old" else diff.old
        return f"not found in {other.badge}" if other.complete else f"not in these sources for {other.badge}"
    return status


def caveat(status: Status, diff: Diff) -> str:
    """Under the heading of the removed. A rule's counterpart is found by its name or by its words."""
    has_both = status == "removed" and any(not change.old for change in diff.changes)
    return "Nothing comes near these. One that was both renamed and rewritten may be among the new." * has_both


def nearest_line(change: Change) -> str:
    return f"nearest: {'; '.join(rule.title for rule in change.nearest)}" if change.nearest else ""


def status_counts(diff: Diff) -> list[tuple[Status, int]]:
    counts = Counter(change.status for change in diff.changes)
    return [(status, counts[status]) for status in STATUSES if counts[status]]


def count_line(diff: Diff) -> str:
    parts = [f"{count} {status_label(status, diff)}" for status, count in status_counts(diff)]
    parts += (
        f"{plural(count, what)} changed" for what, count in Counter(own.reason for own in diff.introductions).items()
    )
    parts += [f"{plural(len(diff.outside), 'change')} {OUTSIDE.lower()}"] * bool(diff.outside)
    counts = ", ".join(parts)
    if diff.uncompared:
        return f"{counts or 'no changes'} in what could be compared. {' '.join(diff.uncompared)}".removesuffix(".")
    return counts or "no changes"


def by_status(diff: Diff) -> list[tuple[Status, list[Change]]]:
    """The weightiest first, but a book's rules in its order.

    In errata, a rule that only changed through another stands under that cause instead.
    """
    listed = [change for change in diff.changes if not (diff.is_errata and _is_only_indirect(change))]
    listed.sort(key=_order)
    groups = ((status, [change for change in listed if change.status == status]) for status in STATUSES)
    return [(status, changes) for status, changes in groups if changes]


def _order(change: Change) -> tuple[int, ...]:
    keeps_its_place = change.rule.number or not is_worth_a_paragraph(change)
    return (not change.is_first, change.is_folded, *(() if keeps_its_place else change.rank))


def by_cause(diff: Diff) -> dict[str, list[Rule]]:
    """In errata, the rules that changed through another, under a line that names it."""
    found: dict[str, dict[Rule, None]] = defaultdict(dict)
    for change in filter(_is_only_indirect, diff.changes if diff.is_errata else ()):
        for chain in change.indirect:
            found[f"{chain.path[-1].title}, which {indirect_outcome(chain, diff)}"][change.rule] = None
    return {cause: list(rules) for cause, rules in sorted(found.items())}


def _is_only_indirect(change: Change) -> bool:
    return bool(change.indirect) and change.status == "unchanged" and not (change.renamed or change.note)


def is_worth_a_paragraph(change: Change) -> bool:
    if not (change.old and change.new):
        return bool(change.rows or change.note)  # a clause changed as it moved into a new rule
    differs = change.rows or change.besides or change.values or change.renamed or change.indirect
    return bool(differs or change.note or conflict_note(change) or (change.lineage and change.lineage.note))


def conflict_note(change: Change) -> str | None:
    editions = " and ".join(dict.fromkeys(rule.edition for rule in change.sides if rule.conflicts))
    return f"The sources of {editions} give conflicting texts. All are compared." if editions else None


def spacing_note(change: Change) -> str | None:
    """A PDF has no spaces of its own: they are told from gaps and from where its lines end."""
    if not any(rule.entry.place.page for rule in change.sides):
        return None
    phrases = (phrase for row in change.rows for phrase in row.phrases if phrase.changed and phrase.old and phrase.new)
    letters = ((own.new.strip(), _WORD_BREAK.sub("", own.old), _WORD_BREAK.sub("", own.new)) for own in phrases)
    parted = [words for words, old, new in letters if old == new and new.isalpha()]
    return f"“{parted[0]}” differs only in its spaces, which may be a misreading of the PDF." if parted else None


def doubts(change: Change) -> list[str]:
    return list(filter(None, (conflict_note(change), spacing_note(change))))


def outcome(amendment: Amendment) -> str:
    if amendment.kind != ERRATUM:
        return "" if amendment.rules else "about no one rule"
    is_a_ruling = amendment.status == "shown" and not amendment.doubt
    return "shown beside its rule" if is_a_ruling else OUTCOMES[amendment.status]


def amendment_counts(amendments: Sequence[Amendment]) -> str:
    errata = Counter(outcome(own) for own in amendments if own.kind == ERRATUM)
    outcomes = ", ".join(f"{count} {what}" for what, count in errata.most_common())
    questions = sum(own.kind == QUESTION_KIND for own in amendments)
    parts = [f"{plural(errata.total(), ERRATUM)}: {outcomes}."] * bool(errata) + [
        f"{plural(questions, 'question')}."
    ] * bool(questions)
    return " ".join(parts)


def difference_title(difference: Difference) -> str:
    what = difference.reason[0].upper() + difference.reason[1:]
    return f"{what}: {difference.title}" if difference.title else what


def respelling(change: Change) -> str:
    """What a cosmetic change did to its words, if anything."""
    return ", ".join(f"{old or 'nothing'} → {new or 'nothing'}" for old, new in dict.fromkeys(change.respelt))


def basis_label(link: Lineage) -> str:
    if link.basis == "evidence":
        return f"paired by {', '.join(link.why) or 'several small signs'}"
    keeps_its_name = link.basis == "curated" and link.old.partition("/")[2] == link.new.partition("/")[2]
    return _BASES["name" if keeps_its_name else link.basis] + (", debatable" if link.debatable else "")


def relation_label(link: Lineage) -> str:
    return FALSE_FRIEND.lower() if link.false_friend else basis_label(link)


def change_title(change: Change) -> str:
    if change.old and change.new and change.old.title != change.new.title and (change.renamed or not change.old.name):
        return f"{numbered_title(change.old)} → {numbered_title(change.new)}"
    return numbered_title(change.rule)


def numbered_title(rule: Rule) -> str:
    has_it_already = not rule.number or rule.title.startswith(rule.number)
    return rule.title if has_it_already else f"{rule.number} {rule.title}"


def indirect_outcome(chain: Indirect, diff: Diff) -> str:
    return f"is {status_label(chain.status, diff)}" if chain.status == "only-old" else f"was {chain.status}"


def indirect_line(chain: Indirect, diff: Diff) -> str:
    return f"{' → '.join(rule.title for rule in chain.path)}, which {indirect_outcome(chain, diff)}"


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun if count == 1 or noun.endswith(_STAYS_AS_IT_IS) else plural_of(noun)}"


def diff_title(diff: Diff) -> str:
    if diff.is_errata and not diff.revisions:
        return f"Changes within {diff.new.title}"
    sides = " → ".join(side_names(diff))
    return f"{diff.new.title}: {sides}" if diff.is_errata else sides


def side_names(diff: Diff) -> tuple[str, str]:
    if not diff.revisions:
        return ("Before", "Now") if diff.is_errata else (diff.old.title, diff.new.title)
    old, new = (revision.title for revision in diff.revisions)
    return (old, new) if diff.is_errata else (f"{diff.old.title} ({old})", f"{diff.new.title} ({new})")


def kind_label(kind: str, several: bool = False) -> str:
    """As a heading has it."""
    words = plural_of(kind) if several and not kind.endswith(_STAYS_AS_IT_IS) else kind
    return words[:1].upper() + words[1:]


def is_whole_field(value: Value) -> bool:
    """Its field's name says all that there is around it."""
    return value.before in (f"{value.field}: ", "") and not value.after


def cost_changes(diff: Diff) -> list[tuple[Change, Value]]:
    """Units' own prices first, then those of their options."""
    found = [(change, value) for change in diff.changes for value in change.values if value.kind == "cost"]
    return sorted(found, key=lambda pair: pair[1].field != POINTS)


def cost_step(value: Value) -> str:
    (before, _, old_rest), (after, _, new_rest) = ((side or "0").partition(" ") for side in (value.old, value.new))
    old, new = number_in(before), number_in(after)
    if old is None or new is None or old_rest != new_rest:
        return ""
    return ("+" if new > old else "−") + format_number(abs(new - old))


def priced_thing(value: Value) -> str:
    """The option that a cost is of. Empty for the entry's own."""
    return "" if value.field == POINTS else (value.field or "").removesuffix(f", {POINTS.lower()}")


def kind_note(change: Change) -> str:
    """What sort of entry it is, unless it is and was a plain rule."""
    kinds = list(dict.fromkeys(rule.kind for rule in change.sides))
    return "" if kinds == [RULE] else " → ".join(kinds)


def titled_with_kind(rule: Rule) -> str:
    return numbered_title(rule) if rule.kind == RULE else f"{numbered_title(rule)} [{rule.kind}]"


def values_say_it_all(change: Change) -> bool:
    """A line of stats has no words to show besides."""
    changed = (phrase for row in change.rows for phrase in row.phrases if phrase.changed and not phrase.is_sweeping)
    return change.rule.has_stats and not change.rule.entry.body and all(phrase.has_value for phrase in changed)


def without_values(change: Change) -> str:
    """For a card that has nothing else to show."""
    if not any(row.stands_out for row in change.rows):
        return (
            f"Changed: {'; '.join(dict(change.besides)).lower()}."
            if change.besides
            else "Only what changed throughout."
        )
    if change.rule.has_stats:
        return "The stats are laid out differently, so read the comparison."
    return "The wording changed. No number or cited rule stands out, so read the comparison."


def letter_of(rule: Rule) -> str:
    if rule.name is None:
        return "Unnamed"
    first = sort_key(rule.name)[:1].upper()
    return first if first.isupper() else "#"


def blurb(rule: Rule) -> str:
    stats = ", ".join(f"{field.name} {field.value}" for field in rule.fields)
    first = stats if rule.has_stats else str(next(rule.entry.rule_passages(), stats))
    return first if len(first) <= _BLURB_LENGTH else first[:_BLURB_LENGTH].rsplit(" ", 1)[0] + "…"


def points_of(rule: Rule) -> str:
    return next((str(field.value) for field in rule.fields if field.name == POINTS), "")


def has_comparison(change: Change) -> bool:
    """Only a pair that differs has a page of its own."""
    return bool(change.old and change.new and (change.rows or change.besides or change.values))


def filter_keys(change: Change) -> dict[str, str | None]:
    sides = change.sides
    kinds = dict.fromkeys(slug(rule.kind) for rule in sides)
    factions = dict.fromkeys(slug(name) for rule in sides for name in rule.listing.factions)
    return {
        "data-kind": " ".join(kinds),
        "data-faction": " ".join(factions) or None,
        "data-tag": " ".join(dict.fromkeys(slug(tag) for rule in sides if not rule.listing.homes for tag in rule.tags))
        or None,
        "data-letter": letter_of(change.rule),
        "data-play": "yes" + " figures" * change.changes_figures if change.changes_play else None,
    }
