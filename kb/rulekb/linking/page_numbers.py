"""The references that cite a page of their own book: "see page 41"."""

import re
from collections import defaultdict
from collections.abc import Iterator

from rulekb.language.cited_numbers import OF_ANOTHER_BOOK
from rulekb.language.names import fold
from rulekb.language.words import page_references
from rulekb.model.reference import Reference
from rulekb.model.rule import Rule
from rulekb_ingest.evidence.sentences import sentence_before
from rulekb_ingest.model.text import Text

from .index import Target

_FIGURE = re.compile(r"\d+")


class PrintedPages:
    """What stands on each page, by the number that is printed on it."""

    def __init__(self, rules: list[Rule]) -> None:
        self._starting: dict[tuple[str, int], list[Target]] = defaultdict(list)
        self._running: dict[tuple[str, int], Target] = {}
        for rule in sorted((rule for rule in rules if rule.entry.place.page), key=lambda rule: rule.entry.place):
            headings = [(rule.entry.heading, None), *((own.heading, str(own.heading)) for own in rule.entry.sections)]
            for heading, section in headings:
                if heading and (page := _printed_page(heading)):
                    self._starting[page].append(Target(rule, section))
            for page in filter(None, map(_printed_page, rule.entry.rule_passages())):
                self._running.setdefault(page, Target(rule))

    def references(self, rule: Rule) -> Iterator[Reference]:
        for text in rule.entry.rule_passages() if rule.entry.place.page else ():
            for cited in page_references(text.plain):
                figure = _FIGURE.search(text.plain, cited.start(), cited.end())
                if figure and not OF_ANOTHER_BOOK.match(text.plain, cited.end()):
                    yield from self._reference(rule, text, figure)

    def _reference(self, rule: Rule, text: Text, figure: re.Match[str]) -> Iterator[Reference]:
        if target := self._meant((rule.entry.place.file, int(figure[0])), sentence_before(text.plain, figure.start())):
            name, start = f"page {figure[0]}", figure.start()
            yield Reference(
                rule.id, target.rule.id, name, figure[0], target.section, None, False, text, start, explicit=True
            )

    def _meant(self, page: tuple[str, int], sentence: str) -> Target | None:
        """What the sentence names last; or else the first rule that starts there; or else the one that runs over it."""
        starting, words = self._starting.get(page, []), fold(sentence)

        def named_at(target: Target) -> int:
            return words.rfind(fold(target.section or target.rule.name or "?"))

        named = max(starting, key=named_at, default=None)
        if named and named_at(named) >= 0:
            return named
        return next((target for target in starting if not target.section), None) or self._running.get(page)


def _printed_page(text: Text) -> tuple[str, int] | None:
    if not text.runs or not (source := text.runs[0].source).pages:
        return None
    page = source.page_at(text.runs[0].start)
    return (source.name, page.number) if page.is_printed else None
