"""Compares two entries' fields, each only with its namesake."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from itertools import product

from rulekb.language.figures import ORDINAL
from rulekb.language.lists import list_items
from rulekb.language.names import fold, nearest_name
from rulekb.language.sameness import field_key
from rulekb.language.words import words
from rulekb.matching import Matcher
from rulekb.model.datasheet import POINTS
from rulekb.model.diff import Phrase, Row, TextChange, Value
from rulekb.model.rule import Rule
from rulekb_ingest.model.entry import Field

from .quoting import whole_value

_INCHES = re.compile(r"(?<=\d)\s*(?:[\"”″]|'')")


class FieldNames:
    """Which fields two editions share. `same` has the project's groups, each as "S / Strength"."""

    def __init__(self, old: Iterable[Rule] = (), new: Iterable[Rule] = (), same: Iterable[str] = ()) -> None:
        groups = [[_key(name) for name in names.split("/")] for names in same]
        self._same = {(a, b) for group in groups for a, b in product(group, repeat=2)}
        self._first_of_its_group = dict(sorted(self._same, reverse=True))
        self._old, self._new = (_by_kind(rules) for rules in (old, new))

    def key(self, name: str) -> str:
        """Equal for the names of one group."""
        return self._first_of_its_group.get(_key(name), _key(name))

    def pairs(self, old: Rule, new: Rule) -> Iterator[tuple[Field | None, Field | None, bool]]:
        """Each field with its counterpart, and whether both editions have such a field."""
        matcher = Matcher(old.fields, new.fields)
        matcher.by_key(lambda field: _key(field.name), "in turn")
        matcher.by_fit(lambda a, b: (_key(a.name), _key(b.name)) in self._same)
        is_one_system = bool(old.listing.system) and old.listing.system == new.listing.system
        for a, b in matcher.pairs():
            others = self._new[new.kind] if a else self._old[old.kind]
            yield a, b, bool(a and b) or is_one_system or _key(_label(a, b)) in others


def compare_fields(old: Rule, new: Rule, names: FieldNames) -> TextChange:
    rows, values = [], []
    for a, b, is_comparable in names.pairs(old, new):
        before, after = (str(field.value) if field else "" for field in (a, b))
        is_same = (field_key(a) if a else "") == (field_key(b) if b else "")
        is_told = is_comparable and not is_same and not means_the_same(before, after)
        found = list(_values(before, after, _label(a, b))) if is_told else []
        values += found
        rows.append(_row(a, b, changed=not is_same, has_value=bool(found)))
    return (
        TextChange("edited", tuple(values), tuple(rows))
        if any(row.changed for row in rows)
        else TextChange("unchanged")
    )


def means_the_same(old: str, new: str) -> bool:
    """Then the change is shown, but is no value: "24" for `24"`, or "XP 450" for "450 XP"."""
    return _meaning(old) == _meaning(new)


def _by_kind(rules: Iterable[Rule]) -> dict[str, set[str]]:
    found: dict[str, set[str]] = defaultdict(set)
    for rule in rules:
        found[rule.kind].update(_key(field.name) for field in rule.fields)
    return found


@cache
def _key(name: str) -> str:
    return " ".join(name.casefold().strip(" :.").split())


def _label(old: Field | None, new: Field | None) -> str:
    field = new or old
    assert field
    return field.name


@lru_cache(maxsize=1 << 14)
def _meaning(value: str) -> tuple[str, ...]:
    found = words(ORDINAL.sub("", _INCHES.sub("", value)).replace(";", ","))
    has_a_lone_word = sum(map(str.isalpha, found)) == 1 and not {",", "-", "+", "/"}.intersection(found)
    return tuple(sorted(found, key=str.isalpha) if has_a_lone_word else found)


def _values(before: str, after: str, label: str) -> Iterator[Value]:
    old, new = list_items(before), list_items(after)
    are_names = all(item.text[0].isalpha() for item in (*old, *new))
    if (len(old) < 2 and len(new) < 2) or not are_names:
        yield whole_value(label, before, after, "cost" if label == POINTS else None)
        return
    items = Matcher(old, new)
    items.by_key(lambda item: _meaning(item.text), "in turn")
    same = set(items.later)
    if len(same) == len(old) == len(new):
        yield whole_value(label, before, after)
    items.by_key(lambda item: fold(item.name), "in turn")
    items.by_fit(lambda a, b: nearest_name(a.name, [b.name]))  # a typo was made or mended
    yield from (whole_value(label, a.text, b.text, "parameter") for a, b in items.later.items() if a not in same)
    yield from (whole_value(label, item.text, "", "reference") for item in items.lost)
    yield from (whole_value(label, "", item.text, "reference") for item in items.gained)


def _row(old: Field | None, new: Field | None, changed: bool, has_value: bool) -> Row:
    labels = [f"{field.name}: " if field else "" for field in (old, new)]
    before, after = (str(field.value) if field else "" for field in (old, new))
    if not (old and new):
        return Row((Phrase(labels[0] + before, labels[1] + after, changed, has_value),), starts_paragraph=True)
    return Row(
        (
            Phrase(labels[0], labels[1], _key(old.name) != _key(new.name), is_sweeping=True),
            Phrase(before, after, changed, has_value),
        ),
        starts_paragraph=True,
    )
