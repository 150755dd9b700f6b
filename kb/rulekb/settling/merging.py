"""Merges entries that repeat one another. Similarity never merges: only the same words do."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from rulekb.language.lists import is_nothing
from rulekb.language.names import fold
from rulekb.language.words import cosmetic_key, page_references, sentences, without_line_ends
from rulekb_ingest.evidence.sentences import split_sentences
from rulekb_ingest.model.blocks import Block
from rulekb_ingest.model.entry import RULE, UNIT, Entry, Section
from rulekb_ingest.model.text import Text

from .draft import Draft

# A shorter text without a name may be boilerplate that several rules share.
_SHORTEST_EXCERPT_TWIN = 120
# Each text is compared with every other of its name, and hundreds of units may have their own "Leader".
_NAMESAKES = 1 << 11


def merge_repeats(drafts: list[Draft]) -> list[Draft]:
    """One draft for each distinct text under a name, with every place that has it."""
    by_key: dict[str, _Namesakes] = defaultdict(_Namesakes)
    sections = {
        (fold(str(s.heading)), draft): s for draft in drafts for s in draft.entry.sections if draft.kind == RULE
    }
    owners: dict[str, list[Draft]] = defaultdict(list)
    for name, draft in sections:
        owners[name].append(draft)
    kept, popups = [], []
    for draft in drafts:
        key = draft.key
        if key is None:
            kept.append(draft)
        elif owner := next((o for o in owners.get(key, ()) if _repeats_section(draft, o, sections[key, o])), None):
            popups.append((draft, owner))
        elif by_key[key].is_new(draft):
            kept.append(draft)
    for popup, owner in popups:
        survivor = by_key[owner.key].drafts[0] if owner.key and owner.key in by_key else owner
        survivor.sources += popup.sources
    return _merge_twins(kept)


class _Words(NamedTuple):
    wording: str
    body: str
    everything: str

    def could_repeat(self, other: "_Words") -> bool:
        return self.wording == other.wording or self.body in other.everything or other.body in self.everything


class _Namesakes:
    """The distinct texts under one name. Only those that have a new one's words, or lend it theirs, are looked into."""

    def __init__(self) -> None:
        self.drafts: list[Draft] = []
        self._words: list[_Words] = []

    def is_new(self, draft: Draft) -> bool:
        """False if it was merged into an earlier one."""
        if self.drafts:
            self._words = self._words or [_words_of(self.drafts[0].entry)]
            own = _words_of(draft.entry)
            for index, other in enumerate(self._words):
                if own.could_repeat(other) and _merge(self.drafts[index], draft):
                    self._words[index] = _words_of(self.drafts[index].entry)
                    return False
            self._words.append(own)
        self.drafts.append(draft)
        return True


def _words_of(entry: Entry) -> _Words:
    return _Words(_wording(entry), "".join(_keys(entry.body)), "".join(_all(entry)))


def _repeats_section(draft: Draft, owner: Draft, section: Section) -> bool:
    """A pop-up that shows one sub-section of a rule."""
    if draft.key == owner.key or draft.entry.sections or draft.entry.flavour or draft.named_by != "heading":
        return False
    return _within(_lead(draft.entry), _keys(section.body))


def _merge_twins(drafts: list[Draft]) -> list[Draft]:
    """An entry without a name joins the one rule that has its words."""
    if all(draft.name for draft in drafts):
        return drafts
    by_sentence: dict[str, list[Draft]] = defaultdict(list)
    for draft in drafts:
        if draft.name and draft.kind == RULE:
            for sentence in set(_all(draft.entry)):
                by_sentence[sentence].append(draft)
    unnamed: dict[tuple[str, str], Draft] = {}
    kept = []
    for draft in drafts:
        if not draft.name:
            own = _all(draft.entry)
            sharing = dict.fromkeys(
                other for sentence in (own[:2] + own[-1:]) for other in by_sentence.get(sentence, ())
            )
            twins = [other for other in sharing if _is_twin(draft.entry, other.entry)]
            if len({twin.key for twin in twins}) == 1 and _merge(twins[0], draft):
                continue
            first = unnamed.setdefault((draft.unnamed_slug, "".join(own)), draft)
            if first is not draft and _merge(first, draft):
                continue
        kept.append(draft)
    return kept


def _is_twin(nameless: Entry, named: Entry) -> bool:
    own, other = "".join(_keys(nameless.body)), "".join(_keys(named.body))
    if own == other or "".join(_all(nameless)) == "".join(_all(named)):
        return True
    whole = "".join(_all(nameless))
    return len(whole) >= max(_SHORTEST_EXCERPT_TWIN, len(other) // 2) and _holds(named, nameless)


def _merge(kept: Draft, repeat: Draft) -> bool:
    a, b = kept.entry, repeat.entry
    if kept.kind != repeat.kind or (kept.kind == UNIT and kept.homes) or _stats(a) != _stats(b):
        return False
    if _are_others_versions(kept, repeat):
        return False
    if _says_the_same(a, b):
        merged = replace(a, tags=a.tags + b.tags, groups=a.groups + b.groups)
    elif _holds(a, b):
        merged = _with_extras(a, b)
    elif _holds(b, a):
        merged = replace(_with_extras(b, a), heading=a.heading, place=a.place)
    else:
        return False
    kept.entry = replace(merged, is_hidden=a.is_hidden and b.is_hidden, varies=a.varies or b.varies)
    kept.sources += repeat.sources
    kept.homes += repeat.homes
    kept.records += repeat.records
    kept.replaced_names += repeat.replaced_names
    kept.old_slugs += [*repeat.old_slugs, *[repeat.slug] * bool(repeat.name)]
    if kept.name and repeat.name:
        kept.name = replace(
            kept.name,
            parameter=kept.name.parameter or repeat.name.parameter,
            aliases=kept.name.aliases + repeat.name.aliases,
            formerly=kept.name.formerly + repeat.name.formerly,
            tags=kept.name.tags + repeat.name.tags,
        )
    return True


@lru_cache(maxsize=_NAMESAKES)
def _stats(entry: Entry) -> dict[str, str]:
    return {
        field.name.casefold(): cosmetic_key(field.value.plain)
        for field in entry.own_fields()
        if not is_nothing(field.value.plain)
    }


def _says_the_same(a: Entry, b: Entry) -> bool:
    """Word for word, wherever the lines end."""
    return _wording(a) == _wording(b)


@lru_cache(maxsize=_NAMESAKES)
def _wording(entry: Entry) -> str:
    return without_line_ends(entry.whole_text())


def _are_others_versions(a: Draft, b: Draft) -> bool:
    """One unit's rule that says more than the common one does not complete it."""
    are_apart = a.homes and b.homes and a.home != b.home
    if not (are_apart and _all(a.entry) and _all(b.entry)):
        return False
    return not _says_the_same(a.entry, b.entry) and _gist(a.entry) != _gist(b.entry)


@lru_cache(maxsize=_NAMESAKES)
def _gist(entry: Entry) -> str:
    """Its words without a summary, which only some copies have."""
    return "".join(_keys(entry.body) + [key for section in entry.sections for key in _section_keys(section)])


def _holds(full: Entry, part: Entry) -> bool:
    """`part` repeats `full` or is an excerpt of it, apart from a summary or sections that only `part` has."""
    everything = _all(full)
    if not _within(_keys(part.body), everything):
        return False
    if part.summary and full.summary and not _within(_text_keys(part.summary), everything):
        return False
    same_name: dict[str, list[Section]] = defaultdict(list)
    for section in full.sections:
        same_name[fold(str(section.heading))].append(section)
    return all(
        not (twins := same_name.get(fold(str(section.heading))))
        or any(_within(_keys(section.body), _keys(twin.body)) for twin in twins)
        for section in part.sections
    )


def _with_extras(full: Entry, part: Entry) -> Entry:
    """`full`, with whatever only its repeat has."""
    everything = _all(full)

    def is_new(text: Text | None) -> bool:
        return bool(text) and not _within(_text_keys(text), everything)

    flavours = [full.flavour, part.flavour if is_new(part.flavour) else None]
    merged = replace(
        full,
        flavour=Text.join(filter(None, flavours)) or None,
        summary=full.summary or (part.summary if is_new(part.summary) else None),
        sections=full.sections + tuple(s for s in part.sections if not _within(_section_keys(s), everything)),
        tags=full.tags + part.tags,
        groups=full.groups + part.groups,
    )
    return _with_page_references(merged, part)


def _with_page_references(entry: Entry, repeat: Entry) -> Entry:
    """A "(see page 12)" that only the repeat has is cosmetic, and still worth keeping."""
    for passage in repeat.rule_passages():
        for match in page_references(passage.plain):
            lead = passage.plain[: match.start()].split()[-5:]
            if match["numbers"] or not lead:
                continue
            spot = re.compile(r"\s+".join(map(re.escape, lead)) + r"(?!\w|\s*\()")
            addition = passage.cut(*match.span())

            def insert(text: Text, spot: re.Pattern[str] = spot, addition: Text = addition) -> Text:
                found = spot.search(text.plain)
                return text.cut(0, found.end()) + addition + text.cut(found.end()) if found else text

            if sum(len(spot.findall(text.plain)) for text in entry.all_passages()) == 1:
                entry = entry.map_passages(insert)
    return entry


def _keys(blocks: Iterable[Block]) -> list[str]:
    return [cosmetic_key(sentence) for sentence in sentences(blocks)]


def _text_keys(text: Text | None) -> list[str]:
    return [cosmetic_key(sentence) for sentence in split_sentences(text.in_force)] if text else []


def _lead(entry: Entry) -> list[str]:
    return _text_keys(entry.summary) + _keys(entry.body)


def _section_keys(section: Section) -> list[str]:
    return _text_keys(section.heading) + _keys(section.body)


@lru_cache(maxsize=_NAMESAKES)
def _all(entry: Entry) -> list[str]:
    return _text_keys(entry.flavour) + _lead(entry) + [key for s in entry.sections for key in _section_keys(s)]


def _within(part: list[str], whole: list[str]) -> bool:
    """Whole sentences in a row, wherever each side happens to break them."""
    text, wanted = "".join(whole), "".join(part)
    edges = {0, *accumulate(map(len, whole))}
    return any(start + len(wanted) in edges and text.startswith(wanted, start) for start in edges)
