"""Reads corrections.toml."""

import re
from dataclasses import dataclass

from rulekb_ingest.errors import did_you_mean
from rulekb_ingest.files import read_text
from rulekb_ingest.source import Place, Source

from ..codes import CODES
from ..project import Project
from ..toml_table import TomlTable

_SELECTOR = ("edition", "rule", "quote")
# Each kind's required and optional keys. Any correction may give a `reason`.
_KEYS: dict[str, tuple[tuple[str, ...], tuple[str, ...]]] = {
    "keep": (("quote",), ("edition", "until")),
    "split": ((), (*_SELECTOR, "at", "name", "qualifier")),
    "drop": ((), _SELECTOR),
    "name": (("name",), _SELECTOR),
    "alias": ((), (*_SELECTOR, "aliases", "formerly")),
    "table": (("rows",), _SELECTOR),
    "wording": (("old", "new"), (*_SELECTOR, "every")),
    "nest": (("under",), _SELECTOR),
    "link": (("text", "to"), _SELECTOR),
    "unlink": ((), (*_SELECTOR, "text", "to")),
    "lineage": (("old", "new"), ("relation", "note", "debatable")),
    "accept": (("code", "reason"), (*_SELECTOR, "about")),
}
_ONE_OF = {"split": ("at", "qualifier"), "alias": ("aliases", "formerly"), "unlink": ("text", "to")}
_LISTS = {"alias": ("aliases", "formerly"), "table": ("rows",), "lineage": ("old", "new")}
_FLAGS = ("every", "debatable")
NOT_ACCEPTABLE = ("stale-correction", "unused-acceptance")
RELATIONS = ("successor", "false-friend", "unrelated")


@dataclass(frozen=True, eq=False)
class Correction:
    kind: str
    edition: str | None
    place: Place
    table: TomlTable

    def text(self, key: str) -> str:
        """A key's value, or "" if it is not given."""
        return self.table.get(key, str) or ""


def read_corrections(project: Project) -> list[Correction]:
    """In the order in which they are applied: by kind, then as written."""
    path = project.corrections_path
    if not project.has_corrections or not path.exists():
        return []
    source = Source(path.name, read_text(path))
    file = TomlTable.parse(source.text, path).allow(*_KEYS)
    editions = [edition.id for edition in project.editions]
    corrections = []
    for kind in _KEYS:
        headers = [m.start() for m in re.finditer(rf"^[ \t]*\[\[?\s*{kind}\s*\]", source.text, re.MULTILINE)]
        for index, table in enumerate(file.tables(kind)):
            place = source.place(headers[index] if index < len(headers) else 0)
            table.where = f"{path}:{place.line}: [[{kind}]]"
            _validate(kind, table, editions)
            only_edition = editions[0] if len(editions) == 1 else None
            corrections.append(Correction(kind, table.choice("edition", editions) or only_edition, place, table))
    return corrections


def _validate(kind: str, table: TomlTable, editions: list[str]) -> None:
    required, optional = _KEYS[kind]
    table.allow(*required, *optional, "reason")
    for key in table.values:
        if key in _LISTS.get(kind, ()):
            table.texts(key)
        elif key in _FLAGS:
            table.get(key, bool)
        elif (kind, key) == ("wording", "new"):
            table.get(key, str)  # it may be empty, to delete words
        else:
            table.text(key)
    for key in required:
        if table.values.get(key, []) == []:
            table.fail(f'"{key}" is missing.')
    if kind in _ONE_OF and not any(key in table.values for key in _ONE_OF[kind]):
        table.fail('give "{}" or "{}".'.format(*_ONE_OF[kind]))
    if kind == "lineage":
        table.choice("relation", RELATIONS)
        for address in (*table.texts("old"), *table.texts("new")):
            edition, slash, _ = address.partition("/")
            if not slash or edition not in editions:
                table.fail(f'"{address}" must start with an edition and a slash.{did_you_mean(edition, editions)}')
        return
    edition, slash, _ = (table.get("to", str) or "").partition("/")
    if kind == "link" and slash and edition not in editions and not edition[:1].isupper():
        table.fail(f'there is no edition "{edition}".{did_you_mean(edition, editions)}')
    if kind == "accept":
        if table.choice("code", CODES) in NOT_ACCEPTABLE:
            table.fail(f"{table.text('code')} cannot be accepted. Mend or delete the correction that it is about.")
        if "about" in table.values and not {"rule", "quote"} & table.values.keys():
            return  # a finding about a file, not about a rule
    if not {"rule", "quote"} & table.values.keys():
        table.fail('say which entry is meant, with "rule" (its name) or "quote" (a few of its words).')
    if len(editions) > 1 and "edition" not in table.values:
        table.fail(f'"edition" is missing. Choose from: {", ".join(editions)}.')
