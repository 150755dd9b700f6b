"""JSON: a list of rules, an object that holds one, or an object from names to texts."""

from collections.abc import Mapping

from .. import limits
from ..document import DATA, Document
from ..errors import InputError
from ..source import Source
from ..text import Text
from .json_tree import JsonTree, Value
from .records import USUAL_NAMES, add_entry, choose_columns


def read(source: Source, columns: Mapping[str, str]) -> Document:
    tree = JsonTree(source, with_keys=True)
    document = Document(rest=DATA)
    root = tree.root
    if (
        isinstance(root, dict)
        and root
        and all(isinstance(value, tuple) for value in root.values())
        and "name" not in root
    ):
        fixed: dict[str, list[int]] = {role: [] for role in USUAL_NAMES} | {"name": [0], "text": [1]}
        for name, value in root.items():
            add_entry(document, [], [tree.key(root, name), tree.text(value)], fixed)
        return document
    records = _records(source, root)
    limits.check_rules(source.name, len(records))
    titles = {name: tree.key(record, name) for record in records for name in record}
    limits.check_pieces(source.name, len(titles) * len(records) // 10, "objects")
    chosen = choose_columns(source.name, list(map(str, titles.values())), columns)
    for record in records:
        row = [tree.text(record[name]).strip() if name in record else Text() for name in titles]
        if any(row):
            add_entry(document, list(titles.values()), row, chosen)
    return document


def _records(source: Source, root: Value) -> list[dict[str, Value]]:
    candidates = (
        {"": root}
        if not isinstance(root, dict)
        else {"": [root]}
        if "name" in root and not _lists(root)
        else _lists(root)
    )
    items = candidates.get("rules") or (next(iter(candidates.values())) if len(candidates) == 1 else None)
    if not isinstance(items, list) or not items or not all(isinstance(item, dict) for item in items):
        keys = f" Its keys are: {', '.join(list(root)[:20])}." if isinstance(root, dict) and root else ""
        raise InputError(
            f'{source.name}: this JSON is no list of rules, such as [{{"name": "...", "text": "..."}}].{keys}'
        )
    return [item for item in items if isinstance(item, dict)]


def _lists(root: dict[str, Value]) -> dict[str, Value]:
    return {
        key: value for key, value in root.items() if isinstance(value, list) and any(isinstance(v, dict) for v in value)
    }
