"""The tags that virtual tabletops and rule browsers put in their data, as the words that they show.

Only their two syntaxes are here. What each kind of tag means is in the vocabulary.
"""

import re
from functools import lru_cache

from rulekb_ingest.evidence.vocabulary import Vocabulary
from rulekb_ingest.model.document import MARKUP, Dropped
from rulekb_ingest.model.text import Style, Text, restyled
from rulekb_ingest.text.edits import implied, substituted

# As in {@kind name|source|label}. They nest, so the innermost is read first.
_BRACED = re.compile(r"\{@(?P<kind>\w+) (?P<words>[^{}]+)\}")
_DEEPEST = 5
_STYLES: dict[str, Style] = {
    "b": "bold",
    "bold": "bold",
    "i": "italic",
    "italic": "italic",
    "s": "struck",
    "strike": "struck",
    "sup": "raised",
    "sub": "lowered",
}
_NAMED_LABEL_AT = 2
# As in @Kind[address]{Label}, and [[/roll 2d6]]{Label}.
_INSIDE = r"(?:[^\[\]\n]|\[[^\[\]\n]*\])++"
_BRACKETED = re.compile(
    rf"(?:(?<!\w)[@&](?:amp;)?(?P<kind>[A-Z]\w+)\[(?P<address>{_INSIDE})\]|\[\[/[a-z]+ (?P<dice>{_INSIDE})\]\])"
    r"(?:\{(?P<label>[^{}\n]+)\})?"
)
_ID = re.compile(r"[A-Za-z\d]{16}")


def without_app_tags(text: Text, dropped: list[Dropped], vocabulary: Vocabulary) -> Text:
    """A tag whose words only its app can look up stays as typed."""
    for _ in range(_DEEPEST):
        if "{@" in text.plain:
            text = _without_braced(text, dropped, vocabulary)
    return _without_bracketed(text, dropped, vocabulary) if "[" in text.plain else text


def _without_braced(text: Text, dropped: list[Dropped], vocabulary: Vocabulary) -> Text:
    def shown(tag: re.Match[str]) -> Text:
        dropped.extend(Dropped.of(text.cut(*tag.span()), MARKUP))
        kind, words = tag["kind"], text.cut(*tag.span("words"))
        if kind in _STYLES:
            return restyled(words, frozenset({_STYLES[kind]}))
        parts = words.split(r"\|")
        part = _by_kind(vocabulary.tag_parts).get(kind)
        at, target = (int(part) - 1, None) if part else (_NAMED_LABEL_AT, parts[0].plain)
        if 0 < at < len(parts) and parts[at]:
            return restyled(parts[at], frozenset(), target)
        form = _by_kind(vocabulary.tag_wordings).get(kind, "{}")
        form = form if parts[0].plain.isdigit() else form.replace("+{}", "{}")  # it has a sign of its own
        before, after = (implied(side, words, 0) if side else Text() for side in form.split("{}"))
        return before + restyled(parts[0], frozenset(), target) + after

    return substituted(text, _BRACED, shown)


def _without_bracketed(text: Text, dropped: list[Dropped], vocabulary: Vocabulary) -> Text:
    def shown(tag: re.Match[str]) -> Text | None:
        inside = text.cut(*tag.span("dice" if tag["dice"] else "address"))
        if tag["label"]:
            words = text.cut(*tag.span("label"))
        elif tag["kind"] in vocabulary.tag_links:
            words = inside.split(r"\.")[-1]
            if _ID.fullmatch(words.plain):
                return None
        elif tag["kind"] in vocabulary.tag_lookups:
            return None
        else:
            words = _spelt_out(inside)
        dropped.extend(Dropped.of(text.cut(*tag.span()), MARKUP))
        return restyled(words, frozenset(), words.plain if tag["kind"] in vocabulary.tag_links else None)

    return substituted(text, _BRACKETED, shown)


@lru_cache(maxsize=8)
def _by_kind(entries: tuple[str, ...]) -> dict[str, str]:
    """A project's own come last, and so hold."""
    return {kind: what for kind, _, what in (entry.partition(": ") for entry in entries)}


def _spelt_out(formula: Text) -> Text:
    """Both "2d6[fire]" and "type:cone|distance:15", with spaces in place of the punctuation."""
    return Text.join(piece for piece in formula.split(r"[\[\]|,#]|\btype:|:") if piece)
