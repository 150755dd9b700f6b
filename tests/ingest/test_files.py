import unicodedata
import zipfile

import pytest

from rulekb_ingest.files import limits
from rulekb_ingest.files.decoding import decode, encoding_of
from rulekb_ingest.files.opening import open_source
from rulekb_ingest.files.writing import write_file
from rulekb_ingest.model.errors import InputError
from rulekb_ingest.model.options import Options
from rulekb_ingest.pipeline import read_path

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
        (b"%PDF-1.7", "PDF is damaged"),
        (b"PK\x03\x04cut off", "damaged"),
        ({"word/document.xml": "x"}, "Word file is damaged"),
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
        read_path(path, "rules.txt", Options())


def test_a_fence_around_the_whole_file_is_taken_off(tmp_path):
    (tmp_path / "a").write_text("```json\n[]\n```\n")
    assert open_source(tmp_path / "a", "a").text == "\n[]\n"


PAGE = '<meta charset="{}"><h2>{}</h2>'


@pytest.mark.parametrize(
    ("declared", "saved_as", "name"),
    [
        ("windows-1251", "cp1251", "Стойкость"),
        ("Shift_JIS", "shift_jis", "不屈の意志"),
        ("windows-1251", "utf-8", "Стойкость"),
        ("gb2312", "gbk", "不屈镕"),
        ("iso-8859-9", "cp1254", "Dağ’ın"),
        ("utf-8", "cp1252", "Warden’s Résistance"),
        ("iso-8859-1", "cp1252", "Warden’s Résistance"),
        ("no-such-charset", "cp1252", "Warden’s Résistance"),
    ],
)
def test_a_declared_charset_counts_unless_the_bytes_belie_it(tmp_path, declared, saved_as, name):
    (tmp_path / "a").write_bytes(PAGE.format(declared, name).encode(saved_as))
    assert open_source(tmp_path / "a", "a").text == PAGE.format(declared, name)


def test_a_project_may_name_a_sources_encoding(here, run):
    (here / "a.txt").write_bytes("## Стойкость\n\nДержать строй.\n".encode("cp1251"))
    settings = '[[edition]]\nid = "e"\nsources = [{{ path = "a.txt", encoding = "{}" }}]'
    (here / "rulekb.toml").write_text(settings.format("windows-1251"))
    assert "Держать строй." in run("show", "Стойкость").stdout
    (here / "rulekb.toml").write_text(settings.format("windows-99"))
    assert 'unknown encoding "windows-99"' in run("check", code=2).stderr


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252"])
@pytest.mark.parametrize("text", [TEXT, "\n", ""])
def test_text_is_added_in_the_files_own_encoding(encoding, text):
    data = text.encode(encoding)
    assert decode(data + "Ætos is here".encode(encoding_of(data))) == f"{text}Ætos is here"


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Élan: go.\n", "cp1252"),
        ("★☆♠♣ → ≥\n", "utf-8"),
        ("★☆♠♣ → ≥\n", "utf-8-sig"),
        ("<p>Rune decoding: Greek runes café", "cp1252"),
    ],
)
def test_a_short_or_odd_text_is_not_misread(text, encoding):
    assert decode(text.encode(encoding)) == text


def test_a_file_is_replaced_whole_and_keeps_its_permissions(tmp_path):
    (tmp_path / "a").write_text("old")
    (tmp_path / "a").chmod(0o600)
    (tmp_path / "link").symlink_to("a")
    write_file(tmp_path / "link", b"new")
    assert ((tmp_path / "a").read_text(), (tmp_path / "a").stat().st_mode & 0o777) == ("new", 0o600)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a", "link"]


def test_a_stray_zero_byte_does_not_turn_text_into_utf_16(tmp_path):
    (tmp_path / "a.txt").write_bytes(b"Brace: It digs in, and it holds its ground against all comers.\0")
    with pytest.raises(InputError, match="binary"):
        open_source(tmp_path / "a.txt", "a.txt")
