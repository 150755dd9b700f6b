"""Rule names: what a heading says, when two names are the same, and the address that a name gets."""

import hashlib
import re
import unicodedata
from dataclasses import dataclass
from functools import cache, lru_cache

# A sign belongs to its number: "Ward +1" is not "Ward -1". A hyphen inside a name is only spacing.
NAME_WORD = re.compile(r"(?:[^\W_]++|[\u0300-\u036f\u0900-\u0dff])++(?:['’ʼ][^\W_]++)*+|[&+]|(?<![^\s(])[-−–](?=\d)")
_PARAMETER = re.compile(r"\s*[(\[](?P<parameter>[XYN](?:[+\"”]*)(?:\s*[,/]\s*[XYZ][+\"”]*)*|x)[)\]]|\s+(?P<bare>X\+?)$")
_FORMERLY = re.compile(
    r"[\s:,]*[(\[](?:formerly|previously|was)(?: known as| called)?:? (?P<names>[^()\[\]]+)[)\]]", re.I
)
_FORMERLY_AFTER_COMMA = re.compile(r",? [-–—]? ?formerly (?P<names>.+)$")
_TAG = re.compile(r"(?<=\S)\s*\[(?P<tags>[^\W\d_][\w ,-]+)\]$")
_QUALIFIER = re.compile(r"(?P<base>.*\S)\s*\((?P<qualifier>[^()]+)\)")
_COST = re.compile(
    r"(?P<base>.*\S)(?: \[(?=.*\]$)| [-–—] (?!.*\]$))(?P<qualifier>\d+(?!st|nd|rd|th) ?[A-Za-z]{1,8})\]?"
)
_PLURAL_TRACE = re.compile(r"ie$|(?<=\w\wu)se$|(?:(?<=ss|sh|ch)|(?<=x))e$")
# Addresses that the site or Windows has taken.
RESERVED_SLUG = re.compile(r"index|con|prn|aux|nul|(?:com|lpt)\d")
_LONGEST_SLUG_BYTES = 100
_LONGEST_ABBREVIATION = 3
# Shorter words that end in "s" are seldom plurals.
_SHORTEST_PLURAL = 4
# From each of these lengths on, a name may have one more typo. names.js has the same.
_TYPO_LENGTHS = (4, 8)


@dataclass(frozen=True, slots=True)
class Name:
    text: str
    parameter: str | None = None
    aliases: tuple[str, ...] = ()
    formerly: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()


def parse_heading(heading: str) -> Name:
    text = " ".join(heading.split())
    formerly: tuple[str, ...] = ()
    if match := _FORMERLY.search(text) or _FORMERLY_AFTER_COMMA.search(text):
        formerly = tuple(_PARAMETER.sub("", name).strip(" '\"‘’“”") for name in match["names"].split("/"))
        text = text[: match.start()] + text[match.end() :]
    parameter = next((match["parameter"] or match["bare"] for match in _PARAMETER.finditer(text)), None)
    text = _PARAMETER.sub("", text)
    tags: tuple[str, ...] = ()
    if match := _TAG.search(text):
        text, tags = text[: match.start()], tuple(tag.strip() for tag in match["tags"].split(","))
    text = text.rstrip(" :").strip()
    if not text:
        return Name(" ".join(heading.split()))
    return Name(text, parameter, _aliases(text), tuple(filter(None, formerly)), tags)


def _aliases(name: str) -> tuple[str, ...]:
    base, qualifier = split_qualifier(name)
    halves = [half.strip() for half in base.split("/")]
    if len(halves) > 1 and all(re.match(r"[^\W\d_]{2}", half) and not half[0].islower() for half in halves):
        return tuple(halves)
    if qualifier and _abbreviates(qualifier, base):
        return base, qualifier
    return ()


def _abbreviates(short: str, long: str) -> bool:
    letters = iter(long.casefold())
    in_order = all(letter in letters for letter in short.casefold())
    return len(short) <= _LONGEST_ABBREVIATION and short.isalpha() and short[0] == long[0] and in_order


@lru_cache(maxsize=1 << 16)
def split_qualifier(name: str) -> tuple[str, str | None]:
    """A closing bracket that tells two rules apart, as in "Roll to Hit (Shooting)"; or a cost, as in "Glide [2 AP]"."""
    match = _QUALIFIER.fullmatch(name) or _COST.fullmatch(name)
    return (match["base"], match["qualifier"]) if match else (name, None)


def with_qualifier(name: str, qualifier: str | None) -> str:
    return f"{name} ({qualifier})" if qualifier else name


def heading_value(name: str) -> str | None:
    """A bracket with a figure in it, as in "Ward (4+)"."""
    qualifier = split_qualifier(name)[1]
    return qualifier if qualifier and re.search(r"\d", qualifier) else None


def same_but_for_bracket(a: str, b: str) -> bool:
    """One has no bracket, or the brackets hold values rather than tell two rules apart."""
    (base_a, bracket_a), (base_b, bracket_b) = split_qualifier(a), split_qualifier(b)
    if fold(base_a) != fold(base_b):
        return False
    return not (bracket_a and bracket_b) or bool(heading_value(a) and heading_value(b))


@cache
def fold_word(word: str) -> str:
    word = re.sub("['’ʼ]", "", unicodedata.normalize("NFKC", word).casefold())
    if word.isdigit():
        return word + "."
    word = {"&": "and", "−": "-", "–": "-"}.get(word, word)
    if len(word) >= _SHORTEST_PLURAL and word.endswith("s") and not word.endswith("ss"):
        word = word[:-1]
    if len(word) < _SHORTEST_PLURAL:
        return word
    # What is left of a plural and its singular may still differ: "torche", "bonuse", "furie".
    return _PLURAL_TRACE.sub(lambda end: "y" if end[0] == "ie" else "", word)


@lru_cache(maxsize=1 << 16)
def fold(name: str) -> str:
    """The same for names that differ only in case, apostrophes, hyphens, spaces, plurals, "&" or "(X)"."""
    base, qualifier = split_qualifier(_PARAMETER.sub("", name).strip())
    key = "".join(map(fold_word, NAME_WORD.findall(base))) or base
    return f"{key}({fold(qualifier)}" if qualifier else key


@lru_cache(maxsize=1 << 16)
def slug(name: str) -> str:
    """A file name that is safe everywhere and keeps the name's own script."""
    spelt = {"&": "and", "+": "plus", "-": "minus", "−": "minus", "–": "minus"}
    words = [spelt.get(word, re.sub("['’ʼ]", "", word)) for word in NAME_WORD.findall(name.lower())]
    text = "-".join(words)
    if not text or len(text.encode()) > _LONGEST_SLUG_BYTES:
        return f"{text.encode()[:_LONGEST_SLUG_BYTES].decode(errors='ignore').rstrip('-') or 'rule'}-{digest(name)}"
    return f"{text}-rule" if RESERVED_SLUG.fullmatch(text) else text


def dotted_slug(*parts: str) -> str:
    """Slugs joined by dots, and no longer than one slug may be."""
    text = ".".join(parts)
    if len(text.encode()) <= _LONGEST_SLUG_BYTES:
        return text
    return f"{text.encode()[:_LONGEST_SLUG_BYTES].decode(errors='ignore').rstrip('-.')}-{digest(text, 6)}"


def digest(text: str, length: int = 4) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:length]


@lru_cache(maxsize=1 << 16)
def sort_key(name: str) -> str:
    """Dictionary order, in which accents, case and punctuation do not count."""
    return re.sub(r"[^\w ]", "", unicodedata.normalize("NFKD", name.casefold().replace("-", " "))).strip()


def nearest_name(typed: str, names: list[str]) -> str | None:
    """The name that `typed` most likely misspells."""
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    key = fold(typed)
    typos_allowed = sum(len(key) >= length for length in _TYPO_LENGTHS)
    best = process.extractOne(key, [fold(name) for name in names], scorer=OSA.distance, score_cutoff=typos_allowed)
    return names[best[2]] if best else None
