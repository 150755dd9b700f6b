"""Finishes a site's files in batches, which workers can share: each file is checked for dead links, and packed."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeVar

from rulekb_ingest.files.cores import results_of
from rulekb_ingest.model.errors import InputError

from .link_check import LinkCheck
from .offline import OfflinePacks, ends_a_pack, service_worker

Item = TypeVar("Item")

_DEAD_LINKS_SHOWN = 20  # one fault may break thousands


@dataclass(frozen=True)
class Fragments:
    """A script that holds parts of pages."""

    script: str
    html: str  # all of them, with links that start from the script's folder


File = tuple[str, str | bytes | tuple[str, ...] | Fragments]  # a page is in pieces


class _Finished(NamedTuple):
    files: Iterable[tuple[str, bytes]]
    # These two fill as the files are taken.
    links: LinkCheck
    packs: list[dict[str, Any]]


def batched(items: Iterable[Item], path_of: Callable[[Item], str]) -> Iterator[list[Item]]:
    """Each ends where a pack does."""
    batch: list[Item] = []
    for item in items:
        batch.append(item)
        if ends_a_pack(path_of(item)):
            yield batch
            batch = []
    yield batch


def finished(batches: Sequence[Iterable[File]], share: bool, with_packs: bool) -> Iterator[tuple[str, bytes]]:
    def one_at_a_time(batch: Iterable[File]) -> _Finished:
        links, packs = LinkCheck(), OfflinePacks()
        return _Finished(_files(batch, links, packs if with_packs else None), links, packs.listed)

    def all_at_once(batch: Iterable[File]) -> _Finished:
        own = one_at_a_time(batch)
        return own._replace(files=list(own.files))

    links, packs = LinkCheck(), []
    with closing(results_of(one_at_a_time, batches, share, all_at_once)) as results:
        for result in results:
            yield from result.files
            links.take_in(result.links)
            packs += result.packs
    if dead := links.dead_links():
        lead = "The site was not published, because these links lead nowhere:"
        raise InputError("\n  ".join([lead, *dead[:_DEAD_LINKS_SHOWN]]))
    if with_packs:
        yield "service-worker.js", service_worker(packs).encode()


def _files(batch: Iterable[File], links: LinkCheck, packs: OfflinePacks | None) -> Iterator[tuple[str, bytes]]:
    for path, content in batch:
        if isinstance(content, Fragments):
            parts = [content.script.encode()]
            links.add(path, [content.html])
        else:
            pieces = content if isinstance(content, tuple) else (content,)
            parts = [piece if isinstance(piece, bytes) else piece.encode() for piece in pieces]
            links.add(path, map(_as_text, pieces) if path.endswith(".html") else ())
        yield path, b"".join(parts)
        yield from packs.add(path, parts) if packs else ()
    yield from packs.finish() if packs else ()


def _as_text(piece: str | bytes) -> str:
    return piece if isinstance(piece, str) else piece.decode(errors="replace")
