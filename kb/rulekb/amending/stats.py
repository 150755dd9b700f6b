"""One step of an erratum, applied to a line of stats."""

import re
from collections.abc import Sequence
from dataclasses import replace

from rulekb.corrections.selecting import quote_pattern
from rulekb.language.names import NAME_WORD, fold
from rulekb_ingest.evidence.kinds import is_figure
from rulekb_ingest.model.blocks import Paragraph, passages, plain_text
from rulekb_ingest.model.entry import Entry, Field

from .instructions import UNSURE_OF_ITS_RULE, DoubtError, Spot, Step
from .rewording import Rewording


def field_for(entry: Entry, step: Step, same_fields: Sequence[str], or_a_list: bool = True) -> Field | None:
    """The one that the step is about, if it is about a field."""
    words = plain_text(step.new)
    named = [spot.words for spot in step.place if spot.unit == "part"]
    if named and (found := _named(entry.fields, named[-1], words, same_fields)):
        return found
    if not or_a_list:
        return None
    if step.old and not step.place:
        having = [own for own in entry.fields if any(_holds(own, text) for text in (step.old, words) if text)]
        if len(having) == 1 and fold(step.old) not in fold(plain_text(entry.body)):
            return having[0]
    # A weapon lists its rules in its one wide column, whatever that is called.
    wide = [own for own in entry.fields if not is_figure(own.value.plain) and len(own.value.plain) > len(own.name)]
    wide = wide or [own for own in entry.fields if re.search(r"(?i)rules|keywords|abilities", own.name)]
    is_about_rules = re.search(r"(?i)\b(?:rule|keyword|abilit|trait|type)", " ".join((step.noun, *named)))
    return (
        wide[0]
        if entry.has_stats and len(wide) == 1 and is_about_rules and "sub" not in " ".join(named).lower()
        else None
    )


def _holds(field: Field, words: str) -> bool:
    """A figure is only held whole: 2 is not in -2."""
    pattern = quote_pattern(words)
    return bool((pattern.fullmatch if is_figure(field.value.plain) else pattern.search)(field.value.plain))


def _named(fields: Sequence[Field], name: str, value: str, same_fields: Sequence[str]) -> Field | None:
    """By its name, by the project's `same_fields`, or by the longest abbreviation that has such a figure."""
    groups = [{fold(own.strip()) for own in line.split("/")} for line in same_fields]
    names = {fold(name)}.union(*(group for group in groups if fold(name) in group))
    if found := [own for own in fields if fold(own.name) in names]:
        return found[0] if len(found) == 1 else None
    shape = re.sub(r"[\d\"”]", "", re.sub("[–−]", "-", value))
    short = [own for own in fields if _abbreviates(own.name, name) or (len(name) > 1 and _abbreviates(name, own.name))]
    longest = [own for own in short if len(own.name) == max(len(other.name) for other in short)]
    fits = len(longest) == 1 and (re.sub(r"[\d\"”]", "", longest[0].value.plain) in (shape, "-") or not value)
    return longest[0] if fits else None


def _abbreviates(short: str, long: str) -> bool:
    words, short = NAME_WORD.findall(long.casefold()), short.casefold().strip(".")
    if len(words) != 1:
        return short == "".join(word[0] for word in words)
    letters = iter(words[0])
    return short[:1] == words[0][0] and all(letter in letters for letter in short)


def apply_to_field(rewording: Rewording, field: Field, step: Step) -> None:
    """The field is edited as the one labelled paragraph of an entry of its own."""
    if any(spot.unit != "part" for spot in step.place) or (step.action == "delete" and not step.old):
        raise DoubtError("it counts in the printed book, and this source has a line of stats")
    label = field.value.standing_in("Field: ")
    is_blank = not field.value.plain.strip("-–— ")
    is_set = step.action == "replace" and is_figure(field.value.plain) and (not step.old or _holds(field, step.old))
    if is_set and not rewording.is_sure:
        raise DoubtError(UNSURE_OF_ITS_RULE)
    if is_set or (is_blank and step.action == "add"):
        step = Step("replace", new=step.new)
    alone = Entry(rewording.entry.place, None, (Paragraph(label + field.value),))
    inner = replace(rewording, entry=alone, clause=None, changes=[])
    inner.apply(replace(step, place=(Spot("part", words="Field"),)))
    if inner.changes:
        value = next(passages(inner.entry.body), label).cut(len(label.plain))
        fields = tuple(
            replace(own, value=value or label.standing_in("-")) if own is field else own
            for own in rewording.entry.fields
        )
        rewording.entry = replace(rewording.entry, fields=fields)
        rewording.changes.append((f"{field.name} {field.value}", f"{field.name} {value}"))
