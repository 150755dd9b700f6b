"""Lineage: which rules of two editions correspond, and on what evidence."""

from dataclasses import dataclass
from typing import Literal

Basis = Literal["name", "alias", "formerly", "text", "chain", "curated", "id", "place", "models"]


@dataclass(frozen=True)
class Lineage:
    """Two rules of different editions that correspond. `old` is in the edition listed first."""

    old: str
    new: str
    basis: Basis
    note: str | None = None
    false_friend: bool = False
    debatable: bool = False
    same_play: bool = False  # the corrections say that nothing changes at the table
