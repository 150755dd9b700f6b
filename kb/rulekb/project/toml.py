"""Reads the TOML that people write into typed classes, by cattrs.

An error names the file, the key and the nearest valid spelling.
"""

import datetime
import json
import tomllib
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import MISSING, dataclass, fields, is_dataclass
from pathlib import Path
from typing import Any, NewType, TypeVar, get_args, get_origin

import cattrs
from cattrs.gen import make_dict_structure_fn, override

from rulekb_ingest.model.errors import InputError, did_you_mean

T = TypeVar("T")
Filled = NewType("Filled", str)  # text that is not blank
Texts = tuple[Filled, ...]  # one text stands for a list of one
NOT_A_KEY = {"is_key": False}  # the metadata of a field that the file cannot set

_KINDS = {str: "text in quotes", bool: "true or false", int: "a whole number", dict: "a table"}


class RefusedError(Exception):
    """A table says something that cannot be used. `structure` adds where it stands."""


class _WrongValueError(Exception):
    """The rest of a sentence that starts with the value's key."""


@dataclass(frozen=True, eq=False)
class PathTable:
    """A table that may be written as its path alone."""

    path: Filled


def parse_toml(text: str, path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:  # an endless number is no TOMLDecodeError
        curly = " Use straight quotes around text." if any(f"= {quote}" in text for quote in "“‘") else ""
        raise InputError(f"{path}: this is not valid TOML: {error}.{curly}") from None


def structure(table: dict[str, Any], kind: type[T], where: str) -> T:
    try:
        return _converter.structure(table, kind)
    except cattrs.BaseValidationError as error:
        raise InputError(f"{where}: {_cause(error, '', is_top=True)}") from None


@contextmanager
def refusals_at(where: object) -> Iterator[None]:
    """For what can only be judged once the whole file is read."""
    try:
        yield
    except RefusedError as error:
        raise InputError(f"{where}: {error}") from None


def check_keys(keys: Iterable[str], valid: Collection[str], table: str = "") -> None:
    for key in keys:
        if key not in valid:
            raise RefusedError(f'{table and f"{table}: "}unknown key "{key}".{did_you_mean(key, valid)}')


def check_choice(key: str, value: str | None, valid: Collection[str], table: str = "") -> None:
    if value is not None and value not in valid:
        raise RefusedError(f'{table and f"{table}: "}unknown {key} "{value}".{did_you_mean(value, valid)}')


def tables_under(key: str, value: object) -> list[dict[str, Any]]:
    tables = _listed(value)
    if not all(isinstance(table, dict) for table in tables):
        raise RefusedError(f'"{key}" must be written as a table that starts with [[{key}]].')
    return tables


def toml_string(text: str) -> str:
    return json.dumps(text, ensure_ascii=False).replace("\x7f", "\\u007f")


def _cause(error: BaseException, key: str, is_top: bool = False) -> str:
    """The first thing that is wrong. An unknown key goes first, since it is often the missing one misspelt."""
    if isinstance(error, cattrs.ClassValidationError):
        in_fields, in_table = error.group_exceptions()
        if in_table:
            return _cause(in_table[0], "")
        inner, note = min(in_fields, key=lambda found: isinstance(found[0], KeyError))
        return _cause(inner, note.name, is_top)
    if isinstance(error, cattrs.IterableValidationError):
        inner, item = error.group_exceptions()[0][0]
        if isinstance(item.index, str):
            return f"{f'[{key}]' if is_top else key}: {_cause(inner, item.index)}"
        heading = key if issubclass(item.type, PathTable) else f"[[{key}]] no. {item.index + 1}"
        return f"{heading}: {_cause(inner, '')}"
    if isinstance(error, cattrs.ForbiddenExtraKeysError):
        unknown = min(error.extra_fields)
        return f'unknown key "{unknown}".{did_you_mean(unknown, _keys(error.cl))}'
    if isinstance(error, KeyError):
        return f'"{key}" is missing.'
    if isinstance(error, _WrongValueError):
        return f'"{key}" {str(error).format(key=key)}.'
    if isinstance(error, RefusedError):
        return str(error)
    return f'"{key}" has a value that cannot be used ({error}).'


def _keys(kind: Any) -> list[str]:
    """The required ones first."""
    keys = [field for field in fields(kind) if field.metadata != NOT_A_KEY]
    keys.sort(key=lambda field: field.default is not MISSING or field.default_factory is not MISSING)
    return [field.name for field in keys]


def _listed(value: object) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _exactly(value: object, kind: type[T]) -> T:
    """By itself, cattrs would turn 3 into "3" and "no" into true."""
    if type(value) is not kind:
        raise _WrongValueError(f"must be {_KINDS[kind]}")
    return value


def _filled(value: object, _: object) -> str:
    # TOML reads 2025-10-31 without quotes as a date.
    text = value.isoformat() if type(value) is datetime.date else _exactly(value, str)
    if not text.strip():
        raise _WrongValueError("is empty")
    return text


def _texts(value: object, _: object) -> tuple[str, ...]:
    if not all(isinstance(item, str) and item.strip() for item in _listed(value)):
        raise _WrongValueError("must be a list of texts in quotes")
    return tuple(_listed(value))


def _tables(value: object, kind: Any) -> tuple[Any, ...]:
    member, items = get_args(kind)[0], _listed(value)
    complaint = "must be written as a table that starts with [[{key}]]"
    if issubclass(member, PathTable):
        items = [{"path": item} if isinstance(item, str) else item for item in items]
        complaint = 'must list paths in quotes, or tables such as {{ path = "rules.md" }}'
    if not all(isinstance(item, dict) for item in items):
        raise _WrongValueError(complaint)
    return tuple(_converter.structure(items, list[member]))  # type: ignore[valid-type]


def _mapping(value: object, kind: Any) -> Any:
    member = get_args(kind)[1]
    return _converter.structure(_exactly(value, dict), dict[str, member])  # type: ignore[valid-type]


def _is_generic(origin: object) -> Callable[[Any], bool]:
    return lambda kind: get_origin(kind) is origin


def _table_hook(kind: Any) -> Callable[[Mapping[str, Any], Any], Any]:
    hidden: dict[str, Any] = {field.name: override(omit=True) for field in fields(kind) if field.metadata == NOT_A_KEY}
    return make_dict_structure_fn(kind, _converter, _cattrs_forbid_extra_keys=True, **hidden)


_converter = cattrs.Converter()
for _plain in (str, bool, int):
    _converter.register_structure_hook(_plain, _exactly)
_converter.register_structure_hook_func(lambda kind: kind is Filled, _filled)
_converter.register_structure_hook_func(_is_generic(tuple), _tables)
_converter.register_structure_hook_func(lambda kind: kind == Texts, _texts)
_converter.register_structure_hook_func(_is_generic(Mapping), _mapping)
_converter.register_structure_hook_factory(is_dataclass, _table_hook)
