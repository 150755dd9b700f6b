"""Tells a folder with a note for each rule from a folder of chapters, by a look at its files."""

import re
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from rulekb_ingest.files.opening import read_text
from rulekb_ingest.model.errors import InputError
from rulekb_ingest.model.options import Vault

NOTE_ENDINGS = (".md", ".markdown")
_NEARLY_ALL = 3 / 4
_SAMPLE = 60  # files
_HEADING = re.compile(r"^#{1,6} +(.+?)[ #]*$", re.MULTILINE)
_DEFINITION = re.compile(r"^(?:[-*|] *)?\**[A-Z][^:|.\n]{1,40}(?::\**|\.\*\*| *\|)\s.{20}", re.MULTILINE)
_USUAL_SECTIONS = frozenset("example examples note notes description effect effects faq errata clarifications".split())
_FEWEST_ON_A_FORM = 8  # files that share most of their headings, and have a few of their own
_LONGEST_UNTITLED_NOTE = 6000


def survey(paths: Iterable[Path]) -> Vault | None:
    """None unless half of the Markdown files have a title and, for the most part, headings that many files share."""
    notes = [path for path in paths if path.suffix.lower() in NOTE_ENDINGS]
    texts = [_text_of(path) for path in notes[:: len(notes) // _SAMPLE + 1]]
    if len(texts) < 2 and not any(text.startswith("---\n") and not _HEADING.search(text) for text in texts):
        return None  # one file is a note only if front matter stands in place of its headings
    headings = [[heading.casefold() for heading in _HEADING.findall(text)] for text in texts]
    uses = Counter(heading for own in headings for heading in set(own[1:] if len(notes) < 4 else own))
    stock = _USUAL_SECTIONS | {heading for heading, count in uses.items() if count > max(1, len(texts) // 20)}

    def is_one_rule(text: str, own: list[str]) -> bool:
        if own:
            # Notes are many and share a few headings. A few files that share many are versions of one book.
            is_a_version = len(set(own[1:]) - _USUAL_SECTIONS) >= len(notes)
            shared = sum(heading in stock for heading in own[1:])
            is_on_a_form = shared > 1 and shared * 2 >= len(own[1:]) and len(notes) >= _FEWEST_ON_A_FORM
            return (stock.issuperset(own[1:]) or is_on_a_form) and not is_a_version
        return len(text) < _LONGEST_UNTITLED_NOTE and len(_DEFINITION.findall(text.rpartition("\n---\n")[2])) < 2

    share = sum(map(is_one_rule, texts, headings)) / len(texts)
    return Vault(stock, has_few_chapters=share > _NEARLY_ALL) if share >= 1 / 2 else None


def _text_of(path: Path) -> str:
    """A file that cannot be read is reported when its turn comes."""
    try:
        return read_text(path)
    except InputError:
        return ""
