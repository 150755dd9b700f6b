import unicodedata
import zipfile

import pytest

from rulekb_ingest import limits
from rulekb_ingest.errors import InputError
from rulekb_ingest.files import open_source

TEXT = "Résistance\n\nThe warden’s ward – 4+.\n"


@pytest.mark.parametrize(
    "data",
    [
        *(
            TEXT.encode(encoding)
            for encoding in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
        ),
        TEXT.replace("\n", "\r\n").encode(),
        TEXT.replace("\n", "\r").encode(),
        TEXT.replace(" ", "\u00a0").replace("ward", "wa\u200brd").encode(),
        unicodedata.normalize("NFD", TEXT).encode(),
    ],
    ids=range(11),
)
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, data):
    (tmp_path / "a").write_bytes(data)
    assert open_source(tmp_path / "a", "a").text == TEXT


def zipped(path, members):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return path


def test_a_zipped_file_is_unpacked(tmp_path):
    assert open_source(zipped(tmp_path / "a.catz", {"a.cat": TEXT}), "a").text == TEXT


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b" \n", "empty"),
        (bytes(range(256)), "binary"),
        (b"%PDF-1.7", "PDF file.*pdftotext"),
        (b"PK\x03\x04cut off", "damaged"),
        ({"word/document.xml": "x"}, "Word file"),
        ({"a.cat": "x", "b.cat": "y"}, "2 files"),
        ({"a.cat": "x" * (limits.FILE_BYTES + 1)}, "unpacked size limit of 32 MB"),
        (b"x" * (limits.FILE_BYTES + 1), "file size limit of 32 MB"),
    ],
    ids=range(8),
)
def test_an_unusable_file_says_what_it_is(tmp_path, data, cause):
    path = tmp_path / "rules.txt"
    zipped(path, data) if isinstance(data, dict) else path.write_bytes(data)
    with pytest.raises(InputError, match=f"rules.txt: .*{cause}"):
        open_source(path, "rules.txt")


def test_a_fence_around_the_whole_file_is_taken_off(tmp_path):
    (tmp_path / "a").write_text("```json\n[]\n```\n")
    assert open_source(tmp_path / "a", "a").text == "\n[]\n"
