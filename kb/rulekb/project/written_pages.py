"""A project's own Markdown pages, read like rules so that the names in them are linked and checked."""

from dataclasses import dataclass
from pathlib import Path

from rulekb.language.names import slug
from rulekb_ingest.files.opening import open_source
from rulekb_ingest.model.blocks import Block
from rulekb_ingest.model.document import Heading, Part
from rulekb_ingest.model.entry import Entry, Section
from rulekb_ingest.model.errors import InputError
from rulekb_ingest.model.picture import Picture
from rulekb_ingest.outline.pictures import with_pictures
from rulekb_ingest.readers import FORMATS
from rulekb_ingest.text.request import Request

from .linked_pictures import LinkedPictures
from .opening import Project


@dataclass(frozen=True, eq=False)
class WrittenPage:
    id: str
    title: str
    edition: str
    entry: Entry


def read_pages(project: Project) -> list[WrittenPage]:
    pages: dict[str, WrittenPage] = {}
    editions = [edition.id for edition in project.editions]
    for table in project.settings.pages:
        pattern, edition = table.path, table.edition or editions[-1]
        if edition not in editions:
            continue  # an optional edition that was left out takes its pages with it
        names = project.own_files(pattern, project.folder)
        if not names and not project.is_past:
            raise InputError(f'{project.folder / pattern}: no file matches this entry of "pages".')
        for name in names:
            page = _read_page(project.folder / name, name, edition, project)
            if pages.setdefault(page.id, page).entry.place.file != name:
                raise InputError(
                    f"{project.folder / name}: another page already has the address {page.id}.html. Rename one."
                )
    return list(pages.values())


def _read_page(path: Path, name: str, edition: str, project: Project) -> WrittenPage:
    source = open_source(path, name)
    document = FORMATS["markdown"].read(Request(source, project.vocabulary, has_chrome=False))
    parts, pictures = document.parts, [piece for piece in document.dropped if isinstance(piece.holds, Picture)]
    title = parts[0].text if parts and isinstance(parts[0], Heading) else None
    body, sections = _body_and_sections(parts[bool(title) :])
    (entry,), _ = with_pictures(source, [Entry(source.place(0), title, body, sections)], pictures)
    entry = LinkedPictures([entry], path, project.bounds, project).put_into(entry)
    return WrittenPage(f"pages/{slug(path.stem)}", str(title or path.stem), edition, entry)


def _body_and_sections(parts: list[Part]) -> tuple[tuple[Block, ...], tuple[Section, ...]]:
    """A page keeps its author's heading levels, less the one that its title takes."""
    bodies: list[list[Block]] = [[]]
    headings = []
    for part in parts:
        if isinstance(part, Heading) and part.text:
            headings.append((part.text, max(part.level - 1, 1)))
            bodies.append([])
        elif isinstance(part, Block):
            bodies[-1].append(part)
    sections = (Section(text, tuple(body), depth) for (text, depth), body in zip(headings, bodies[1:], strict=True))
    return tuple(bodies[0]), tuple(sections)
