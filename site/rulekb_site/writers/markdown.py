"""Source text as Markdown that shows it as typed, on GitHub, in forums and under MkDocs."""

import re

_SPECIAL = re.compile(r"[\\`*_\[\]<>&|{}~$@#]|(?<=[a-z]):(?=//)|^(?:[-+=!]|\d+(?=[.)]))|[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_ENTITIES = {"<": "&lt;", ">": "&gt;", "&": "&amp;"}


def escaped(text: str) -> str:
    """Dialects disagree on what a backslash escapes beyond the first few, and all read entities."""

    def escape(match: re.Match[str]) -> str:
        found = match[0]
        if found in "\\`*_[]":
            return f"\\{found}"
        return _ENTITIES.get(found) or f"&#{ord(found[0])};{found[1:]}"

    return _SPECIAL.sub(escape, text.replace("\n", " "))


def wrapped(text: str, tag: str) -> str:
    """Tags rather than stars, which fail beside punctuation. Outer spaces stay outside."""
    core = text.strip()
    return text.replace(core, f"<{tag}>{core}</{tag}>", 1) if core else text
