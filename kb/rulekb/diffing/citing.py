"""What renumbering did to the numbers that a text cites."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from rulekb.language.cited_numbers import CitedNumber, Numbers
from rulekb.language.names import fold
from rulekb.lineage.clauses import Renumbering
from rulekb.model.diff import Renumbered
from rulekb_ingest.evidence.numbers import Key, is_lettered, number_key
from rulekb_ingest.model.text import Text


class LeftBehind(NamedTuple):
    """A citation whose number stayed while its target moved or went."""

    text: Text
    cited: CitedNumber
    target_now: str | None


class Citing:
    def __init__(self, old: Numbers, new: Numbers, renumbering: Renumbering) -> None:
        self.old, self.new, self._renumbering = old, new, renumbering
        self.followed: list[Renumbered] = []

    def brought_forward(self, old: Iterable[Text], new: Iterable[Text]) -> dict[Text, Text]:
        """Old texts in which each citation that followed its target is written as the new text writes it."""
        written = {
            number_key(cited.number): text.plain[cited.start : cited.end] for text, cited in _cited(new, self.new)
        }
        changed: dict[Text, Text] = {}
        for text, cited in reversed(_cited(old, self.old)):
            now = self._renumbering.now(cited.number)
            if now and number_key(now) != number_key(cited.number) and number_key(now) in written:
                words = written[number_key(now)]
                # The end of a range is written short: the "c" of "7.1a–c".
                was_short, is_short = cited.end - cited.start < len(cited.number), len(words) < len(now)
                if is_short and not was_short:
                    words = now
                changed[text] = changed.get(text, text).replace_range(cited.start, cited.end, text.standing_in(words))
                self.followed.append(Renumbered(cited.number, now))
        return changed

    def left_behind(self, old: Iterable[Text], new: Iterable[Text], clause: str = "") -> list[LeftBehind]:
        """`clause` is the citing one. "Go on to" the clause after it stays right when another is put there."""
        before = _cited(old, self.old)
        after = [(text, cited) for text, cited in _cited(new, self.new) if not _is_next(cited.number, clause)]
        meant = {cited.number: self._renumbering.now(cited.number) for _, cited in before}
        # In "7.1 and 7.2", which became "7.2 and 7.3", the new 7.2 is the old 7.1.
        accounted_for: Counter[Key] = Counter(number_key(now) for _, cited in before if (now := meant[cited.number]))
        still_cited = {number_key(cited.number) for _, cited in after}
        found = []
        for text, cited in after:
            key, now = number_key(cited.number), meant.get(cited.number)
            target_is_still_cited = now and number_key(now) in still_cited
            if accounted_for[key]:
                accounted_for[key] -= 1
            elif cited.number in meant and not target_is_still_cited and self._is_another(cited, now):
                found.append(LeftBehind(text, cited, now))
        return found

    def _is_another(self, cited: CitedNumber, target_now: str | None) -> bool:
        """A clause that was rewritten where it stands is not another, and nor is a rule that is cited by its title."""
        holder = self.new.find(cited.number)
        title_fits = holder and cited.title and fold(cited.title) == fold(holder[0].name or "")
        if title_fits or not self.old.find(cited.number):
            return False
        return bool(target_now or self._renumbering.then(cited.number))


def _is_next(number: str, clause: str) -> bool:
    key, own = number_key(number), number_key(clause)
    return bool(own) and key == (*own[:-1], own[-1] + 1) and is_lettered(key)


def _cited(texts: Iterable[Text], numbers: Numbers) -> list[tuple[Text, CitedNumber]]:
    return [(text, cited) for text in texts for cited in numbers.cited_in(text.plain)]
