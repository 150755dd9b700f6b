"""A game's words, as data. vocabulary.toml has the default, and says what each list is for."""

import re
import tomllib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from weakref import WeakKeyDictionary

_PLACEHOLDER = re.compile(r"@(?P<list>\w+)(?::(?P<number>one|many))?")

Words = tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Vocabulary:
    cites: Words
    look_alikes: Words
    rules: Words
    sorts: Words
    collections: Words
    bearers: Words
    pieces: Words
    sides: Words
    described: Words
    classes: Words
    tests: Words
    play: Words
    written_as: Words
    variables: Words
    flavours: Words
    labels: Words
    groups: Words
    list_headings: Words
    scaffolding: Words
    costs: Words
    ranks: Words
    measures: Words
    opposites: Words
    name_columns: Words
    text_columns: Words
    errata: Words
    commentaries: Words
    questions: Words
    answers: Words
    replacing: Words
    adding: Words
    deleting: Words
    reads: Words
    gains: Words
    removed: Words
    old_wordings: Words
    new_wordings: Words
    remarks: Words
    sentences: Words
    paragraphs: Words
    bullets: Words
    stats: Words
    equipment: Words
    strewn_links: Words
    menu_items: Words
    site_words: Words
    sure_site_words: Words
    tag_parts: Words
    tag_wordings: Words
    tag_links: Words
    tag_lookups: Words

    def extended(self, additions: Mapping[str, Words], cites: Words = ()) -> "Vocabulary":
        """A game that cites its rules as perks also says "this perk", and has a chapter of "Perks"."""
        longer = replace(self, **{key: getattr(self, key) + words for key, words in additions.items()})
        return replace(
            longer,
            cites=cites or longer.cites,
            rules=longer.rules + cites,
            collections=longer.collections + tuple(map(plural_of, cites)),
        )


_LISTS = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
DEFAULT_VOCABULARY = Vocabulary(**{key: tuple(words) for key, words in _LISTS.items()})


class VocabularyPattern:
    """A regular expression in which `@bearers` stands for any word of that list, singular or plural.

    `@bearers:one` is only the singular, and `@bearers:many` only the plural.
    """

    def __init__(self, template: str, flags: int = 0) -> None:
        self._template, self._flags = template, flags
        self._compiled: WeakKeyDictionary[Vocabulary, re.Pattern[str]] = WeakKeyDictionary()

    def __call__(self, vocabulary: Vocabulary) -> re.Pattern[str]:
        if vocabulary not in self._compiled:
            filled = _PLACEHOLDER.sub(lambda at: any_of(getattr(vocabulary, at["list"]), at["number"]), self._template)
            self._compiled[vocabulary] = re.compile(filled, self._flags)
        return self._compiled[vocabulary]


def any_of(words: Iterable[str], number: str | None = None) -> str:
    """A pattern for these words and their plurals, longest first."""
    singulars = {spelling.strip() for word in words for spelling in word.lower().split("/")}
    plurals = set(map(plural_of, singulars))
    forms = {"one": singulars, "many": plurals, None: singulars | plurals}[number]
    return f"(?:{'|'.join(_spelt(form) for form in sorted(forms, key=lambda form: (-len(form), form)))})"


def _spelt(word: str) -> str:
    return re.escape(word).replace("'", "['’]").replace(r"\ ", " ").replace(r"\-", "[- ]?").replace(r"\*", r"\w*")


def plural_of(noun: str) -> str:
    if not noun[-1:].isalpha():
        return noun
    if noun.endswith("rratum"):
        return f"{noun[:-2]}a"
    if re.search("[^aeiou]y$", noun):
        return f"{noun[:-1]}ies"
    return f"{noun}es" if re.search("(?:s|x|ch|sh|[^aeiou]o)$", noun) else f"{noun}s"
