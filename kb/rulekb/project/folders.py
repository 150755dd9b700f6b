"""The rule files in a folder that a person names as a whole."""

import re
from pathlib import Path
from typing import NamedTuple

from rulekb_ingest.model.errors import InputError

from .globs import matching_files

_ENDINGS = "md markdown txt html htm wiki mediawiki csv tsv json cat gst catz gstz pdf docx xlsx ods".split()
_ABOUT_THE_FOLDER = re.compile(r"readme|licen[cs]e|contributing|changelog|code_of_conduct", re.IGNORECASE)
_OF_OTHER_TOOLS = re.compile(r"_?templates?|node_modules", re.IGNORECASE)


class FolderFiles(NamedTuple):
    globs: list[str]  # from the folder
    files: list[Path]
    left_out: list[Path]


def files_in(folder: Path) -> FolderFiles:
    """Hidden files, templates and a repository's own papers hold no rules."""
    found = [Path(name) for name in matching_files(f"**/*.{{{','.join(_ENDINGS)}}}", folder)]
    wanted = [path for path in found if is_about_rules(path)]
    if not wanted:
        raise InputError(f"{folder}: this folder holds no file that ends in .{', .'.join(_ENDINGS)}.")
    globs = sorted({f"**/*{path.suffix.lower()}" for path in wanted})
    return FolderFiles(globs, [folder / path for path in wanted], [folder / p for p in found if not is_about_rules(p)])


def is_about_rules(path: Path) -> bool:
    return not _ABOUT_THE_FOLDER.fullmatch(path.stem) and not any(map(_OF_OTHER_TOOLS.fullmatch, path.parent.parts))


def files_named(path: Path) -> list[Path]:
    return files_in(path).files if path.is_dir() else [path]
