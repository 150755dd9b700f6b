"""What is known of one source from outside it, in place of what would be detected."""

import re
import sys
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

# A file has the first format that recognises it. Each is a module of `readers`.
FORMAT_NAMES = (
    "battlescribe",
    "json",
    "yaml",
    "html",
    "csv",
    "wikitext",
    "markdown",
    "numbered",
    "tagged",
    "page-dump",
    "paragraphs",
)


class Vault(NamedTuple):
    """A folder that keeps one rule in each note."""

    stock_headings: frozenset[str]  # that many of its notes have, in lower case
    has_few_chapters: bool = False


@dataclass(frozen=True)
class Options:
    format: str | None = None
    level: int | None = None  # the rules' heading level
    columns: Mapping[str, str] = field(default_factory=dict)
    encoding: str | None = None
    pages: tuple[range, ...] = ()  # of a PDF, counted from 1
    symbols: Mapping[str, str] = field(default_factory=dict)
    vault: Vault | None = None  # that the file is in
    amends: bool = False  # it holds errata and questions, and no rules


def page_ranges(written: str) -> tuple[range, ...] | None:
    """From "3, 10-40, 90-". None if it says something else."""
    parts = [re.fullmatch(r" *([1-9]\d{0,5}) *(?:([-–]) *([1-9]\d{0,5})?)? *", part) for part in written.split(",")]
    ranges = tuple(range(int(p[1]), int(p[3] or (sys.maxsize - 1 if p[2] else p[1])) + 1) for p in parts if p)
    return ranges if len(ranges) == len(parts) and all(ranges) else None
