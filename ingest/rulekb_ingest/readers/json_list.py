"""JSON: a list of rules, an object that holds such lists, or an object from names to rules."""

from collections.abc import Iterator, Mapping

from .. import limits
from ..columns import choose_columns, is_bookkeeping, usual_columns
from ..document import DATA, INTRODUCTION, Document, Dropped
from ..errors import InputError
from ..prose import reads_as_a_rule
from ..source import Source
from ..text import Text
from .json_tree import JsonTree, Value
from .records import NAME_AND_TEXT, add_entry

Record = dict[str, Value]
# Records with their names, where those are keys, and the groups that they stand in.
_Batch = tuple[list[Record], list[Text], tuple[Text, ...]]


def read(source: Source, columns: Mapping[str, str]) -> Document:
    tree = JsonTree(source, with_keys=True)
    document = Document(rest=DATA)
    root = tree.root
    if isinstance(root, dict) and root and "name" not in root and all(isinstance(v, tuple) for v in root.values()):
        for name, value in root.items():
            add_entry(document, [], [tree.key(root, name), tree.text(value)], NAME_AND_TEXT)
        return document
    batches = list(_batches(tree, root, (), document))
    if not batches:
        keys = f" Its keys are: {', '.join(list(root)[:20])}." if isinstance(root, dict) and root else ""
        raise InputError(
            f'{source.name}: this JSON is no list of rules, such as [{{"name": "...", "text": "..."}}].{keys}'
        )
    limits.check_rules(source.name, sum(len(records) for records, _, _ in batches))
    for batch in batches:
        _add_batch(document, tree, batch, columns)
    return document


def _add_batch(document: Document, tree: JsonTree, batch: _Batch, columns: Mapping[str, str]) -> None:
    records, names, groups = batch
    titles = {key: tree.key(record, key) for record in records for key in record}
    limits.check_pieces(tree.source.name, len(titles) * len(records) // 10, "objects")
    header = list(map(str, titles.values()))
    rows = [[tree.text(record[key]).strip() if key in record else Text() for key in titles] for record in records]
    if names and "name" not in columns and not usual_columns(header, "name"):
        header, rows = [*header, "name"], [[*row, name] for row, name in zip(rows, names, strict=True)]
    chosen = choose_columns(tree.source.name, header, rows, columns)
    for row in filter(any, rows):
        add_entry(document, list(titles.values()), row, chosen, groups)


def _batches(tree: JsonTree, value: Value, groups: tuple[Text, ...], document: Document) -> Iterator[_Batch]:
    if records := _records(value):
        plain: list[Record] = []
        categories: list[Record] = []
        for record in records:
            (categories if _is_category(tree, record) else plain).append(record)
        if plain:
            yield plain, [], groups
        for category in categories:
            keys = list(category)
            name = tuple(tree.text(category[keys[index]]) for index in usual_columns(keys, "name")[:1])
            for index in usual_columns(keys, "text", [keys.index("rules")]):
                document.dropped += Dropped.of(tree.text(category[keys[index]]), INTRODUCTION)
            yield from _batches(tree, category["rules"], groups + name, document)
    elif isinstance(value, dict):
        lists = {key: found for key, item in value.items() if (found := _records(item))}
        if "rules" in lists or len(lists) == 1:
            yield from _batches(tree, value["rules" if "rules" in lists else next(iter(lists))], groups, document)
        elif lists:
            for key in (key for key, found in lists.items() if any(map(_has_text, found))):
                yield from _batches(tree, value[key], (*groups, tree.key(value, key)), document)
        elif "name" in value:
            yield [value], [], groups
        elif any(map(_has_text, named := _records(list(value.values())))):
            yield named, [tree.key(value, key) for key in value], groups


def _is_category(tree: JsonTree, record: Record) -> bool:
    """It holds a list of rules, and says nothing of play itself."""
    if not any(map(_has_text, _records(record.get("rules")))):
        return False
    keys = [key for key in record if key != "rules"]
    name = usual_columns(keys, "name")[:1]
    own = [(key, tree.text(record[key]).plain) for index, key in enumerate(keys) if index not in name]
    return not any(
        (reads_as_a_rule(text) or any(map(str.isdigit, text))) and not is_bookkeeping(key, text) for key, text in own
    )


def _records(value: Value) -> list[Record]:
    """Empty unless this is a list of nothing but objects."""
    records = [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []
    return records if isinstance(value, list) and len(records) == len(value) else []


def _has_text(record: Record) -> bool:
    return bool(usual_columns(list(record), "text"))
