"""Pictures are dropped, but one that stands for a cost or a word leaves its description in the text."""

import re
from dataclasses import replace

from rulekb_ingest.evidence.play import reads_as_a_rule
from rulekb_ingest.evidence.vocabulary import Vocabulary
from rulekb_ingest.model.text import Text

_ICON_NAME = re.compile(r"[^.]{1,40}")  # a full stop makes it a file name or a sentence
_AMOUNT = re.compile(
    r"^(?!(?:fig|diagram|image|picture|photo|map|example|screenshot)).*?\b[dx]?\d{1,3}(?!\d|st|nd|rd|th)", re.IGNORECASE
)
_PICTURE_OR_TAG = re.compile(r"!\[[^\]]*\]\([^)]*\)|\[\[[^\]]*\]\]|</?(?:img|a|span|b|i|em|strong)\b[^<>]*>")
_SENTENCE_BEGUN = re.compile(r"[\w,:+][^\S\n]*\Z")
_SENTENCE_GOES_ON = re.compile(r"[^\S\n]*[a-z,.:;)]")
_NEARBY = 400


def stands_for_words(description: str, text: str, start: int, end: int, vocabulary: Vocabulary) -> bool:
    """The picture is `text[start:end]`. It is an icon with a number or inside a sentence, or its caption is a rule."""
    if not _ICON_NAME.fullmatch(description):
        return " " in description and reads_as_a_rule(description, vocabulary)
    before, after = (
        _PICTURE_OR_TAG.sub("", side) for side in (text[max(start - _NEARBY, 0) : start], text[end : end + _NEARBY])
    )
    return bool(_AMOUNT.search(description) or (_SENTENCE_BEGUN.search(before) and _SENTENCE_GOES_ON.match(after)))


def set_apart(description: Text, text: str, start: int, end: int) -> Text:
    """A picture needs no space beside it, but its words do: two icons of "1" are not 11."""
    gap = Text(tuple(replace(run, text=" ", end=run.start) for run in description.runs[:1]))
    fused_before = text[start - 1 : start].isalnum()
    fused_after = text[end : end + 1].isalnum() or text.startswith(("![", "[[", "<img"), end)
    return Text.join([gap] * fused_before + [description] + [gap] * fused_after, "")
