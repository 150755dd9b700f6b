"""Resolves what the two finders see into references, within each edition."""

import re
from collections import Counter
from collections.abc import Container, Hashable, Iterable, Iterator
from dataclasses import replace

from rulekb.cache import Cache, Same
from rulekb.language.citations import Citation, announced_items, find_citations
from rulekb.language.lexicon import Lexicon
from rulekb.language.names import NAME_WORD, fold, split_qualifier
from rulekb.model.edition import Edition
from rulekb.model.reference import Reference
from rulekb.model.rule import Rule
from rulekb_ingest.evidence.vocabulary import Vocabulary
from rulekb_ingest.model.blocks import passages
from rulekb_ingest.model.entry import RULE, Entry
from rulekb_ingest.model.text import Text

from .index import NameIndex, Target
from .local_names import LocalNames
from .mentions import find_mentions
from .preference import is_anothers, is_of_another_chapter, names_the_kind, preferred
from .usage import Usage

_VALUE = re.compile(r" ?\(((?:[+-]?\d|[A-Z])[^()]{0,24})\)| (\d+\+\+?)(?!\w)")
_NOUN_AFTER = re.compile(r" (?:[A-Z]\w+ (?=[A-Z]))?([\w-]+)")
_NUMERIC = re.compile(r"[\ddDX+/\"” -]*[\dX][+\"”]*")
_RULES_OF_A_SORT = 3
_LONGEST_CITING_PHRASE = 60


class Linker:
    """Knows every edition's names, since a name that one lacks may lead to another."""

    def __init__(
        self,
        rules: dict[str, list[Rule]],
        editions: Iterable[Edition],
        vocabulary: Vocabulary,
        choices: dict[str, set[str]],
        cache: Cache,
    ) -> None:
        self._choices = choices  # by edition, the folded names of what army lists offer without a text
        self._core_terms = {edition.id: set(map(fold, edition.core_terms)) for edition in editions}
        self._vocabulary = vocabulary
        known = {edition: _index_and_usage(members, vocabulary, cache) for edition, members in rules.items()}
        self._indexes = {edition: index for edition, (index, _) in known.items()}
        self._usage = {edition: usage for edition, (_, usage) in known.items()}
        everything = [rule for members in rules.values() for rule in members]
        self._by_id = {rule.id: rule for rule in everything}
        self._all_names = Lexicon(
            split_qualifier(name)[0]
            for rule in everything
            if not rule.has_stats
            for name in (rule.name, *rule.aliases, *rule.formerly)
            if name
        )
        self._cited_in: dict[str, list[Citation]] = cache.hold(lambda: ("cited", vocabulary, *self._all_names), dict)
        self._citations = {
            text: self._find_citations(text.plain)
            for rule in everything
            if not rule.clauses
            for entry in rule.entries
            for text in entry.rule_passages()
        }
        cited = {citation.name for found in self._citations.values() for citation in found if citation.certain}
        self._sorts_of_rule = self._find_sorts_of_rule(cited)
        self._local_names = {edition: LocalNames(members) for edition, members in rules.items()}
        self._foreign = self._find_foreign_names(cited, rules)

    def _find_foreign_names(self, cited: set[str], rules: dict[str, list[Rule]]) -> dict[str, Lexicon]:
        """Several words with capitals, which some rule cites as a rule, are a reference in any edition."""
        distinctive = [self._all_names.spelling(name) for name in sorted(cited) if name in self._all_names]
        return {
            edition: Lexicon(name for name in distinctive if re.search(r"\w[ -]\w", name) and not index.find(name))
            for edition, index in self._indexes.items()
            # Army-list data has every rule that its units have, so there such words are a trait or a plain phrase.
            if not any(rule.listing.homes for rule in rules[edition])
        }

    def outlook(self) -> Hashable:
        """All that an edition's references depend on in the other editions."""

        def seen_from_outside(rule: Rule) -> Hashable:
            headings = (section.heading.plain for section in rule.entry.sections)
            names = rule.id, rule.title, rule.aliases, rule.formerly, *headings
            return names, rule.kind, rule.has_stats, rule.listing.homes, rule.entry.is_hidden

        foreign = tuple(tuple(names) for names in self._foreign.values())
        return tuple(map(seen_from_outside, self._by_id.values())), frozenset(self._sorts_of_rule), foreign

    def index(self, edition: str) -> NameIndex:
        return self._indexes[edition]

    def is_core_term(self, edition: str, name: str) -> bool:
        return fold(name) in self._core_terms[edition]

    def references(
        self, source: str, edition: str, entries: Iterable[Entry], skipped: Container[Text] = ()
    ) -> Iterator[Reference]:
        """A rule's mentions of itself are left out, except those of its other sections."""
        for entry in entries:
            section_of = {text: str(s.heading) for s in entry.sections for text in passages(s.body)}
            for body in (entry.body, *(section.body for section in entry.sections)):
                self._citations |= announced_items(body, self._vocabulary, self._all_names)
            for text in entry.rule_passages():
                for reference in () if text in skipped else self._in_passage(source, edition, text):
                    if reference.target != source or reference.section not in (None, section_of.get(text)):
                        yield reference

    def resolve(self, source: str, edition: str, passage: Text, citation: Citation) -> Reference | None:
        """The reference that a citation makes, if it is certain or its edition has the name."""
        index, citing = self._indexes[edition], self._by_id.get(source)
        found = index.find(citation.name, citation.value)
        if not found and citing and _is_in_its_own_name(citation, passage, citing):
            return None
        elsewhere = None if found else self._in_other_editions(edition, citation.name)
        if not found and citing and citing.clauses and not self._is_called_a_rule(passage, citation):
            citation = replace(citation, certain=False, likely=citation.certain or citation.likely)
        if not found and citation.likely and (elsewhere or index.has_nearly(citation.name)):
            citation = replace(citation, certain=True)
        if not found and citation.certain:
            # Where another edition has exactly this name, only a mere "Weapons" or "Tests" may be left off.
            found = index.find_shortened(citation.name, only_known_nouns=elsewhere is not None, citing=citing)
            found = found or index.find_with_stats(citation.name) or index.find_by_prefix(citation.name)
            found = found or index.find_within(citation.name, self._sorts_of_rule)
        if not found and not (citation.certain and self._is_missing(citation.name, edition, citing)):
            return None
        following = _NOUN_AFTER.match(passage.plain, citation.end)
        noun = following[1] if following else ""
        targets = [target for target in preferred(found, citing, noun) if _is_meant(target, citation, noun, citing)]
        if found and not targets:
            return None
        is_ambiguous = len(targets) > 1
        target = None if is_ambiguous else next(iter(targets), elsewhere)
        only_starts_with_a_name = not found and citing and citing.listing.homes and index.has_start_of(citation.name)
        return Reference(
            source=source,
            target=target.rule.id if target else None,
            name=citation.name,
            text=passage.plain[citation.start : citation.end],
            section=target.section if target else None,
            value=None if target and _is_its_qualifier(citation, target.rule) else citation.value,
            broken=not targets,
            passage=passage,
            start=citation.start,
            candidates=tuple(target.rule.id for target in targets) if is_ambiguous else (),
            explicit=citation.certain,
            is_guess=citation.is_guess or bool(only_starts_with_a_name),
        )

    def _find_citations(self, text: str) -> list[Citation]:
        if text not in self._cited_in:
            self._cited_in[text] = find_citations(text, self._vocabulary, self._all_names)
        return self._cited_in[text]

    def _is_called_a_rule(self, passage: Text, citation: Citation) -> bool:
        """A numbered book cites its own rules by number. "The Spite ability" in it may well be a card's."""
        following = passage.plain[citation.end : citation.end + _LONGEST_CITING_PHRASE].casefold()
        return any(" " in cite and cite.casefold() in following for cite in self._vocabulary.cites)

    def _is_missing(self, name: str, edition: str, citing: Rule | None) -> bool:
        """No rule has the name, and that is a fault."""
        if self.is_core_term(edition, name) or fold(name) in self._choices[edition]:
            return False
        return not (citing and self._local_names[edition].knows(name, citing))

    def _find_sorts_of_rule(self, cited: set[str]) -> set[str]:
        """Words that stand between several rules' names and "rule": "the Patient Hunter Detachment rule"."""
        split = (name.rpartition(" ") for name in cited if name not in self._all_names)
        after_a_name = Counter(noun for name, _, noun in split if " " in name and name in self._all_names)
        return {noun for noun, count in after_a_name.items() if count >= _RULES_OF_A_SORT}

    def _in_other_editions(self, edition: str, name: str) -> Target | None:
        order = list(self._indexes)
        position = order.index(edition)
        for other in [*order[:position][::-1], *order[position + 1 :]]:
            targets = preferred(self._indexes[other].find(name), None)
            if len(targets) == 1:
                return targets[0]
        return None

    def _in_passage(self, source: str, edition: str, passage: Text) -> list[Reference]:
        found: list[Reference] = []
        taken = bytearray(len(passage.plain))
        for citation in self._candidates(edition, passage):
            if any(taken[citation.start : citation.end]):
                continue
            reference = self.resolve(source, edition, passage, citation)
            if reference and (citation.certain or not reference.candidates):
                found.append(reference)
                taken[citation.start : citation.end] = b"\1" * (citation.end - citation.start)
        return sorted(found, key=lambda reference: reference.start)

    def _candidates(self, edition: str, passage: Text) -> Iterator[Citation]:
        """Surest first: the source's own links, citing phrases, this edition's names, other editions' names."""
        text, index, usage = passage.plain, self._indexes[edition], self._usage[edition]
        yield from _source_links(passage, index)
        cited = self._citations.get(passage)
        yield from self._find_citations(text) if cited is None else cited
        for start, end in find_mentions(passage, index.lexicon, usage):
            yield with_value(text, Citation(start, end, text[start:end], None, certain=False), index)
        if self._foreign.get(edition):
            for start, end in find_mentions(passage, self._foreign[edition], usage):
                if text[start].isupper() and not re.search(" [a-z]+$", text[start:end]):
                    yield with_value(text, Citation(start, end, text[start:end], None, is_guess=True), index)


def _index_and_usage(rules: list[Rule], vocabulary: Vocabulary, cache: Cache) -> tuple[NameIndex, Usage]:
    def make() -> tuple[NameIndex, Usage]:
        index = NameIndex(rules, vocabulary)
        in_words = (rule for rule in rules if not rule.has_stats)
        homes = {fold(split_qualifier(rule.name)[0]): rule.sources[0].file for rule in in_words if rule.name}
        return index, Usage(
            [text for rule in rules for text in rule.entry.rule_passages()], index.lexicon, homes, vocabulary
        )

    return cache.hold(lambda: ("names", Same(rules)), make)


def _is_meant(target: Target, citation: Citation, noun: str, citing: Rule | None) -> bool:
    """Traits and wargear have names such as "Power". One word means them only if it is cited, or its kind follows."""
    if not citation.certain and (is_anothers(target.rule, citing) or is_of_another_chapter(target.rule, citing)):
        return False
    is_one_word = len(NAME_WORD.findall(citation.name)) == 1
    return target.rule.kind == RULE or citation.certain or not is_one_word or names_the_kind(noun, target.rule)


def _is_in_its_own_name(citation: Citation, passage: Text, citing: Rule) -> bool:
    """As "Muddy" is, in the text of The Muddy Rule."""
    name = re.escape(re.sub(r"(?i)^the ", "", citing.name or ""))
    own = re.finditer(name, passage.plain, re.IGNORECASE) if name else ()
    return any(found.start() <= citation.start and citation.end <= found.end() for found in own)


def _is_its_qualifier(citation: Citation, rule: Rule) -> bool:
    return fold(rule.name or "") == fold(f"{citation.name} ({citation.value})") != fold(citation.name)


def _source_links(passage: Text, index: NameIndex) -> Iterator[Citation]:
    """A wiki or Markdown link, if its address or its words name a rule."""
    position = 0
    for run in passage.runs:
        if run.target and "://" not in run.target and not run.target.startswith("[["):
            address = re.sub(r"\.\w+$", "", re.split("[#/]", run.target)[-1]).replace("_", " ")
            for name in (address, run.text):
                if name.strip() and index.find(name):
                    yield Citation(position, position + len(run.text), name, None, certain=False)
            if run.text[:1].isupper() and fold(address) == fold(run.text):
                yield Citation(position, position + len(run.text), run.text, None, certain=False, likely=True)
        position += len(run.text)


def with_value(text: str, citation: Citation, index: NameIndex) -> Citation:
    """A bracket after a name is its value if it is a number, a qualifier, or the rule takes a value."""
    if match := _VALUE.match(text, citation.end):
        value = match[1] or match[2]
        targets = index.find(citation.name, value)
        takes_value = any(target.rule.parameter for target in targets)
        if takes_value or (match[1] and (_NUMERIC.fullmatch(value) or targets != index.find(citation.name))):
            return replace(citation, end=match.end(), value=value)
    return citation
