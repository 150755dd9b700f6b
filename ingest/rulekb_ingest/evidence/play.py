"""What a game's vocabulary says about a line: whether it speaks of play, of itself, or of many rules."""

import re

from .vocabulary import Vocabulary, VocabularyPattern

_ROLL = r"(?:re-?)?roll"
_PLAY = VocabularyPattern(
    rf"\d|\b(?:@play|{_ROLL}(?:s|ed)?|dice|number of|example|the following"
    r"|(?:is|are) (?:forbidden|allowed|ignored)|may not|counts? as|immune to)\b",
    re.IGNORECASE,
)
_SELF = VocabularyPattern(r"\bthis @rules:one\b", re.IGNORECASE)
_DICE_OR_MODIFIER = re.compile(rf"\b\d*d\d+\b|\d[+\"”]|(?<![\w-])[+-]\d|\b{_ROLL}\b", re.IGNORECASE)
_THIS_BEARER = VocabularyPattern(r"\bthis @bearers:one\b", re.IGNORECASE)
_LABEL = VocabularyPattern("@labels", re.IGNORECASE)
_COLLECTION = VocabularyPattern(
    r"\b(?:@collections|introduction|overview|contents|appendix|chapter|index of"
    r"|rulebook|edition|reference|about this|how to use)\b|\?$",
    re.IGNORECASE,
)


def speaks_of_play(line: str, vocabulary: Vocabulary) -> bool:
    return bool(_PLAY(vocabulary).search(line))


def speaks_of_itself(line: str, vocabulary: Vocabulary) -> bool:
    return bool(_SELF(vocabulary).search(line))


def opens_with_its_bearer(line: str, vocabulary: Vocabulary) -> bool:
    return bool(_THIS_BEARER(vocabulary).match(line))


def reads_as_a_rule(line: str, vocabulary: Vocabulary) -> bool:
    """Stricter than `speaks_of_play`: an introduction has models and numbers too, but no dice or modifiers."""
    return speaks_of_itself(line, vocabulary) or bool(
        _DICE_OR_MODIFIER.search(line) or _THIS_BEARER(vocabulary).search(line)
    )


def is_label(words: str, vocabulary: Vocabulary) -> bool:
    """It introduces a part of many rules, and names none."""
    return bool(_LABEL(vocabulary).fullmatch(words))


def names_a_collection(heading: str, vocabulary: Vocabulary) -> bool:
    """A heading over many rules or over an introduction, such as "Weapon Rules"."""
    return bool(_COLLECTION(vocabulary).search(heading))
