"""Evidence that a line of English gives about itself. Nothing here knows a game or a site."""

import re

SMALL_WORDS = frozenset(
    (
        "a all an and are as at but by do for from in into is no not of off on or over per the through to up upon "
        "versus vs with"
    ).split()
)
# The longest real headings run to about ten words; an unfinished sentence is longer.
_HEADING_WORDS = 12
_HEADING_LENGTH = 90

_SENTENCE_END = re.compile(r"[.:;,…。][\"'”’)\]]*$")
_MECHANICS = re.compile(
    r"\d|\b(?:rules?|models?|(?:re-?)?roll(?:s|ed)?|dice|tests?|phases?|players?|your opponent|saving throws?|number of"
    r"|characteristics?|modifiers?|profiles?|inch(?:es)?"
    r"|(?:the|this|that|a|any|each) unit|(?:per|this) turn|example"
    r"|(?:is|are) (?:forbidden|allowed|ignored)|may not|counts? as|immune to"
    r"|the following|bonus(?:es)? to|be targeted|area of effect|within range|for the duration|this spell)\b",
    re.IGNORECASE,
)
# A quoted sentence, a table's row or a formula.
_NO_NAME = re.compile(r"^[\"“].* .* .* .* .* |^\d[\d+-]*:? ?[:=] | = ")
_SELF = re.compile(r"\bthis (?:special )?(?:rule|ability|trait|keyword)\b", re.IGNORECASE)
_RULE_TEXT = re.compile(
    r"\b\d*d\d+\b|\d[+\"”]|(?<![\w-])[+-]\d|\b(?:re-?)?roll\b|\bthis (?:model|unit|weapon)\b", re.IGNORECASE
)
_COLLECTION = re.compile(
    r"\b(?:rules|abilities|glossary|keywords|conditions|introduction|overview|contents|appendix|chapter|index of"
    r"|rulebook|edition|reference|about this|how to use)\b|\?$",
    re.IGNORECASE,
)


def is_bare(line: str) -> bool:
    """Short and no sentence: a heading, a tag line, a menu item or a table row."""
    return len(line) <= _HEADING_LENGTH and len(line.split()) <= _HEADING_WORDS and not _SENTENCE_END.search(line)


def is_title_case(line: str) -> bool:
    """Capitals lead, outside brackets. Scripts without case pass."""
    words = re.findall(r"(?<![\w'’-])[^\W\d_][\w'’-]*", re.sub(r"\([^()]*\)", "", line))
    lower = sum(word[0].islower() and word not in SMALL_WORDS for word in words)
    return bool(words) and not words[0][0].islower() and lower * 3 <= len(words)


def is_name(line: str) -> bool:
    """Could be a rule's name: bare, and in title case or very short."""
    if line.endswith(("...", "…")) and line.count(" ") > 2 and is_title_case(line) and not speaks_of_play(line):
        line = line.rstrip(".…")
    if not is_bare(line) or not re.search(r"[^\W\d_]", line) or line[0].islower() or _NO_NAME.search(line):
        return False
    return is_title_case(line) or (len(line.split()) <= 4 and line[-1] not in "!?" and not line[0].isdigit())


def speaks_of_play(line: str) -> bool:
    return bool(_MECHANICS.search(line))


def speaks_of_itself(line: str) -> bool:
    return bool(_SELF.search(line))


def reads_as_a_rule(line: str) -> bool:
    """Stricter than `speaks_of_play`: an introduction has models and numbers too, but no dice or modifiers."""
    return speaks_of_itself(line) or bool(_RULE_TEXT.search(line))


def names_a_collection(heading: str) -> bool:
    """A heading over many rules or over an introduction, such as "Weapon Rules"."""
    return bool(_COLLECTION.search(heading))


def sentence_count(line: str) -> int:
    return 1 + len(re.findall(r"[.!?][\"'”’)]*\s+[A-Z]", line))
