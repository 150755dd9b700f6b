"""The names that open a line: a rule's, a part's or a field's. They stand in bold, or before a colon, a dash or a stop.

| Line | Is found by |
|---|---|
| `Brace: It digs in.`, in a glossary | `run_in_name` |
| `**Brace**`, above its text | `bold_line` |
| `**Range:** 30 feet`, at the top of a note | `labelled_value` |
| `Range: 24` and `Fire Breath. It exhales.`, inside a rule | `named_parts` |
"""

import re
from itertools import takewhile
from typing import NamedTuple

from rulekb_ingest.evidence.english import FUNCTION_WORDS, is_name, is_title_case
from rulekb_ingest.evidence.kinds import is_field_by_itself
from rulekb_ingest.evidence.play import speaks_of_itself
from rulekb_ingest.evidence.vocabulary import Vocabulary
from rulekb_ingest.model.text import Text

_RUN_IN = re.compile(r"(?P<name>[^\n]{1,90}?)(?::(?:\s+|$)|\s[–—-]\s|\s*\n)")
_NAME_LINE = re.compile(r"(?P<name>[^\n.]{1,70}): *\n")
# What parts a bold name from its text. The minus of "–1" and the point of ".5" belong to the text.
_AFTER_BOLD = re.compile(
    r"(?:(?!(?<=[\s:])(?:–(?:[dD]?\d|X\b)|\.\d))[\s:.–—]"
    r"|(?<=[^\s:] )-(?= )(?! \d+ to ))*"  # a hyphen typed for a dash, unless it is a bullet or a minus
)
_INLINE_FIELD = re.compile(r"(?P<label>\w[\w -]{0,30}):: +(?P<value>\S.{0,100})")  # as the Dataview plug-in has it
_NOT_A_NAME = re.compile(r"(?:for )?example|note|table|e\.g|exception|designer.s note|yes|no", re.IGNORECASE)

_OPENING = re.compile(
    r"(?P<name>(?P<bare>[^\s.:;!?()][^.:;!?()\n]{0,60}?)(?: ?\([^()]{1,80}\))?)(?P<mark>[.:!]| [-–—])\s+(?=\S)"
)
_MOST_WORDS = 7
_MOST_WORDS_IN_LOWER_CASE = 3
LONGEST_FIELD = 200
_SENTENCE = re.compile(
    r"\b(?:the|this|that|it|its|is|are|may|must|can|cannot|if|you|has|have)\b.*[.!:]$", re.IGNORECASE
)


def run_in_name(text: Text, vocabulary: Vocabulary) -> tuple[Text, Text] | None:
    """The name and the rest of the paragraph."""
    edges = _after_bold(text) or _after_mark(text)
    if not edges:
        return None
    name, rest = text.cut(0, edges[0]).strip(), text.cut(edges[1]).strip()
    if not name or not is_name(name.plain):
        return None
    only_introduces = _NOT_A_NAME.fullmatch(name.plain) or speaks_of_itself(name.plain, vocabulary)
    return None if only_introduces else (name, rest)


def bold_line(paragraph: Text) -> tuple[Text, Text] | None:
    """A first line that is all a name in bold, and the rest of the paragraph."""
    if "bold" not in paragraph.runs[0].styles:
        return None
    end = len(paragraph.plain.partition("\n")[0])
    line = paragraph.cut(0, end).strip()
    is_bold = all("bold" in run.styles for run in line.runs if not run.text.isspace())
    return (line, paragraph.cut(end).strip()) if is_bold and is_name(line.plain) else None


def labelled_value(line: Text) -> tuple[Text, Text] | None:
    if inline := _INLINE_FIELD.fullmatch(line.plain):
        return line.cut(*inline.span("label")), line.cut(*inline.span("value"))
    length = _length_in_bold(line)
    label = line.cut(0, len(line.plain[:length].rstrip(": ")))
    value = line.cut(len(line.plain) - len(line.plain[length:].lstrip(": ")))
    has_more_labels = any("bold" in run.styles for run in value.runs)
    is_field = label and value and is_name(label.plain) and is_field_by_itself(value.plain) and not has_more_labels
    return (Text(tuple(run._replace(styles=frozenset()) for run in label.runs)), value) if is_field else None


def _length_in_bold(text: Text) -> int:
    """Of the bold words that it opens with."""
    return sum(len(run.text) for run in takewhile(lambda run: "bold" in run.styles, text.runs))


def _after_bold(text: Text) -> tuple[int, int] | None:
    """Where the name ends, and where the rest starts."""
    bold = _length_in_bold(text)
    if not bold:
        return None
    name = text.plain[:bold].rstrip(" .:–—").removesuffix(" -")
    marks = _AFTER_BOLD.match(text.plain, bold)
    return len(name), marks.end() if marks else bold


def _after_mark(text: Text) -> tuple[int, int] | None:
    match = _NAME_LINE.match(text.plain) or _RUN_IN.match(text.plain)
    return (match.end("name"), match.end()) if match else None


class NamedPart(NamedTuple):
    """A line of a rule that has a name of its own."""

    name: str
    label: str  # the name as it stands, with its punctuation
    rest: str
    is_field: bool  # a short value follows, not a text


def named_parts(paragraph: Text) -> list[NamedPart]:
    """One for each of its lines, or one for the whole, or none."""
    whole = paragraph.in_force.strip()
    own_lines = [_part(line.strip()) for line in whole.split("\n")] if "\n" in whole else [None]
    parts = own_lines if all(own_lines) else [_part(" ".join(whole.split()), _emphasised_opening(paragraph))]
    return list(filter(None, parts))


def _part(line: str, emphasised: str = "") -> NamedPart | None:
    """`emphasised` is what the line opens with in bold or italics."""
    found = _OPENING.match(line)
    if found and _is_a_name(found, line, emphasised):
        rest = line[found.end() :]
        is_field = found["mark"] == ":" and _is_a_value(rest)
        return NamedPart(found["name"], found[0].rstrip(), rest, is_field)
    rest = line[len(emphasised) :].strip()
    if emphasised and is_title_case(emphasised) and rest[:1].isdigit() and _is_a_value(rest):
        return NamedPart(emphasised, emphasised, rest, is_field=True)
    return None


def _emphasised_opening(text: Text) -> str:
    runs = takewhile(lambda run: run.styles & {"bold", "italic"} and run.styles == text.runs[0].styles, text.runs)
    return "".join(run.text for run in runs).strip()


def _is_a_name(found: re.Match[str], line: str, emphasised: str) -> bool:
    words = found["bare"].split()
    if len(words) > _MOST_WORDS or all(word.casefold() in FUNCTION_WORDS for word in words):
        return False
    if len(found["name"]) <= len(emphasised) <= found.end():
        return True
    if found["mark"] == ":":
        is_plain = len(words) <= _MOST_WORDS_IN_LOWER_CASE and not FUNCTION_WORDS & set(map(str.casefold, words))
        return is_plain or is_title_case(found["bare"])
    # "Roll 2D6." is a sentence, and "Dr. Ash" an abbreviation.
    is_words = len(found["bare"]) > 2 and not re.search(r"[\d,]", found["bare"])
    starts_a_text = found["mark"] not in ".!" or not line[found.end()].islower()
    return is_words and starts_a_text and is_title_case(found["bare"]) and words[-1][0].isupper()


def _is_a_value(text: str) -> bool:
    return len(text) <= LONGEST_FIELD and not _SENTENCE.search(text)
