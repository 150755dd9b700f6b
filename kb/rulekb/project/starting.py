"""Starts a project: from loose files, or from a copy of a bundled game."""

import glob
import os
import re
from collections.abc import Callable, Iterable
from pathlib import Path

from rulekb.language.names import slug
from rulekb_ingest.files.writing import write_file
from rulekb_ingest.model.errors import InputError, did_you_mean

from .opening import GAMES, bundled_games
from .settings import SITE_FOLDERS
from .toml import toml_string

_HEAD = """\
# A rulekb project. `rulekb build` publishes it, and `rulekb check` finds its broken references.
title = {title}
# about = "One line for the home page."
# notice = "A credit or licence line for the foot of every page."
# cites = ["special rule", "ability"]  # the words with which this game cites a rule

# Editions go oldest first. If several files belong to one edition, list them all in its sources.
"""
_EDITION = """
[[edition]]
id = {id}  # part of every address, so choose it before you publish
# title = "First edition"
# complete = true  # the sources hold every rule, so a missing one counts as removed
sources = [
{sources}]
"""


def _refuse_to_overwrite(paths: list[Path]) -> None:
    for path in paths:
        if os.path.lexists(path):
            raise InputError(
                f"{path}: it already exists, and init overwrites nothing. Edit it, or choose a folder with -p."
            )


def start_project(folder: Path, files: Iterable[Path], summarise: Callable[[Path], str]) -> dict[Path, str]:
    """Writes rulekb.toml, and returns the line that `summarise` gave for each file."""
    _refuse_to_overwrite([folder / "rulekb.toml"])
    found = {file: summarise(file) for file in dict.fromkeys(files)}
    write_file(folder / "rulekb.toml", _settings_text(folder, found).encode(errors="surrogateescape"))
    return found


def _settings_text(folder: Path, found: dict[Path, str]) -> str:
    """Files in a sub-folder are one edition; any other file is its own."""
    editions: dict[Path, list[str]] = {}
    for file, summary in found.items():
        path = Path(os.path.relpath(file, folder))
        grouped = len({other.parent for other in found}) > 1 and path.parent.name not in ("", "..")
        line = f"    {toml_string(glob.escape(path.as_posix()) if '*' in path.name else path.as_posix())},"
        editions.setdefault(path.parent if grouped else path, []).append(f"{line}  # {summary}\n")
    ids: list[str] = []
    text = _HEAD.format(title=toml_string(re.sub("[-_]", " ", folder.resolve().name).title() or "Rules"))
    for place, lines in editions.items():
        id_ = base = slug(place.name if (folder / place).is_dir() else place.stem)[:40].strip("-")
        while id_ in ids or id_ in SITE_FOLDERS:
            id_ = f"{base}-{len(ids) + 1}" if id_ == base else f"{id_}b"
        ids.append(id_)
        text += _EDITION.format(id=toml_string(id_), sources="".join(lines))
    return text


def copy_game(game: str, folder: Path) -> list[Path]:
    if game not in bundled_games():
        raise InputError(f'There is no bundled game "{game}".{did_you_mean(game, bundled_games())}')
    files = {
        folder / path.relative_to(GAMES / game): path for path in sorted((GAMES / game).rglob("*")) if path.is_file()
    }
    _refuse_to_overwrite(list(files))
    for target, source in files.items():
        write_file(target, source.read_bytes())
    return list(files)
