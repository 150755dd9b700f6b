"""The references that a note's author made: links to other files, and [[wikilinks]]."""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import chain
from pathlib import PurePosixPath
from typing import NamedTuple

from rulekb.language.lexicon import Lexicon
from rulekb.language.names import fold, split_qualifier
from rulekb.model.reference import Reference
from rulekb.model.rule import Rule
from rulekb_ingest.model.text import Text
from rulekb_ingest.outline.vault import NOTE_ENDINGS

from .index import NameIndex, Target

_LOWER_CASE_WORD = re.compile(r"(?<![\w'’-])[a-z]")
# Authors link a term where it first comes. One that they link less often than this is mostly a plain word.
_LINKED_SHARE = 0.2


class _Link(NamedTuple):
    passage: Text
    start: int
    end: int
    file: str  # without its ending; empty for a place in the same file
    fragment: str
    is_wikilink: bool


class NoteLinks:
    """`files` are all of the edition's sources, and `exists` says whether any other is on disk."""

    def __init__(
        self, rules: list[Rule], files: Iterable[str], index: NameIndex, exists: Callable[[str], bool]
    ) -> None:
        self._index, self._exists = index, exists
        self._rules_in: dict[str, list[Rule]] = {_key(file): [] for file in files}
        for rule in rules:
            for file in dict.fromkeys(place.file for place in rule.sources):
                self._rules_in.setdefault(_key(file), []).append(rule)
        self._by_stem: dict[str, list[str]] = defaultdict(list)
        for key in self._rules_in:
            self._by_stem[posixpath.basename(key)].append(key)
        self._made = {rule: list(self._references(rule)) for rule in rules}
        self._terms = self._linked_terms(rules)
        self._term_names = Lexicon(self._terms)

    def added_to(self, rule: Rule, by_name: Iterable[Reference]) -> list[Reference]:
        """An author's link outranks what its words would be taken for."""
        found = list(self._made[rule])
        if not found and not self._terms:
            return list(by_name)
        for reference in chain(by_name, self._mentions(rule)):
            if not any(map(reference.overlaps, found)):
                found.append(reference)
        return [reference for reference in found if reference.target != rule.id or reference.section]

    def _references(self, rule: Rule) -> Iterator[Reference]:
        for link in (link for entry in rule.entries for text in entry.rule_passages() for link in _links_in(text)):
            citing = link.passage.runs[0].source.name
            file = self._find_file(link.file, _key(citing))
            name = link.fragment if file is not None and link.fragment else posixpath.basename(link.file)
            targets = self._targets(file, link.fragment, name)
            if (
                not targets
                and file
                and len(self._rules_in[file]) == 1
                and not self._lacks_its_heading(link, file, rule)
            ):
                targets = [Target(self._rules_in[file][0])]
            if len(targets) == 1 or self._dangles(link, file, targets, citing, rule):
                yield _reference(rule, link.passage, link.start, link.end, name, targets[0] if targets else None)

    def _dangles(self, link: _Link, file: str | None, targets: list[Target], citing: str, rule: Rule) -> bool:
        """A chapter may link to any page of its site. Only a note's links and wikilinks are held to the sources."""
        if targets or not (link.is_wikilink or rule.entry.is_note) or link.fragment.startswith("^"):
            return False
        if file is not None:
            return bool(link.fragment) and not any(self._is_chapter(link.fragment, own) for own in self._rules_in[file])
        folders = PurePosixPath(citing).parents
        return not any(self._exists(posixpath.normpath(f"{folder}/{link.file}.md")) for folder in folders)

    def _lacks_its_heading(self, link: _Link, file: str, citing: Rule) -> bool:
        """The file is one rule, and no passage of it opens with the words that the link points at."""
        is_held = (link.is_wikilink or citing.entry.is_note) and link.fragment and not link.fragment.startswith("^")
        entries = self._rules_in[file][0].entries
        texts = (fold(text.plain) for entry in entries for text in entry.all_passages())
        return bool(is_held) and not any(text.startswith(fold(link.fragment)) for text in texts)

    def _is_chapter(self, heading: str, rule: Rule) -> bool:
        return fold(heading) in map(fold, rule.tags)

    def _find_file(self, written: str, citing: str) -> str | None:
        """From the citing note's folder; or else from the top of the vault, wherever that is."""
        beside = posixpath.normpath(posixpath.join(posixpath.dirname(citing), written.casefold()))
        if not written or beside in self._rules_in:
            return beside if written else citing
        ending = "/" + written.casefold().lstrip("./")
        found = [key for key in self._by_stem.get(posixpath.basename(ending), ()) if f"/{key}".endswith(ending)]
        return min(found, key=len, default=None)

    def _targets(self, file: str | None, fragment: str, name: str) -> list[Target]:
        if file is None:
            by_fragment = self._index.find(fragment) if fragment else []
            return by_fragment or self._index.find(name)
        rules = self._rules_in[file]
        wanted = fold(name)
        named = [Target(rule) for rule in rules if wanted in map(fold, (rule.title, rule.name or "", *rule.aliases))]
        headings = ((rule, str(section.heading)) for rule in rules for section in rule.entry.sections)
        sections = [Target(rule, heading) for rule, heading in headings if fragment and fold(heading) == wanted]
        return named or sections[:1]

    def _linked_terms(self, rules: list[Rule]) -> dict[str, Target]:
        """The names that the edition links in lower case, each with what it means."""
        by_id = {rule.id: rule for rule in rules}
        links = Counter(
            (reference.text, by_id[reference.target])
            for found in self._made.values()
            for reference in found
            if reference.target and not reference.section and reference.text.islower()
        )
        texts = {rule: rule.entry.running_text() for rule in rules} if links else {}
        terms: dict[str, Target] = {}
        for (words, rule), count in links.items():
            if fold(words) == fold(split_qualifier(rule.name or "")[0]):
                uses = sum(text.count(words) for own, text in texts.items() if own is not rule)
                if count >= uses * _LINKED_SHARE:
                    terms[words] = Target(rule)
        return terms

    def _mentions(self, rule: Rule) -> Iterator[Reference]:
        for text in rule.entry.rule_passages() if self._terms else ():
            for start in (letter.start() for letter in _LOWER_CASE_WORD.finditer(text.plain)):
                for end in self._term_names.ends(text.plain, start)[:1]:
                    if (target := self._terms.get(text.plain[start:end])) and not text.run_at(start)[0].target:
                        yield replace(_reference(rule, text, start, end, text.plain[start:end], target), explicit=False)


def _key(file: str) -> str:
    return posixpath.normpath(posixpath.splitext(file)[0]).casefold()


def _links_in(passage: Text) -> Iterator[_Link]:
    for start, end, address in passage.links():
        if "://" in address:
            continue
        is_wikilink = address.startswith("[[")
        file, _, fragment = address.removeprefix("[[").removesuffix("]]").partition("#")
        if is_wikilink or file.lower().endswith(NOTE_ENDINGS):
            file = re.sub(r"(?i)\.(?:md|markdown)$", "", file.strip())
            yield _Link(passage, start, end, file, fragment.rpartition("#")[2].strip(), is_wikilink)


def _reference(rule: Rule, passage: Text, start: int, end: int, name: str, target: Target | None) -> Reference:
    return Reference(
        source=rule.id,
        target=target.rule.id if target else None,
        name=(target and not target.section and target.rule.name) or name,
        text=passage.plain[start:end],
        section=target.section if target else None,
        value=None,
        broken=target is None,
        passage=passage,
        start=start,
        explicit=True,
    )
