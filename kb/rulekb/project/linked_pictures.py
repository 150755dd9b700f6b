"""Opens the pictures that a source names. Only the project's own files are read, and nothing is fetched."""

import base64
import binascii
import hashlib
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from urllib.parse import unquote, unquote_to_bytes

from rulekb.cache import Job, key_of
from rulekb_ingest.files import limits
from rulekb_ingest.files.images import image_from
from rulekb_ingest.model.entry import Entry
from rulekb_ingest.model.picture import Image, Picture
from rulekb_ingest.syntax.pictures import fingerprint

from .bounds import Bounds
from .opening import Project

_ELSEWHERE = re.compile(r"[a-z][a-z\d+.-]*:|[/\\]", re.IGNORECASE)
_EMBEDDED = re.compile(r"data:image/[\w+]+(?:;charset=[\w-]+|;utf8)?(?P<base64>;base64)?,")
# A note names a picture without its folder.
_USUAL_FOLDERS = ("", "attachments", "Attachments", "_attachments", "assets", "images", "img", "media")


class LinkedPictures:
    def __init__(self, entries: Sequence[Entry], source: Path, bounds: Bounds, project: Project) -> None:
        self._project, self._bounds = project, bounds
        addresses = dict.fromkeys(own.address for entry in entries for own in entry.pictures if own.address)
        self._files = {address: self._file(address, source) for address in list(addresses)[: limits.PICTURES]}
        self._opened: dict[str, tuple[Image | None, str]] = {}

    def __bool__(self) -> bool:
        return bool(self._files)

    def state(self) -> tuple[object, ...]:
        """It changes when one of the files does."""
        return tuple(path and self._project.look_at(path, self._bounds) for path in self._files.values())

    def put_into(self, entry: Entry) -> Entry:
        return replace(entry, pictures=tuple(map(self._filled, entry.pictures))) if entry.pictures else entry

    def _filled(self, picture: Picture) -> Picture:
        if picture.address not in self._files:
            return picture
        if picture.address not in self._opened:
            data = self._data(picture.address)
            job = Job(key_of("picture", hashlib.sha256(data).digest()), partial(image_from, data))
            opened = (self._project.cache.recall(job), fingerprint(data, "file")) if data else (None, "")
            self._opened[picture.address] = opened
        image, of_its_file = self._opened[picture.address]
        is_missing = not self._files[picture.address] and not _ELSEWHERE.match(picture.address)
        return replace(picture, image=image, fingerprint=of_its_file, is_missing=is_missing)

    def _data(self, address: str) -> bytes:
        with suppress(OSError, binascii.Error, ValueError):
            if embedded := _EMBEDDED.match(address):
                data = unquote_to_bytes(address[embedded.end() :])
                return base64.b64decode(data) if embedded["base64"] else data
            if (path := self._files[address]) and path.stat().st_size <= limits.FILE_BYTES:
                return path.read_bytes()
        return b""

    def _file(self, address: str, source: Path) -> Path | None:
        name = unquote(re.split("[?#]", address)[0])
        if _ELSEWHERE.match(name) or not name:
            return None
        folders = [source.parent, *filter(self._bounds.holds, source.absolute().parents)]
        candidates = (folder / inner / name for folder in folders for inner in _USUAL_FOLDERS)
        with suppress(OSError, ValueError):
            return next((path for path in candidates if self._project.look_at(path, self._bounds) is not None), None)
        return None
