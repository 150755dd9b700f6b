"""A revision: one state of an edition."""

from dataclasses import dataclass

CURRENT = "current"


@dataclass(frozen=True)
class Revision:
    id: str
    title: str
    date: str | None = None  # as 2025-10-31
