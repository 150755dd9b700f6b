"""What tests in several folders share."""

import os
import re
import tomllib
from pathlib import Path

import pytest

from rulekb_ingest.model.blocks import plain_text
from rulekb_ingest.model.document import UNREAD
from rulekb_ingest.model.source import Source
from rulekb_ingest.pipeline import read_source

ROOT = Path(__file__).parent.parent
SHARED = ROOT.parent / "shared"


def need(present, what):
    if not present:
        (pytest.fail if os.environ.get("RULEKB_NO_SKIPS") else pytest.skip)(f"needs {what}")


def markdown(rules):
    return "".join(f"## {name}\n\n{text}\n\n" for name, text in rules.items())


def reading(text, **options):
    found = read_source(Source("rules.txt", text), **options)
    assert_accounted_for(found)
    return found


def texts(found):
    return {str(entry.heading): plain_text(entry.body) for entry in found.entries}


def dropped(found, reason):
    return [found.source.text[piece.start : piece.end] for piece in found.dropped if piece.reason == reason]


def assert_accounted_for(found):
    """Every word is in an entry, or the reader has said why not."""
    assert dropped(found, UNREAD) == []
    assert_owned_up_to(found)


def assert_owned_up_to(found):
    """For junk, of which a reader may say that it was not understood. Kept letters stand where they claim to."""
    text = found.source.text
    kept, explained = bytearray(len(text)), bytearray(len(text))
    for run in (run for entry in found.entries for passage in entry.all_passages() for run in passage.runs):
        kept[run.start : run.end] = b"\1" * (run.end - run.start)
        spelt = text[run.start : run.end]
        assert re.findall(r"\w", spelt) == re.findall(r"\w", run.text) or not spelt or spelt.startswith(("&", "\\")), (
            spelt,
            run.text,
        )
    for piece in found.dropped:
        assert piece.reason
        explained[piece.start : piece.end] = b"\1" * (piece.end - piece.start)
    lost = [character for i, character in enumerate(text) if not (kept[i] or explained[i] or character.isspace())]
    assert not lost


def assert_folds_names_as_the_cases_say(fold_all):
    cases = tomllib.loads((ROOT / "tests/name_cases.toml").read_text(encoding="utf-8"))
    for names in cases["same"]:
        assert len(set(fold_all(names))) == 1, names
    for names in cases["different"]:
        assert len(set(fold_all(names))) == len(names), names
