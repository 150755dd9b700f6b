"""One module or folder a format, each with a `recognises` and a `read`."""

from importlib import import_module
from typing import Protocol

from rulekb_ingest.files.packed import PackedFile
from rulekb_ingest.model.document import Document
from rulekb_ingest.model.options import FORMAT_NAMES
from rulekb_ingest.model.source import Source
from rulekb_ingest.syntax.signs import refuse_unknown_format
from rulekb_ingest.text.request import Request


class Reader(Protocol):
    def recognises(self, request: Request) -> bool: ...

    def read(self, request: Request) -> Document: ...


class PackedReader(Protocol):
    """Of a format that is no plain text. Its source is the text that it extracts."""

    def recognises(self, file: PackedFile) -> bool: ...

    def read(self, file: PackedFile) -> tuple[Source, Document]: ...


_PACKED_FORMATS = ("pdf", "word", "workbook")
FORMATS: dict[str, Reader] = {name: import_module(f".{name.replace('-', '_')}", __name__) for name in FORMAT_NAMES}
# These mark no heading, so their readers guess what names a rule.
PLAIN_FORMATS = ("numbered", "tagged", "page-dump", "paragraphs")


def detect_format(request: Request) -> str:
    refuse_unknown_format(request.source)
    return next(name for name, reader in FORMATS.items() if reader.recognises(request))


def packed_reader(file: PackedFile) -> tuple[str, PackedReader] | None:
    """With its format's name. These readers are slow to import, and most projects need none."""
    for name in _PACKED_FORMATS if file.is_pdf or file.members else ():
        if (reader := import_module(f".{name}", __name__)).recognises(file):
            return name, reader
    return None
