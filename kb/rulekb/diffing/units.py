"""Compares two units' datasheets: stat lines, sizes, and each option's price, limit and effect."""

from collections.abc import Container, Iterator
from dataclasses import replace
from itertools import product

from rulekb.language.lists import list_items
from rulekb.language.names import fold
from rulekb.matching import Matcher, sole_pairs
from rulekb.model.datasheet import ASPECTS, BARRED, NEEDS, PRICE, Datasheet, Fact
from rulekb.model.diff import STANDS, Change, Phrase, Row, Value

from .align.hunks import crude_phrases, on_its_side
from .values.fields import FieldNames, means_the_same
from .values.quoting import whole_value

_Renamed = Container[tuple[str | None, str | None]]
_UNEXPLAINED = "Its data changed in a way that this datasheet does not show, such as a condition on an option."


def with_datasheet(change: Change, names: FieldNames, renamed: _Renamed) -> Change:
    """`renamed` has the old and the new name of each stat line whose name changed."""
    old, new = change.old, change.new
    if not (old and new and old.listing.datasheet and new.listing.datasheet):
        return change
    before, after = old.listing.datasheet, new.listing.datasheet
    # Between game systems, options are renamed too freely to say that one came or went.
    is_one_system = old.listing.system == new.listing.system
    matcher = _paired(_facts(before), _facts(after), names, renamed)
    values = [*_changed(matcher, is_one_system)]
    lost, gained = _subjects_only_in(matcher.old, matcher.new), _subjects_only_in(matcher.new, matcher.old)
    rows = [_row(value) for value in values if value.is_minor]
    for subjects, is_old in ((lost, True), (gained, False)):
        if is_one_system:
            values += (whole_value("Options", *on_its_side(name, is_old), "field") for name in subjects)
        elif subjects:
            rows.append(Row((Phrase(*on_its_side(f"Options: {', '.join(subjects)}", is_old), changed=True),)))
    if not (values or rows) and change.status in STANDS and before.fingerprint != after.fingerprint:
        rows.append(Row((Phrase("", _UNEXPLAINED, changed=True),)))
    if not (values or rows):
        return change
    return replace(
        change,
        status="edited" if change.status in STANDS else change.status,
        values=(*change.values, *sorted(values, key=lambda value: value.kind != "number")),
        besides=change.besides + (("Elsewhere in its data", tuple(rows)),) * bool(rows),
        only_flavour=False,
    )


def with_modes(change: Change) -> Change:
    """A weapon with modes has no stats of its own. They are compared mode by mode, and none came or went here."""
    old, new = change.old, change.new
    if not (old and new and old.listing.homes and new.listing.homes):
        return change
    if bool(old.listing.modes) == bool(new.listing.modes):
        # A bracket in the name of a line of stats is its mode, and no value.
        values = tuple(value for value in change.values if value.kind != "parameter" or value.field)
        return replace(change, values=values, renamed=True) if old.has_stats and values != change.values else change
    whole = old if old.listing.modes else new
    values = tuple(whole_value(own.name, *on_its_side(str(own.value), whole is old), "field") for own in whole.fields)
    return replace(change, status="edited", values=values, rows=(), points=())


def _facts(sheet: Datasheet) -> list[Fact]:
    return [*(Fact(size, None, PRICE, points) for size, points in sheet.sizes), *sheet.facts()]


def _paired(old: list[Fact], new: list[Fact], names: FieldNames, renamed: _Renamed) -> Matcher[Fact]:
    """A model that was renamed still has its options."""
    matcher = Matcher(old, new)
    matcher.take((fact, fact) for fact in set(old).intersection(new))
    matcher.by_key(lambda fact: fact[:3])
    matcher.by_key(lambda fact: (fold(fact.subject), fold(fact.model or ""), names.key(fact.aspect)))
    before, after = ({fact.subject for fact in side} for side in (matcher.lost, matcher.gained))
    now = dict(sole_pairs([(a, b) for a, b in product(before, after) if (a, b) in renamed]))
    matcher.by_key(
        lambda fact: (now.get(fact.subject), fact.model, names.key(fact.aspect)),
        new_key=lambda fact: (fact.subject, fact.model, names.key(fact.aspect)),
    )
    models = {fact.model for fact in old} & {fact.model for fact in new}
    matcher.by_key(lambda fact: fact if fact.model in models else (fold(fact.subject), fact.aspect), "if as many")
    return matcher


def _changed(matcher: Matcher[Fact], is_one_system: bool) -> Iterator[Value]:
    lasting = {
        (fold(fact.subject), fact.model, fact.aspect in ASPECTS) for pair in matcher.later.items() for fact in pair
    }
    for a, b in matcher.pairs():
        fact = b or a
        assert fact
        before, after = a.value if a else "", b.value if b else ""
        is_told = (a and b) or (is_one_system and (fold(fact.subject), fact.model, fact.aspect in ASPECTS) in lasting)
        if is_told and before != after and not _say_the_same(before, after):
            subject = f"{fact.subject} ({fact.model})" if fact.model else fact.subject
            value = whole_value(f"{subject}, {fact.aspect}", before, after, "cost" if fact.aspect == PRICE else None)
            yield replace(
                value, is_minor=fact.aspect in (NEEDS, BARRED) or (not is_one_system and fact.aspect in ASPECTS[1:])
            )


def _say_the_same(old: str, new: str) -> bool:
    before, after = (sorted(item.text.casefold() for item in list_items(own)) for own in (old, new))
    return means_the_same(old, new) or (len(before) > 1 and before == after and before[0][0].isalpha())


def _subjects_only_in(own: list[Fact], other: list[Fact]) -> list[str]:
    """Options, and sizes with their points. A group has no price, and only arranges them."""
    models, kept = {fact.model for fact in other}, {(fold(fact.subject), fact.model) for fact in other}
    names = {name for name, _ in kept}
    lacking = (
        fact
        for fact in own
        if fact.aspect == PRICE and (fold(fact.subject), fact.model) not in kept
        if fact.model in models or fold(fact.subject) not in names
    )
    return list(dict.fromkeys(fact.subject + f" ({fact.value})" * (fact.value != "0") for fact in lacking))


def _row(value: Value) -> Row:
    return Row(
        crude_phrases(*(f"{value.field}: {side or 'none'}" for side in (value.old, value.new))), starts_paragraph=True
    )
