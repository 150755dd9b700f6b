"""Zipped files."""

from io import BytesIO
from pathlib import Path

from rulekb_ingest.model.errors import InputError

from . import limits

_ARCHIVES = (
    ("word/", "a Word file. Save it as plain text or HTML, or get its text with `pandoc -t gfm`"),
    ("xl/", "an Excel file. Save it as CSV"),
    ("content.xml", "an OpenDocument file. Save it as plain text, HTML or CSV"),
)


def unzip(path: Path, data: bytes) -> bytes:
    """BattleScribe zips each file by itself. The sizes that an archive states are not trusted."""
    import zipfile
    import zlib

    try:
        archive = zipfile.ZipFile(BytesIO(data))
        members = [item for item in archive.infolist() if not item.is_dir() and "__MACOSX" not in item.filename]
        for start, what in _ARCHIVES:
            if any(item.filename.startswith(start) for item in members):
                raise InputError(f"{path}: this is {what}.")
        if len(members) != 1:
            raise InputError(f"{path}: this zip archive holds {len(members)} files, not one. Unpack it.")
        if members[0].compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise InputError(f"{path}: this zip archive is packed in an unusual way. Unpack it.")
        with archive.open(members[0]) as member:
            unpacked = member.read(limits.FILE_BYTES + 1)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OSError) as error:
        raise InputError(
            f"{path}: this zip archive is damaged or locked ({error}). If it is a Word file, save it as plain text."
        ) from None
    limits.check_size(path, len(unpacked), "unpacked size")
    return unpacked
