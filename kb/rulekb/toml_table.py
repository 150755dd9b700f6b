"""Reads the TOML that people write, with errors that name the file, the key and the nearest valid spelling."""

import tomllib
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NoReturn, TypeVar

from rulekb_ingest.errors import InputError, did_you_mean

T = TypeVar("T")
_KINDS = {str: "text in quotes", bool: "true or false", int: "a whole number", dict: "a table", list: "a list"}


class TomlTable:
    def __init__(self, values: dict[str, Any], where: str) -> None:
        self.values, self.where = values, where

    @classmethod
    def parse(cls, text: str, path: Path) -> "TomlTable":
        try:
            return cls(tomllib.loads(text), str(path))
        except (tomllib.TOMLDecodeError, RecursionError) as error:
            curly = " Use straight quotes around text." if any(f"= {quote}" in text for quote in "“‘") else ""
            raise InputError(f"{path}: this is not valid TOML: {error}.{curly}") from None

    def fail(self, cause: str) -> NoReturn:
        raise InputError(f"{self.where}: {cause}")

    def allow(self, *keys: str) -> "TomlTable":
        for key in self.values:
            if key not in keys:
                self.fail(f'unknown key "{key}".{did_you_mean(key, keys)}')
        return self

    def get(self, key: str, kind: type[T]) -> T | None:
        value = self.values.get(key)
        if value is not None and type(value) is not kind:
            self.fail(f'"{key}" must be {_KINDS[kind]}.')
        return value

    def text(self, key: str) -> str:
        value = self.get(key, str)
        if not value or not value.strip():
            self.fail(f'"{key}" is {"missing" if value is None else "empty"}.')
        return value

    def choice(self, key: str, choices: Iterable[str]) -> str | None:
        value, valid = self.get(key, str), list(choices)
        if value is not None and value not in valid:
            self.fail(f'unknown {key} "{value}".{did_you_mean(value, valid)}')
        return value

    def items(self, key: str) -> list[Any]:
        """A list. One value stands for a list of one."""
        value = self.values.get(key, [])
        return value if isinstance(value, list) else [value]

    def texts(self, key: str) -> tuple[str, ...]:
        if not all(isinstance(item, str) and item.strip() for item in self.items(key)):
            self.fail(f'"{key}" must be a list of texts in quotes.')
        return tuple(self.items(key))

    def tables(self, key: str) -> list["TomlTable"]:
        if not all(isinstance(item, dict) for item in self.items(key)):
            self.fail(f'"{key}" must be written as a table that starts with [[{key}]].')
        return [TomlTable(item, f"{self.where}: [[{key}]] no. {n}") for n, item in enumerate(self.items(key), 1)]
