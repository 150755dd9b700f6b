"""Finds what a correction means, by name or by quoted words, and refuses to guess."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache, cached_property
from typing import Generic, TypeVar

from rulekb.language.names import fold, heading_value, split_qualifier, with_qualifier
from rulekb.model.finding import Finding
from rulekb.model.rule import Rule
from rulekb_ingest.evidence.kinds import kind_named
from rulekb_ingest.model.entry import RULE, Entry

from .kinds import Correction, Selecting

T = TypeVar("T")
_LOOSE = {**dict.fromkeys("'‘’ʼ", "['‘’ʼ]"), **dict.fromkeys('"“”″', '["“”″]'), **dict.fromkeys("-–—", "[-–—]")}
_MOST_LISTED = 4  # enough to show what else a quote fits


class StaleError(Exception):
    """The correction no longer fits the sources, and is not applied."""

    def __init__(self, cause: str, nearest: str | None = None) -> None:
        super().__init__(cause)
        self.nearest = nearest

    def finding(self, correction: Correction) -> Finding:
        return Finding(
            code="stale-correction",
            severity="error",
            message=f"this [[{correction.table}]] is not applied: {self}",
            place=correction.place,
            name=correction.selector or str(self),
            suggestion=self.nearest,
            hint=self.nearest and f'the nearest is "{self.nearest}"',
        )


@contextmanager
def noting_stale(correction: Correction, stale: list[Finding]) -> Iterator[None]:
    try:
        yield
    except StaleError as error:
        if not correction.is_borrowed:
            stale.append(error.finding(correction))


@cache
def quote_pattern(quote: str, whole_words: bool = True) -> re.Pattern[str]:
    """Matches the words whatever their case, spacing and style of quotes."""
    body = r"\s+".join("".join(_LOOSE.get(c, re.escape(c)) for c in word) for word in quote.split())
    if not whole_words:
        return re.compile(body, re.IGNORECASE)
    first, last = quote.strip()[:1], quote.strip()[-1:]
    before = r"(?<!\w)" if _is_of_a_spaced_script(first) else ""
    after = r"(?!\w)" if _is_of_a_spaced_script(last) else ""
    # "5" is not in "1.5" or in "5.5".
    if first.isdigit():
        before += r"(?<!\d[.,])"
    if last.isdigit():
        after += r"(?![.,]\d)"
    return re.compile(before + body + after, re.IGNORECASE)


def _is_of_a_spaced_script(character: str) -> bool:
    """Scripts with capitals part their words by spaces. In Chinese or Thai, a word may end anywhere."""
    return character.isdecimal() or character.islower() or character.isupper()


def _words_in(text: str) -> set[str]:
    return set(re.findall("[a-z0-9]+", text.lower()))


def nearest_words(quote: str, entries: Iterable[Entry]) -> str | None:
    from rapidfuzz import fuzz, process

    texts = [str(text) for entry in entries for text in entry.all_passages() if len(text.plain) * 2 > len(quote)]
    best = process.extractOne(quote.lower(), [text.lower() for text in texts], scorer=fuzz.partial_ratio)
    match = best and fuzz.partial_ratio_alignment(quote.lower(), best[0])
    if not best or not match:
        return None
    text = texts[best[2]]
    first_word_start = text.rfind(" ", 0, match.dest_start + 1) + 1
    last_word_end = (text + " ").find(" ", max(match.dest_end - 1, 0))
    return text[first_word_start:last_word_end]


class Selector(Generic[T]):
    """Selects among drafts or rules. `names` gives each one's names, best first."""

    def __init__(
        self,
        items: Sequence[T],
        names: Callable[[T], list[str]],
        entries: Callable[[T], Iterable[Entry]],
        kind: Callable[[T], str],
    ) -> None:
        self._items, self._names, self._entries, self._kind = items, names, entries, kind
        self._by_name: dict[str, list[tuple[int, T]]] = defaultdict(list)
        for item in items:
            for rank, name in enumerate(names(item)):
                self._by_name[fold(name)].append((rank, item))

    def named(self, name: str, kind: str | None = None) -> list[T]:
        ranked = self._by_name.get(fold(name), [])
        of_its_kind = self._of_kind([item for _, item in ranked], kind)
        if ranked and not of_its_kind:
            kinds = sorted({self._kind(item) for _, item in ranked})
            raise StaleError(f'the kind of "{name}" is {" or ".join(kinds)}, not {kind}')
        ranked = [(rank, item) for rank, item in ranked if item in of_its_kind]
        if not ranked:
            from rapidfuzz import fuzz, process

            names = [name for item in self._items for name in self._names(item)[:1]]
            best = process.extractOne(name, names, scorer=fuzz.ratio, processor=str.lower)
            raise StaleError(f'no rule is named "{name}"', best[0] if best else None)
        top = min(rank for rank, _ in ranked)
        found = list(dict.fromkeys(item for rank, item in ranked if rank == top))
        if len(kinds := sorted(set(map(self._kind, found)))) > 1:
            raise StaleError(f'"{name}" is of several kinds: {", ".join(kinds)}; say which with "kind"')
        if len({fold(self._names(item)[0]) for item in found}) > 1:
            raise StaleError(f'"{name}" fits several rules: {self._list(found)}', self._names(found[0])[0])
        return found

    def select(self, correction: Selecting) -> list[T]:
        """One entry; or, by name alone, all the conflicting texts of one rule."""
        name, quote = correction.rule, correction.quote
        found = self.named(name, correction.kind) if name else None
        if not quote:
            return list(self._items) if found is None else found
        quoted = self._of_kind(self.quoting(quote, found), correction.kind)
        if not quoted:
            entries = [entry for item in found or self._items for entry in self._entries(item)]
            raise StaleError(f'no entry says "{quote}"', nearest_words(quote, entries))
        if len(quoted) > 1:
            raise StaleError(f'{len(quoted)} entries say "{quote}": {self._list(quoted)}; quote more words')
        return quoted

    def _of_kind(self, items: list[T], kind: str | None) -> list[T]:
        """Unless a kind is given, a plain rule goes before a weapon or a unit of its name."""
        found = [item for item in items if self._kind(item) == kind_named(kind or RULE)]
        return found if found or kind else items

    def quoting(self, quote: str, among: Sequence[T] | None = None) -> list[T]:
        pattern = quote_pattern(quote)
        if among is None:
            having = [self._with_word.get(word, []) for word in _words_in(quote)]
            among = min(having, key=len, default=self._items)
        return [
            item
            for item in among
            if any(pattern.search(text.plain) for entry in self._entries(item) for text in entry.all_passages())
        ]

    @cached_property
    def _with_word(self) -> dict[str, Sequence[T]]:
        """Only the entries that have a quote's rarest word need to be searched."""
        found: dict[str, list[T]] = defaultdict(list)
        for item in self._items:
            texts = (text.plain for entry in self._entries(item) for text in entry.all_passages())
            for word in _words_in("\n".join(texts)):
                found[word].append(item)
        return dict(found)

    def _list(self, items: list[T]) -> str:
        places = [next(iter(self._entries(item))).place for item in items[:_MOST_LISTED]]
        return ", ".join(
            f"{next(iter(self._names(item)), 'an unnamed entry')} at {place.file}:{place.line}"
            for item, place in zip(items, places, strict=False)
        )


def rule_selector(rules: Sequence[Rule]) -> Selector[Rule]:
    leaders_first = sorted(rules, key=lambda rule: rule.is_variant)
    return Selector(leaders_first, selecting_names, lambda rule: rule.entries, lambda rule: rule.kind)


def selecting_names(rule: Rule) -> list[str]:
    """Best first. A rule answers to its names, former ones too, and to the last part of its id."""
    own = [with_qualifier(rule.name, rule.qualifier)] if rule.name else []
    return [
        *own,
        rule.slug,
        *rule.aliases,
        *rule.replaced_names,
        *filter(None, [rule.name]),
        *(old.partition("/")[2] for old in rule.old_ids if old.partition("/")[2].startswith("unnamed-")),
        *rule.formerly,
        *([split_qualifier(rule.name)[0]] if rule.name and heading_value(rule.name) else []),
    ]
