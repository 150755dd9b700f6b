"""The files that make a hosted site installable and keep it on the device.

A device saves the site as a few compressed packs, each checked against its hash. So thousands of pages are a small
download, and nothing else that a host may answer, such as a login page, is ever kept.

A pack is a line of JSON and then bytes. The JSON gives each file's type, and the stretches of bytes that make it up.
Where a pack ends depends on the files' addresses alone, so an edit leaves the packs of all other files as they were.
"""

import base64
import hashlib
import json
import mimetypes
import re
import zlib
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from .assets import ASSETS, COMPRESSION, VERSION_LENGTH

# On average. A device unpacks a pack to show a page.
_FILES_OF_A_PACK = 64
_BYTES_OF_A_LONE_FILE = 60_000
# Past this, the reader is asked before everything is saved.
_LARGE_BYTES = 2_000_000
# Hosts read these and do not serve them, and they may hold passwords: _headers, .htaccess, CNAME.
_FOR_THE_HOST = re.compile(r"(?:^|/)[._]|(?:^|/)[^./]+$")
_TYPES = mimetypes.MimeTypes().types_map[True] | {".js": "text/javascript", ".webp": "image/webp"}


class _Pack:
    """What several files share, such as the frame of a page, is in it once."""

    def __init__(self) -> None:
        self.size = 0
        self.files: dict[str, list[Any]] = {}
        self._starts: dict[bytes, int] = {}

    def add(self, path: str, parts: Sequence[bytes]) -> None:
        for part in parts:
            if part not in self._starts:
                self._starts[part] = self.size
                self.size += len(part)
        self.files[path] = [media_type(path), *((self._starts[part], len(part)) for part in parts)]

    def compressed(self) -> bytes:
        header = json.dumps(self.files, separators=(",", ":")).encode()
        return zlib.compress(b"".join([header, b"\n", *self._starts]), COMPRESSION)


def ends_a_pack(path: str) -> bool:
    return zlib.crc32(path.encode(errors="replace")) % _FILES_OF_A_PACK == 0


class OfflinePacks:
    """Sees a batch of files go by. The shell is what any page needs, and is always saved."""

    def __init__(self) -> None:
        self._shell, self._filling = _Pack(), _Pack()
        self.listed: list[dict[str, Any]] = []

    def add(self, path: str, parts: Sequence[bytes]) -> Iterator[tuple[str, bytes]]:
        """Yields a pack when one is full."""
        if _FOR_THE_HOST.search(path):
            return
        is_lone = sum(map(len, parts)) > _BYTES_OF_A_LONE_FILE
        pack = self._shell if _is_shell(path) else _Pack() if is_lone else self._filling
        pack.add(path, parts)
        if pack not in (self._shell, self._filling):
            yield self._close(pack)
        if ends_a_pack(path) and self._filling.files:
            yield self._close(self._filling)
            self._filling = _Pack()

    def finish(self) -> Iterator[tuple[str, bytes]]:
        yield from (self._close(pack) for pack in (self._filling, self._shell) if pack.files)

    def _close(self, pack: _Pack) -> tuple[str, bytes]:
        content = pack.compressed()
        digest = hashlib.sha256(content)
        # Not ".gz", which some hosts unpack on the way.
        path = f"assets/packs/{digest.hexdigest()[:16]}.bin"
        self.listed.append(
            {
                "path": path,
                "hash": base64.b64encode(digest.digest()).decode(),
                "bytes": len(content),
                "isShell": pack is self._shell,
                "files": list(pack.files),
            }
        )
        return path, content


def service_worker(packs: Iterable[dict[str, Any]]) -> str:
    listed = list(packs)
    build = hashlib.sha256("".join(pack["hash"] for pack in listed).encode()).hexdigest()[:VERSION_LENGTH]
    is_large = sum(pack["bytes"] for pack in listed) > _LARGE_BYTES
    site = json.dumps({"build": build, "isLarge": is_large, "packs": listed}, separators=(",", ":"))
    return f"const SITE = {site};\n{(ASSETS / 'worker/service-worker.js').read_text('utf-8')}"


def media_type(path: str) -> str:
    """Python's own table, not the machine's, so that every machine builds the same site."""
    return _TYPES.get(f".{path.rpartition('.')[2].lower()}", "application/octet-stream")


def _is_shell(path: str) -> bool:
    if path.startswith("assets/"):
        return path == "assets/data/names.js" or not path.startswith(("assets/data/", "assets/pictures/"))
    return path in ("index.html", "handout.html", "404.html", "manifest.webmanifest")


def manifest(title: str) -> str:
    icons = [
        {"src": f"assets/icon-{size}.png", "sizes": f"{size}x{size}", "type": "image/png", "purpose": purpose}
        for size, purpose in ((192, "any"), (512, "any"), (512, "maskable"))
    ]
    colours = {"background_color": "#faf8f4", "theme_color": "#1f2430"}
    app = {"name": title, "short_name": title, "start_url": "index.html", "scope": "./", "display": "standalone"}
    return json.dumps({**app, **colours, "icons": icons}, indent=1)
