"""What each column of a table of rules holds, by its heading."""

import re
from collections.abc import Collection, Mapping, Sequence

from rulekb_ingest.model.errors import InputError, did_you_mean
from rulekb_ingest.model.text import Text

from .vocabulary import Vocabulary, VocabularyPattern

# Each role's usual headings. A later pattern counts only where the table has none of an earlier one.
USUAL_HEADINGS = {
    "name": (VocabularyPattern("name|rule name|ability name|title|term"), VocabularyPattern("@rules:one|@sorts:one")),
    "text": (
        VocabularyPattern("description|text|rules? text|effects?|definition|body|desc|content|wording"),
        VocabularyPattern("rules?|details"),
    ),
    "flavour": (VocabularyPattern("flavou?r(?: text)?|@flavours:one"),),
    "summary": (VocabularyPattern("summary|short(?: description)?"),),
    "tags": (VocabularyPattern("tags?|categor(?:y|ies)|type|group|@groups:one"),),
    "aliases": (VocabularyPattern("alias(?:es)?|aka|also known as"),),
    "book": (VocabularyPattern("book|source|publication|page"),),
}
_BOOKKEEPING = re.compile(r"(?:.* )?(?:id|uuid|slug|url|href)|index|no\.?|#")

Roles = dict[str, list[int]]  # the columns that have each role


def _plain(column: str) -> str:
    return " ".join(re.sub(r"(?<=[a-z])(?=[A-Z])|[_:*-]", " ", column).casefold().split())


def usual_columns(header: list[str], role: str, vocabulary: Vocabulary, taken: Collection[int] = ()) -> list[int]:
    free = {index: _plain(column) for index, column in enumerate(header) if index not in taken}
    for usual in USUAL_HEADINGS[role]:
        if found := [index for index, heading in free.items() if usual(vocabulary).fullmatch(heading)]:
            return found
    return []


def choose_columns(
    file: str, header: list[str], rows: Sequence[Sequence[Text]], given: Mapping[str, str], vocabulary: Vocabulary
) -> Roles:
    listed = ", ".join(f'"{column}"' for column in header if column)
    chosen: Roles = {}
    for role, column in given.items():
        chosen[role] = [index for index, name in enumerate(header) if _plain(name) == _plain(column)][:1]
        if not chosen[role]:
            raise InputError(
                f'{file}: it has no column "{column}".{did_you_mean(column, header)} Its columns are: {listed}.'
            )
    for role in USUAL_HEADINGS:
        if role not in chosen:
            chosen[role] = usual_columns(header, role, vocabulary, _taken(chosen))

    def unclear(role: str) -> InputError:
        return InputError(
            f"{file}: it is not clear which column holds a rule's {role}. Its columns are: {listed}. "
            f'Say so in rulekb.toml: sources = [{{ path = "{file}", columns = {{ name = "...", text = "..." }} }}]'
        )

    if len(chosen["name"]) != 1 or ("name" not in given and rival_name_columns(header, rows, chosen, vocabulary)):
        raise unclear("name")
    if len(chosen["text"]) != 1:
        raise unclear("text")
    return chosen


def is_bookkeeping(column: str, cell: str) -> bool:
    """An id or an address."""
    return " " not in cell and bool(_BOOKKEEPING.fullmatch(_plain(column)) or "://" in cell)


def rival_name_columns(
    header: list[str], rows: Sequence[Sequence[Text]], chosen: Roles, vocabulary: Vocabulary
) -> list[int]:
    """Under "Name, Ability, Description", the name is a unit's if it repeats where the ability does not."""

    def variety(column: int) -> int:
        return len({row[column].plain for row in rows if column < len(row)})

    rivals = usual_columns(header, "name", vocabulary, _taken(chosen))
    return [rival for rival in rivals if variety(rival) >= 2 * variety(chosen["name"][0]) > 0]


def _taken(chosen: Roles) -> list[int]:
    return [index for found in chosen.values() for index in found]
