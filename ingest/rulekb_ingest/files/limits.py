"""Limits, set well above real use, so that a wrong or hostile file fails at once instead of filling the memory."""

from rulekb_ingest.model.errors import InputError

FILE_BYTES = 32_000_000  # the largest BattleScribe catalogues are about 10 MB; this holds when unpacked, too
NESTING = 100
RULES = 50_000
# Lines, rows, tags or values: whatever a reader must build an object for.
PIECES = 400_000


def check_size(name: object, size: int, what: str = "file size") -> None:
    if size > FILE_BYTES:
        raise InputError(f"{name}: it is over the {what} limit of {FILE_BYTES // 1_000_000} MB. Split it.")


def check_nesting(name: str, depth: int) -> None:
    if depth > NESTING:
        raise InputError(f"{name}: its markup is nested past the limit of {NESTING} levels.")


def check_pieces(name: str, count: int, what: str) -> None:
    if count > PIECES:
        raise InputError(f"{name}: it is over the limit of {PIECES:,} {what} in one file. Split it.")


def check_rules(name: str, count: int) -> None:
    if count > RULES:
        raise InputError(f"{name}: with this file, the project is over the limit of {RULES:,} rules.")
