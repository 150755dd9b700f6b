"""Markdown links to a heading of their own file, where that heading is not there."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from unicodedata import normalize
from urllib.parse import unquote

from rulekb.model.reference import Reference
from rulekb.model.rule import Rule
from rulekb_ingest.model.reading import Reading

_DECLARED = re.compile(r"""(?:\b(?:id|name)=["']?|\{:? ?#|\^)([\w.:-]+)""")
_HEADING = re.compile(r"^[ >*-]*#{1,6} +(.+)|^(.+)\n(?:={3,}|-{3,}) *$", re.MULTILINE)
_NOT_ITS_WORDS = re.compile(r"<[^<>]*>|\]\([^()]*\)|\]\[[^][]*\]|\{[^{}]*\}|:\w+:")
_THE_PAGES_OWN = ("", "top", "readme")
# With more, the file is a part of a page, or its site makes addresses in a way of its own.
_FEW, _MOST_DANGLING = 3, 0.2


def dangling_anchors(rules: Sequence[Rule], readings: Sequence[Reading]) -> dict[Rule, list[Reference]]:
    """A book that was one page may be in several files, so a heading of any of them will do."""
    files = {own.source.name for own in readings if own.format == "markdown" and "](#" in own.source.text}
    links: dict[str, list[tuple[Rule, Reference]]] = defaultdict(list)
    for rule in (rule for rule in rules if rule.entry.place.file in files):
        links[rule.entry.place.file] += ((rule, own) for own in _links_of(rule))
    known = {key for own in (readings if links else ()) for name in _anchors_in(own) for key in _keys(name)}
    found: dict[Rule, list[Reference]] = defaultdict(list)
    for own in links.values():
        dangling = [(rule, link) for rule, link in own if known.isdisjoint(_spellings(link.name))]
        if len({link.name for _, link in dangling}) <= max(_FEW, len(own) * _MOST_DANGLING):
            for rule, link in dangling:
                found[rule].append(link)
    return found


def _links_of(rule: Rule) -> Iterator[Reference]:
    for passage in rule.entry.rule_passages():
        for start, end, address in passage.links():
            if address.startswith("#") and (name := unquote(address[1:])).casefold() not in _THE_PAGES_OWN:
                words = passage.plain[start:end]
                name = words if _keys(words) & _keys(name) else name
                yield Reference(rule.id, None, name, words, None, None, True, passage, start, explicit=True)


def _anchors_in(reading: Reading) -> Iterator[str]:
    """Headings as they were read, and as they are typed: some are in no entry."""
    for entry in (*reading.entries, *reading.introductions):
        yield from map(str, filter(None, (entry.heading, *entry.groups, *(own.heading for own in entry.sections))))
    yield from (_NOT_ITS_WORDS.sub("", own[1] or own[2]) for own in _HEADING.finditer(reading.source.text))
    yield from _DECLARED.findall(reading.source.text)


def _spellings(name: str) -> set[str]:
    """A second heading of one name has a number after it."""
    return _keys(name) | _keys(re.sub(r"[-_]\d+$", "", name))


def _keys(name: str) -> set[str]:
    """Sites differ in what they make of spaces, signs, accents and a leading number."""
    spelt = (normalize("NFKD", name), name.encode("ascii", "ignore").decode())
    return {re.sub(r"[\W_]", "", own).casefold().lstrip("0123456789") for own in spelt} - {""} or {name}
