"""An edition's git repository, and its copy on this machine. Nothing else in rulekb uses the network."""

import re
from dataclasses import dataclass
from pathlib import Path

import platformdirs

from rulekb.language.names import digest, slug
from rulekb_ingest.files.writing import write_file, writing
from rulekb_ingest.model.errors import InputError
from rulekb_ingest.model.progress import Progress

from .git import GitError, git

_ADDRESS = re.compile(r"[\w+.-]+://|[^/\\]{2,}:")  # as git tells an address from a path
_SHORT_COMMIT = re.compile(r"[0-9a-f]{4,39}")
_FETCHED = "rulekb-fetched"  # made last, so that an interrupted fetch does not pass for a whole one
_SETTINGS = ("core.symlinks=false", "core.autocrlf=false", "advice.detachedHead=false")
_UNREACHABLE = re.compile(r"resolve host|unable to access|failed to connect|timed out|unreachable", re.IGNORECASE)


@dataclass(frozen=True)
class Repository:
    address: str
    ref: str | None

    @classmethod
    def named(cls, git: str, ref: str | None, project_folder: Path) -> "Repository":
        """A path starts at the project's folder."""
        return cls(git if _ADDRESS.match(git) else str((project_folder / git).resolve()), ref)

    @property
    def folder(self) -> Path:
        """In the user's cache, since a bundled game's own folder cannot be written."""
        name = slug(self.address.rstrip("/").rpartition("/")[2].removesuffix(".git"))[:40]
        return platformdirs.user_cache_path("rulekb") / f"{name}-{digest(f'{self.address} {self.ref}', 10)}"

    @property
    def is_fetched(self) -> bool:
        return (self.folder / ".git" / _FETCHED).exists()

    @property
    def date(self) -> str | None:
        """Of the commit that was fetched."""
        return (self.folder / ".git" / _FETCHED).read_text("utf-8") or None if self.is_fetched else None

    def fetch(self, progress: Progress) -> str:
        """Brings the copy up to date, and describes its commit. A failure leaves the last copy as it was."""
        with writing(self.folder):
            self.folder.mkdir(parents=True, exist_ok=True)
        self._git(["init", "--quiet"], progress)
        if self.ref and _SHORT_COMMIT.fullmatch(self.ref):
            # A server gives no commit by a shortened id, so it is looked for in the whole history.
            self._git(
                ["fetch", "--progress", "--tags", "--", self.address, "+refs/heads/*:refs/remotes/origin/*"], progress
            )
            wanted = self.ref
        else:
            self._git(["fetch", "--progress", "--depth=1", "--", self.address, self.ref or "HEAD"], progress)
            wanted = "FETCH_HEAD"
        commit = self._git(["rev-parse", "--verify", f"{wanted}^{{commit}}"], progress)
        mark = self.folder / ".git" / _FETCHED
        mark.unlink(missing_ok=True)
        self._git(["checkout", "--quiet", "--force", "--detach", commit], progress)
        write_file(mark, self._git(["log", "-1", "--format=%cs"], progress).encode())
        return self._git(["log", "-1", "--format=%h of %cs"], progress)

    def _git(self, arguments: list[str], progress: Progress) -> str:
        settings = (part for setting in _SETTINGS for part in ("-c", setting))
        try:
            return git(self.folder, *settings, *arguments, progress=progress)
        except GitError as error:
            raise InputError(f"{self.address}: {self._cause(str(error))}") from None

    def _cause(self, words: str) -> str:
        kept = " The last copy is still used." if self.is_fetched else ""
        if "couldn't find remote ref" in words or "single revision" in words:
            missing = f'branch, tag or commit "{self.ref}"' if self.ref else "default branch"
            return f"it has no {missing}.{kept}"
        if _UNREACHABLE.search(words):
            return f"it cannot be reached. Check the network, and try again. Git says: {words}.{kept}"
        return f"it cannot be fetched. Check the address, and that you may read it. Git says: {words}.{kept}"
