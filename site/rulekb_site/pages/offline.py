"""The files that make a hosted site installable and keep it on the device."""

import hashlib
import json

from .templating import ASSETS

# Past either, the reader is asked before every page is saved.
_LARGE_BYTES = 25_000_000
_LARGE_FILES = 2500


class OfflineList:
    """Sees every file go by, so that any change gives the service worker a new version."""

    def __init__(self) -> None:
        self._sizes: dict[str, int] = {}
        self._hash = hashlib.sha256()

    def add(self, path: str, content: bytes) -> None:
        self._sizes[path] = len(content)
        self._hash.update(path.encode() + content)

    def service_worker(self) -> str:
        total = sum(self._sizes.values())
        large = total > _LARGE_BYTES or len(self._sizes) > _LARGE_FILES
        # A large site starts with its top pages, its scripts and its names; the rest is kept as it is read.
        first = [p for p in self._sizes if not large or _is_shell(p)]
        build = {
            "version": self._hash.hexdigest()[:16],
            "megabytes": round(total / 1e6),
            "first": first,
            "rest": sorted(self._sizes.keys() - first),
        }
        script = (ASSETS / "service-worker.js").read_text("utf-8")
        return f"const BUILD = {json.dumps(build, separators=(',', ':'))};\n{script}"


def _is_shell(path: str) -> bool:
    if path.startswith("assets/"):
        return not path.startswith(("assets/data/text-", "assets/data/changes-"))
    return path in ("index.html", "handout.html", "manifest.webmanifest")


def manifest(title: str) -> str:
    icons = [
        {"src": f"assets/icon-{size}.png", "sizes": f"{size}x{size}", "type": "image/png", "purpose": purpose}
        for size, purpose in ((192, "any"), (512, "any"), (512, "maskable"))
    ]
    colours = {"background_color": "#faf8f4", "theme_color": "#1f2430"}
    app = {"name": title, "short_name": title, "start_url": "index.html", "scope": "./", "display": "standalone"}
    return json.dumps({**app, **colours, "icons": icons}, indent=1)
