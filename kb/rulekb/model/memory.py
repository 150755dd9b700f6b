"""Keeps work from one build for the next, so that `serve` does again only what an edit touched."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar, cast

Result = TypeVar("Result")


class Memory:
    """One that is not `active` keeps nothing, and spares making the keys."""

    def __init__(self, active: bool = False) -> None:
        self._active = active
        self._earlier: dict[Hashable, Any] = {}
        self._current: dict[Hashable, Any] = {}

    def recall(self, key: Callable[[], Hashable], make: Callable[[], Result]) -> Result:
        """The key must name the work and hold all that the result depends on, and nobody may change the result.

        Passages and sentences are known by identity, so it must also tell apart two uses that may not share them.
        """
        if not self._active:
            return make()
        known_as = key()
        # Each result is kept in a tuple of one, so that an empty result counts as found.
        found = self._current.get(known_as) or self._earlier.get(known_as) or (make(),)
        self._current[known_as] = found
        return cast(Result, found[0])

    def forget_unused(self) -> None:
        """Called after a build."""
        self._earlier, self._current = self._current, {}


class Same:
    """A key for one very object, however its class compares."""

    def __init__(self, thing: object) -> None:
        self._thing = thing

    def __hash__(self) -> int:
        return id(self._thing)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Same) and other._thing is self._thing
