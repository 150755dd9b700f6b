"""The one error that users are meant to see."""

from collections.abc import Iterable


class InputError(Exception):
    """Unusable input. The message names the file and the cause."""


def did_you_mean(typed: str, valid: Iterable[str]) -> str:
    """A sentence that offers the nearest valid spelling, or else the choices if they are few."""
    from difflib import get_close_matches

    choices = {choice.casefold(): choice for choice in valid}
    if near := get_close_matches(typed.casefold(), choices, n=1):
        return f' Did you mean "{choices[near[0]]}"?'
    return f" Choose from: {', '.join(choices.values())}." if 0 < len(choices) <= 15 else ""
