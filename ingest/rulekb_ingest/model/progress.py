"""How a long job says what it is doing."""

from collections.abc import Callable

Progress = Callable[[str], None]


def silent(step: str) -> None:
    """For a caller that shows no progress."""
