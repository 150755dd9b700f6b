"""One step of an erratum, applied to an entry's text: if it is not done already, and if it fits."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import takewhile

from rapidfuzz import fuzz

from rulekb.corrections.selecting import quote_pattern
from rulekb.language.lists import list_items
from rulekb.language.names import fold
from rulekb_ingest.evidence.english import is_name
from rulekb_ingest.evidence.vocabulary import Vocabulary, any_of
from rulekb_ingest.model.blocks import Block, Clause, ListBlock, Paragraph, plain_text, walk
from rulekb_ingest.model.entry import Entry
from rulekb_ingest.model.text import Text

from .fit import Fit, says, sentence_keys
from .instructions import UNCLEAR_END, UNSURE_OF_ITS_RULE, DoubtError, Spot, Step
from .places import Stretch, is_aside, located, tally, units, whole
from .splicing import BULLET, Splicing, one_line, with_lists

_TRAILS_OFF = re.compile(r"^(?:…|\.\.\.)|(?:…|\.\.\.)$|\[(?:…|\.\.\.)\]")
_AMOUNT = re.compile(r"(\d+)\D{1,20}")
NUMBERED = re.compile(r"(?P<number>(?P<stem>(?:\d+\.)+)(?P<last>\d+))[.)]? ")
_SIGNS, _UNITS = "-+–−", ("+", "%", '"”″')
_NEAR_WORDS = 80  # of 100
_NOT_AS_PRINTED = "it counts in the printed book, and this source may be cut differently"


@dataclass
class Rewording(Splicing):
    """Its steps change `entry`. One that finds its work done changes nothing."""

    vocabulary: Vocabulary
    printed: Entry  # before any erratum
    clause: str | None = None
    trusts_counts: bool = True  # the source is the book as printed
    is_sure: bool = True  # of the rule; if not, only the words themselves can bear a step out

    def __post_init__(self) -> None:
        self._fit = Fit(self.vocabulary)

    def apply(self, step: Step) -> None:
        if _TRAILS_OFF.search(plain_text(step.new)) and not says(self._named(step).words, plain_text(step.new)):
            raise DoubtError("its new wording is only part of a sentence")
        if step.may_run_on and not self._ends_as_wording(step):
            raise DoubtError(UNCLEAR_END)
        if step.old:
            self._at_words(step)
        elif step.action == "replace":
            self._replace(step)
        elif not self.is_sure:
            raise DoubtError(UNSURE_OF_ITS_RULE)
        elif step.action == "add":
            self._add(step)
        else:
            self._delete(step)

    def _ends_as_wording(self, step: Step) -> bool:
        """Its last paragraph rewords one of the rule's own, or the instruction speaks of several."""
        if step.noun.lower().endswith("s") and self._calls_it(step, "sentences", "paragraphs", "bullets"):
            return True
        last = plain_text(step.new[-1:])
        passages = units(whole(self.entry, self.clause), Spot("passage"))
        return any(self._fit.is_alike(own.words, last) for own in passages)

    def _named(self, step: Step) -> Stretch:
        """The place, as far as it is named and not counted."""
        named = takewhile(lambda spot: spot.unit == "part", step.place)
        return located(self.entry, whole(self.entry, self.clause), named)

    def _counted(self, step: Step) -> Stretch:
        """For a step that brings no words to check its count by."""
        positions = [spot.position for spot in step.place if spot.position is not None]
        if not self.trusts_counts and positions and (step.action == "delete" or max(positions) >= 0):
            raise DoubtError(_NOT_AS_PRINTED)
        found = located(self.entry, whole(self.entry, self.clause), step.place)
        if positions and self.entry is not self.printed and tally(self.entry) != tally(self.printed):
            with suppress(DoubtError):
                if located(self.printed, whole(self.printed, self.clause), step.place).words == found.words:
                    return found
            raise DoubtError("an earlier change has moved the passages that it counts")
        blocks = list(walk(self._named(step).blocks))
        at = next((at for at, own in enumerate(blocks) if any(own is other for other in found.blocks)), 0)
        if positions and any(map(is_aside, blocks[: at + 1] if positions[0] >= 0 else blocks[at:])):
            raise DoubtError("it is not clear whether it counts the rule's flavour or example")
        return found

    def _replace(self, step: Step) -> None:
        named, last = self._named(step), step.place[-1] if step.place else Spot("part")
        new = self._without_its_label(step.new, step)
        words = plain_text(new)
        if last.unit == "part" or last.words or (last.position is None and last.unit != "passage"):
            if last.unit != "part" and says(named.words, words):
                return
            passage = located(self.entry, whole(self.entry, self.clause), step.place)
            if not self.is_sure and not self._fit.is_alike(passage.words, words):
                raise DoubtError(UNSURE_OF_ITS_RULE)
            if words.isdigit() and not passage.words.isdigit() and (figure := _AMOUNT.fullmatch(passage.words)):
                self._at_words(replace(step, old=figure[1]))  # its unit stays
                return
        elif says(named.words, words) and not self._is_cut_short(step, words):
            if self._is_another(step, words):
                raise DoubtError("the rule has its new wording, but in another place")
            return
        elif last.unit == "passage":
            passage = self._fit.best_passage(words, units(named, last))
        else:
            counted = None
            with suppress(DoubtError):
                counted = located(self.entry, whole(self.entry, self.clause), step.place)
            passage = self._fit.passage_for(words, counted, units(named, last), self.trusts_counts)
            if not self.is_sure and not self._fit.is_alike(passage.words, words):
                raise DoubtError(UNSURE_OF_ITS_RULE)
        if sentence_keys(passage.words) != sentence_keys(words):
            self._put(passage, new)

    def _is_cut_short(self, step: Step, words: str) -> bool:
        """The new wording is some of the old, so finding it proves nothing."""
        with suppress(DoubtError):
            old = located(self.entry, whole(self.entry, self.clause), step.place).words
            return self.trusts_counts and says(old, words) and sentence_keys(old) != sentence_keys(words)
        return False

    def _is_another(self, step: Step, words: str) -> bool:
        """In a book as printed, it counts to a passage that has none of its wording."""
        with suppress(DoubtError):
            if self.trusts_counts and step.place and step.place[-1].position is not None:
                return set(sentence_keys(self._counted(step).words)).isdisjoint(sentence_keys(words))
        return False

    def _without_its_label(self, new: Sequence[Block], step: Step) -> tuple[Block, ...]:
        """A wording may repeat the name or the number that it stands under."""
        labels = (str(self.entry.heading or ""), *(spot.words for spot in step.place if spot.unit == "part"))
        pattern = "|".join(rf"{quote_pattern(own).pattern}(?:[.:]| [-–—]|$)" for own in labels if own.strip())
        if number := self.clause or self.entry.number:
            pattern += rf"|{re.escape(number)}[.)]? "
        first = new[0]
        label = (
            pattern and isinstance(first, Paragraph) and re.match(rf"(?i)(?:• ?)?(?:{pattern})\s*", first.text.plain)
        )
        if not label or not isinstance(first, Paragraph) or (label.end() == len(first.text.plain) and not new[1:]):
            return tuple(new)
        return (*(Paragraph(rest) for rest in [first.text.cut(label.end())] if rest), *new[1:])

    def _add(self, step: Step) -> None:
        words = plain_text(step.new)
        name = BULLET.sub("", words)
        is_a_name = (
            len(step.new) == 1 and name[:1].isalnum() and is_name(name) and not self._calls_it(step, "sentences")
        )
        if is_a_name and step.noun and not step.place and not self._calls_it(step, "bullets", "paragraphs"):
            step = replace(step, place=(Spot("part", words=step.noun),))
        named = self._named(step)
        if says(named.words, words) or (is_a_name and _lists(named.words, name)):
            return
        if self.entry.clauses and (number := NUMBERED.match(words)):
            if not says(whole(self.entry, number["number"]).words, words[number.end() :]):
                self._add_clause(number, step.new)
            return
        if self.entry.clauses and self._calls_it(step, "rules"):
            raise DoubtError("its new rule has no number")
        if not is_a_name and any(
            self._fit.is_nearly_the_same(own.words, words) for own in units(named, Spot("passage"))
        ):
            raise DoubtError("the rule says nearly the same already")
        place, is_early = self._counted(step), step.side in ("start", "before")
        has_only_a_list = is_a_name and len(place.blocks) == 1 and isinstance(place.blocks[0], ListBlock)
        if (
            self._calls_it(step, "bullets")
            or isinstance(with_lists(step.new)[0], ListBlock)
            or has_only_a_list
            or (place.items and step.side in ("before", "after") and not self._calls_it(step, "sentences"))
        ):
            self._add_bullets(place, step, is_early, is_a_name)
        elif is_a_name or place.span or self._is_inline(step, place):
            self._add_inline(place, one_line(step.new), is_early, is_a_name)
        elif words[0].islower() or not place.blocks:
            raise DoubtError("it is not clear where its new wording goes")
        else:
            self._add_beside(place.blocks[0 if is_early else -1], self._marked(with_lists(step.new), ""), is_early)

    def _is_inline(self, step: Step, place: Stretch) -> bool:
        is_within = place.unit in ("paragraph", "bullet") and step.side in ("start", "end")
        return self._calls_it(step, "sentences") or (
            is_within and not self._calls_it(step, "paragraphs") and not step.new[1:]
        )

    def _calls_it(self, step: Step, *lists: str) -> bool:
        nouns = (noun for name in lists for noun in getattr(self.vocabulary, name))
        return bool(re.fullmatch(any_of(nouns), step.noun, re.IGNORECASE))

    def _delete(self, step: Step) -> None:
        place = self._counted(step)
        if place.span and place.unit == "sentence":
            self._cut_out(place.paragraph.text, *place.span)
        elif isinstance(place.holder, Clause):
            self._take_out([place.holder], place)
        elif place.holder:
            self._take_out(place.blocks, place)
            sections = (own for own in self.entry.sections if own.heading is not place.holder.heading)
            self.entry = replace(self.entry, sections=tuple(sections))
        elif place.blocks and place.unit != "whole":
            self._take_out(place.items or place.blocks, place)
        else:
            raise DoubtError("it is not clear what it deletes")

    def _at_words(self, step: Step) -> None:
        old = BULLET.sub("", step.old)
        new = one_line(step.new) if step.new else Text()
        old, new = _without_closing_marks(old, new)
        found = self._occurrences(step, old, new.plain if step.action == "replace" else "")
        if step.action == "add" and found and not says(self._named(step).words, new.plain):
            beside = f"{new.plain} {old}" if step.side == "before" else f"{old} {new.plain}"
            found = self._occurrences(step, old, beside.replace(" ,", ","))
        elif step.action == "add" and found:
            return
        if found is None or (not found and self._is_done(step, new.plain)):
            return
        if not found or (found[1:] and not step.every):
            raise DoubtError(f'the rule says "{old}" {len(found)} times' if found else f'the rule does not say "{old}"')
        for _ in range(len(found)):
            text, start, end = found.pop()
            if step.action == "delete":
                self._cut_out(text, start, end)
            elif step.action == "replace":
                # "5+" for the "4" of "4+" brings its own sign.
                start -= new.plain[0] in _SIGNS and bool(re.search(rf"(?:^|[\s(])[{_SIGNS}]$", text.plain[:start]))
                end += any(new.plain[-1] in own and text.plain[end : end + 1] in tuple(own) for own in _UNITS)
                is_raised = text.plain[start].isupper() and old[0].islower() and new.plain[0].islower()
                self._splice(text, start, end, new.standing_in(new.plain[0].upper()) + new.cut(1) if is_raised else new)
            elif step.side == "before":
                self._splice(text, start, start, new, after=" ")
            else:
                self._splice(text, end, end, new, before=" " * (new.plain[0] not in ",;."))
            found = [(self._latest if own is text else own, a, b) for own, a, b in found]

    def _occurrences(self, step: Step, old: str, new: str) -> list[tuple[Text, int, int]] | None:
        """None if each is inside the new words, as "may" is in "may not"."""
        place = self._named(step)
        with suppress(DoubtError):
            counted = located(self.entry, whole(self.entry, self.clause), step.place)
            place = counted if self.trusts_counts or quote_pattern(old).search(counted.words) else place
        found, mended = [], 0
        is_longer = bool(new) and not quote_pattern(old).fullmatch(new)
        for text, start, end in place.spans():
            longer = [own.span() for own in quote_pattern(new).finditer(text.plain)] if is_longer else []
            for match in quote_pattern(old).finditer(text.plain, start, end):
                if match[0] == new or any(a <= match.start() and match.end() <= b for a, b in longer):
                    mended += 1
                else:
                    found.append((text, *match.span()))
        return None if mended and not found else found

    def _is_done(self, step: Step, new: str) -> bool:
        """Words that are missing were deleted only if nothing near them is left."""
        place = self._named(step)
        if step.action == "delete":
            return self.is_sure and fuzz.partial_ratio(step.old.casefold(), place.words.casefold()) < _NEAR_WORDS
        # New words prove nothing beside a word that should have gone, as "run" does in "cannot run".
        gone = set(re.findall(r"\w+", step.old.casefold())) - set(re.findall(r"\w+", new.casefold()))
        found = quote_pattern(new).finditer(place.words) if step.action == "replace" else ()
        sides = ((place.words[: own.start()].split()[-1:], place.words[own.end() :].split()[:1]) for own in found)
        return any(gone.isdisjoint(word.casefold().strip(".,;:") for word in (*a, *b)) for a, b in sides)


def _without_closing_marks(old: str, new: Text) -> tuple[str, Text]:
    """American usage puts the instruction's own comma or full stop inside the quotation."""
    is_a_sentence = old[:1].isupper() and " " in old and old.endswith(".")
    if is_a_sentence:
        return old, new
    has_more_sentences = ". " in new.plain and old.endswith(".")
    return (old, new) if has_more_sentences else (old.rstrip(".,") or old, new.cut(0, len(new.plain.removesuffix("."))))


def _lists(text: str, name: str) -> bool:
    return any(fold(item.text) == fold(name) for item in list_items(BULLET.sub(", ", text).rstrip(".")))
