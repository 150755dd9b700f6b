"""Whether two entries say the same. Merging repeats and the verdicts of a diff both ask here, and nowhere else.

Two texts are the same if their tokens are, and their marks. docs/diffs.md lists what a token does not tell apart.
"""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import groupby
from urllib.parse import unquote

from rulekb.matching import Matcher
from rulekb_ingest.evidence.sentences import split_sentences
from rulekb_ingest.files.images import look_alike
from rulekb_ingest.model.blocks import Block, Table, walk
from rulekb_ingest.model.entry import PICTURE, Entry, Field, Mark, Section
from rulekb_ingest.model.picture import DRAWN, EMBEDDED, Picture
from rulekb_ingest.model.text import Text

from .lists import list_items
from .words import cosmetic_key, sentences

LINK, STRUCK, DEPTH = "Link", "Struck out", "Heading level"
DATA_LINK = "data:"  # before an id, as the target of a run of text
# Each text is compared with every other of its name, and hundreds of units may have their own "Leader".
_NAMESAKES = 1 << 11
_REDRAWN = " (another picture)"


def keys_of(blocks: Iterable[Block]) -> list[str]:
    return list(map(cosmetic_key, sentences(blocks)))


def text_keys(text: Text | None) -> list[str]:
    return list(map(cosmetic_key, split_sentences(text.in_force))) if text else []


def section_keys(section: Section) -> list[str]:
    return text_keys(section.heading) + keys_of(section.body)


@lru_cache(maxsize=_NAMESAKES)
def sentence_keys(entry: Entry) -> list[str]:
    """Of all its text but its fields."""
    return list(map(cosmetic_key, _sentences(entry)))


def _sentences(entry: Entry) -> Iterator[str]:
    for text in filter(None, (entry.flavour, entry.summary)):
        yield from split_sentences(text.in_force)
    yield from sentences(entry.body)
    for section in entry.sections:
        yield from (*split_sentences(section.heading.in_force), *sentences(section.body))


def same_words(a: Entry, b: Entry) -> bool:
    """Sentence by sentence; or else word by word, for a line that ends in mid-sentence on one side."""
    if sentence_keys(a) == sentence_keys(b) or "".join(sentence_keys(a)) == "".join(sentence_keys(b)):
        return True
    first, second = (" ".join(_sentences(entry)) for entry in (a, b))
    return first.split() == second.split()


def field_key(field: Field) -> str:
    """Army-list data lists names in any order. A dash is no value."""
    return _value_key(field.value.in_force, is_of_army_lists=field.label is None)


@lru_cache(maxsize=1 << 14)
def _value_key(value: str, is_of_army_lists: bool) -> str:
    if not value.strip("-–— "):
        return ""
    items = list_items(value)
    is_a_set = is_of_army_lists and len(items) > 1 and all(item.text[0].isalpha() for item in items)
    if is_a_set and cosmetic_key(", ".join(item.text for item in items)) == cosmetic_key(value):
        return "".join(sorted(cosmetic_key(item.text) for item in items))
    return cosmetic_key(value)


def marks_of(entry: Entry) -> list[Mark]:
    """All that a reader sees of it besides its words and their emphasis."""
    marks = [mark for text in entry.all_passages() if text not in entry.groups for mark in _marks_in(text)]
    for block in walk([*entry.body, *(block for section in entry.sections for block in section.body)]):
        if isinstance(block, Table):
            marks += (Mark("Cell", str(block.rows[r][c]), f"spans {width} columns") for r, c, width in block.spans)
    marks += (Mark(DEPTH, str(own.heading), str(own.depth)) for own in entry.sections if own.depth > 1)
    # Army-list tools keep words to highlight as aliases, and show none.
    marks += (Mark("Also called", "", str(alias)) for alias in entry.aliases if not entry.link_id)
    return [*marks, *entry.marks]


def _marks_in(text: Text) -> Iterator[Mark]:
    if not any(run.styles or run.target for run in text.runs):
        return
    for style, kind in (("struck", STRUCK), ("lowered", "Lowered")):
        for has_it, runs in groupby(text.runs, key=lambda run: style in run.styles):
            if has_it and (words := " ".join("".join(run.text for run in runs).split())):
                yield Mark(kind, "", words)
    for target, runs in groupby(text.runs, key=lambda run: run.target):
        if target and not target.startswith(DATA_LINK) and (words := "".join(run.text for run in runs).strip()):
            yield Mark(LINK, " ".join(words.split()), unquote(target))


def changed_marks(old: Entry, new: Entry) -> list[tuple[Mark | None, Mark | None]]:
    """Words that only became a link, or ceased to be one, mean what they did. A link that leads elsewhere does not."""
    known_as = _by_their_looks(old, new)
    before = marks_of(old)
    after = [
        own._replace(what=known_as.get(own.what, own.what)) if own.kind == PICTURE else own for own in marks_of(new)
    ]
    if before == after:
        return []
    matcher = Matcher(enumerate(before), enumerate(after))
    # Among the same words, an icon that follows another word has moved.
    keeps_its_place = any(mark.kind == PICTURE for mark in before) and same_words(old, new)
    matcher.by_key(lambda own: _key(own[1], own[1].kind != PICTURE or keeps_its_place), "in turn")
    pictures = Matcher(*([own for own in side if own[1].kind == PICTURE] for side in (matcher.old, matcher.new)))
    pictures.take(pair for pair in matcher.later.items() if pair[0][1].kind == PICTURE)
    swapped = pictures.moved()
    same = set(matcher.later) - swapped
    matcher.by_key(lambda own: _key(own[1], with_place=True)[:2], "in turn")
    headings = set.intersection(*({str(own.heading) for own in entry.sections} for entry in (old, new)))

    def counts(mark: Mark) -> bool:
        return mark.kind != LINK and (mark.kind != DEPTH or mark.where in headings)

    pairs = ((a and a[1], b and b[1]) for a, b in matcher.pairs() if a not in same)
    return [(a, b) for a, b in pairs if (a and b) or any(map(counts, filter(None, (a, b))))]


def _by_their_looks(old: Entry, new: Entry) -> dict[str, str]:
    """A picture that was only encoded anew or renamed is the old one. Another at its address, or none, is not."""
    before, after = ({own.identity: own.image for own in entry.pictures if own.image} for entry in (old, new))
    files = {own.identity: own.fingerprint for own in new.pictures}
    found = {
        own.identity: own.identity + _REDRAWN
        for own in old.pictures
        if own.fingerprint not in ("", files.get(own.identity)) and not (own.image and own.identity in after)
    }
    for identity, image in after.items():
        if identity not in before and identity not in found:
            gone = (own for own in before if own not in after and look_alike(before[own], image))
            found[identity] = next(gone, identity)
        elif identity in found or identity.startswith((EMBEDDED, DRAWN)):
            continue
        elif not look_alike(before[identity], image):
            found[identity] = identity + _REDRAWN
    return found


def changed_pictures(old: Entry, new: Entry) -> tuple[list[Picture], list[Picture]]:
    pairs = changed_marks(old, new) if old.pictures or new.pictures else []
    gone, come = ({mark.what.removesuffix(_REDRAWN) for pair in pairs if (mark := pair[side])} for side in (0, 1))
    return [own for own in old.pictures if own.identity in gone], [own for own in new.pictures if own.identity in come]


def _key(mark: Mark, with_place: bool) -> tuple[str, str, str]:
    what = cosmetic_key(mark.what) if mark.kind == STRUCK else mark.what
    return mark.kind, cosmetic_key(mark.where) * with_place, _address(what) if mark.kind == LINK else what


def _address(target: str) -> str:
    """A wiki takes a space and an underscore alike."""
    return target.casefold().replace("_", " ")


def looks_the_same(a: Entry, b: Entry) -> bool:
    """To the letter, with its emphasis and its paragraphs."""
    is_written_alike = a.whole_text() == b.whole_text() and _emphasis(a) == _emphasis(b)
    return is_written_alike and marks_of(a) == marks_of(b) and not _by_their_looks(a, b)


def _emphasis(entry: Entry) -> dict[str, str]:
    letters: dict[str, list[str]] = {}
    for run in (run for text in entry.rule_passages() for run in text.runs if run.styles):
        for style in run.styles:
            letters.setdefault(style, []).extend(run.text.split())
    return {style: "".join(words) for style, words in letters.items() if words}
