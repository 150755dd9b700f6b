"""What one note says of itself, in its front matter and its title."""

import pytest

from rulekb_ingest.model.options import Options, Vault
from rulekb_ingest.pipeline import read_path


@pytest.fixture
def note(tmp_path):
    def read(opening):
        path = tmp_path / "Note.md"
        path.write_text(f"{opening}\n\nIt holds its ground.\n", encoding="utf-8")
        (entry,) = read_path(path, path.name, Options(vault=Vault(frozenset()))).entries
        return entry

    return read


@pytest.mark.parametrize(
    ("written", "name"),
    [
        ("'Warden''s Oath'", "Warden's Oath"),
        (r'"The \"Last\" M\u00eal\xe9e"', 'The "Last" Mêlée'),
        (r'"Kite \ud83e\ude81"', "Kite \U0001fa81"),
        (r"'Up\Down'", r"Up\Down"),
        ("Null", "Null"),
        ("null", "Note"),
        (r'"\U99999999"', "Note"),
    ],
)
def test_a_title_is_read_as_yaml_spells_it(note, written, name):
    assert str(note(f"---\ntitle: {written}\n---").heading) == name


def test_a_key_without_a_value_says_nothing(note):
    entry = note("---\ntags: null\naliases: [~]\ncost: ~\nreach: 'null'\n---")
    assert (entry.tags, entry.aliases, [field.name for field in entry.fields]) == ((), (), ["reach"])


@pytest.mark.parametrize(
    ("written", "aliases"), [("Oath, Vow", ["Oath", "Vow"]), ('["Oath, Greater", Vow]', ["Oath, Greater", "Vow"])]
)
def test_an_alias_in_a_list_may_hold_a_comma(note, written, aliases):
    assert list(map(str, note(f"---\naliases: {written}\n---").aliases)) == aliases


@pytest.mark.parametrize(
    ("title", "name", "tags"),
    [("Parry [R](costs.md)", "Parry", ["R"]), ("The [[Owl]] Watch", "The Owl Watch", [])],
)
def test_a_short_link_in_a_title_is_an_icon_unless_it_is_a_word(note, title, name, tags):
    entry = note(f"# {title}")
    assert (str(entry.heading), list(map(str, entry.tags))) == (name, tags)
