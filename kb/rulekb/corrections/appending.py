"""Adds tables to corrections.toml."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from rulekb.language.names import fold
from rulekb.model.rule import Rule
from rulekb.project.opening import Project
from rulekb.project.toml import parse_toml, toml_string
from rulekb_ingest.files.decoding import encoding_of
from rulekb_ingest.files.opening import read_text
from rulekb_ingest.files.writing import write_file
from rulekb_ingest.model.entry import RULE
from rulekb_ingest.model.errors import InputError

from .selecting import selecting_names


def append_tables(path: Path, tables: list[str]) -> None:
    """Adds to the file's end, so that every byte a person wrote stays."""
    old = path.read_bytes() if path.exists() else b""
    text = read_text(path) if old else ""
    closing_line_ends = len(text) - len(text.rstrip("\n"))
    gap = "\n" * (2 - closing_line_ends) if text.strip() else ""
    addition = gap + "\n\n".join(tables) + "\n"
    parse_toml(text + addition, path)
    encoding = encoding_of(old)
    if "\r\n".encode(encoding) in old:
        addition = addition.replace("\n", "\r\n")
    # TOML has an escape for any character that the file's encoding lacks.
    addition = "".join(c if c.encode(encoding, "ignore") else f"\\U{ord(c):08x}" for c in addition)
    write_file(path, old + addition.encode(encoding))


def refuse_bundled(project: Project, verb: str) -> None:
    if project.is_bundled:
        game = project.folder.name
        raise InputError(
            f"{game}: a bundled game cannot be changed. Copy it with `rulekb init --from {game}`, and {verb} there."
        )


def lineage_table(rules: Mapping[str, Sequence[Rule]], old: Rule, new: Rule, **others: str | None) -> list[str]:
    values = {"old": _address(old, rules[old.edition]), "new": _address(new, rules[new.edition]), **others}
    return ["[[lineage]]", *(f"{key} = {toml_string(value)}" for key, value in values.items() if value)]


def _address(rule: Rule, edition: Sequence[Rule]) -> str:
    """By name, where that means only this rule."""
    if not rule.name or rule.qualifier:
        return rule.id
    key = fold(rule.name)
    has_namesake = sum(fold(other.name or "") == key for other in edition) > 1
    # A plain rule is selected before any other kind, even by an alias or a former name.
    plain_rules = (other for other in edition if other.kind == RULE)
    is_outranked = rule.kind != RULE and any(key in map(fold, selecting_names(other)) for other in plain_rules)
    return rule.id if has_namesake or is_outranked else f"{rule.edition}/{rule.name}"
