"""A project's own Markdown pages, read like rules so that the names in them are linked and checked."""

from dataclasses import dataclass
from pathlib import Path

from rulekb_ingest.document import Heading
from rulekb_ingest.entry import Entry
from rulekb_ingest.errors import InputError
from rulekb_ingest.files import open_source
from rulekb_ingest.readers import markdown
from rulekb_ingest.segment import body_and_sections

from .names import slug
from .project import Project
from .sources import matching_files


@dataclass(frozen=True, eq=False)
class WrittenPage:
    id: str
    title: str
    edition: str
    entry: Entry


def read_pages(project: Project) -> list[WrittenPage]:
    pages: dict[str, WrittenPage] = {}
    for pattern, edition in project.pages:
        names = matching_files(pattern, project.folder)
        if not names:
            raise InputError(f'{project.folder / pattern}: no file matches this entry of "pages".')
        for name in names:
            page = _read_page(project.folder / name, name, edition)
            if pages.setdefault(page.id, page).entry.place.file != name:
                raise InputError(
                    f"{project.folder / name}: another page already has the address {page.id}.html. Rename one."
                )
    return list(pages.values())


def _read_page(path: Path, name: str, edition: str) -> WrittenPage:
    source = open_source(path, name)
    parts = markdown.read(source, 0, len(source.text)).parts
    title = parts[0].text if parts and isinstance(parts[0], Heading) else None
    body, sections = body_and_sections(parts[bool(title) :], lambda level: max(level - 1, 1))
    entry = Entry(source.place(0), title, tuple(body), tuple(sections))
    return WrittenPage(f"pages/{slug(path.stem)}", str(title or path.stem), edition, entry)
