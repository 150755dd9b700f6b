"""What each column of a table of rules holds, by its heading."""

import re
from collections.abc import Iterable, Mapping, Sequence

from .errors import InputError, did_you_mean
from .text import Text

# The usual names of each column. A later group counts only where the file has none of an earlier one.
USUAL_NAMES = {
    "name": ("name|rule name|ability name|title|term", "rule|special rule|ability|keyword|spell|feat|condition|trait"),
    "text": ("description|text|rules? text|effects?|definition|body|desc|content|wording", "rules?|details"),
    "flavour": ("flavou?r(?: text)?|legend|lore|fluff",),
    "summary": ("summary|short(?: description)?",),
    "tags": ("tags?|categor(?:y|ies)|type|faction(?: id)?|group|keywords",),
    "aliases": ("alias(?:es)?|aka|also known as",),
    "book": ("book|source|publication|page",),
}
_BOOKKEEPING = re.compile(r"(?:.* )?(?:id|uuid|slug|url|href)|index|no\.?|#")


def _plain(column: str) -> str:
    return " ".join(re.sub(r"(?<=[a-z])(?=[A-Z])|[_:*-]", " ", column).casefold().split())


def usual_columns(header: list[str], role: str, taken: Iterable[int] = ()) -> list[int]:
    for names in USUAL_NAMES[role]:
        if found := [i for i, column in enumerate(header) if re.fullmatch(names, _plain(column)) and i not in taken]:
            return found
    return []


def choose_columns(
    file: str, header: list[str], rows: Sequence[Sequence[Text]], given: Mapping[str, str]
) -> dict[str, list[int]]:
    listed = ", ".join(f'"{column}"' for column in header if column)
    chosen: dict[str, list[int]] = {}
    for role, column in given.items():
        chosen[role] = [index for index, name in enumerate(header) if _plain(name) == _plain(column)][:1]
        if not chosen[role]:
            raise InputError(
                f'{file}: it has no column "{column}".{did_you_mean(column, header)} Its columns are: {listed}.'
            )
    for role in USUAL_NAMES:
        if role not in chosen:
            chosen[role] = usual_columns(header, role, [index for found in chosen.values() for index in found])
    for role in ("name", "text"):
        if len(chosen[role]) != 1 or (role == "name" and role not in given and _names_the_bearer(header, rows, chosen)):
            raise InputError(
                f"{file}: it is not clear which column holds a rule's {role}. Its columns are: {listed}. "
                f'Say so in rulekb.toml: sources = [{{ path = "{file}", columns = {{ name = "...", text = "..." }} }}]'
            )
    return chosen


def is_bookkeeping(column: str, cell: str) -> bool:
    """An id or an address."""
    return " " not in cell and bool(_BOOKKEEPING.fullmatch(_plain(column)) or "://" in cell)


def _names_the_bearer(header: list[str], rows: Sequence[Sequence[Text]], chosen: dict[str, list[int]]) -> bool:
    """Under "Name, Ability, Description", the name is a unit's if it repeats where the ability does not."""
    rivals = usual_columns(header, "name", [index for found in chosen.values() for index in found])

    def variety(column: int) -> int:
        return len({row[column].plain for row in rows if column < len(row)})

    return any(variety(rival) >= 2 * variety(chosen["name"][0]) > 0 for rival in rivals)
