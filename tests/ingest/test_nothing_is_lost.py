"""Properties that hold for every reader."""

import csv
import html
import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rulekb_ingest import read
from rulekb_ingest.errors import InputError
from rulekb_ingest.readers import FORMATS
from rulekb_ingest.source import Source
from support import assert_accounted_for, reading

PIECES = [
    *["\n", "\n\n", " ", "\t", "Glide", "Ember Ward (X)", "A model rolls 2D6.", "weapon core", "é不屈", "Log in"],
    *'D6Result 1Ash • - 1. # ## | |---| * ** _ ` ``` > \\ [ ] ( ) ![ , " &amp; &#x41;'.split(),
    *"; : :; :* = == {| |- |} || ! {{ }} [[ ]] '' ''' <code> </code> <br> <nowiki> </nowiki> <!-- -->".split(),
    *"<h2> </h2> <p> <ul> <li> <table> <tr> <td> </table> <dt> <dd> <b> <nav>".split(),
]
SOUP = st.lists(st.sampled_from(PIECES), min_size=1, max_size=40).map("".join)
FRAMES = {
    "csv": lambda soup: f"name,text\nGlide,{soup}",
    "json": lambda soup: json.dumps([{"name": "Glide", "text": soup, "tags": [soup]}]),
    "battlescribe": lambda soup: (
        f'<catalogue><rule name="Glide"><description>{html.escape(soup)}</description></rule></catalogue>'
    ),
}


@pytest.mark.parametrize("format", [None, *FORMATS])
@given(soup=SOUP)
def test_any_text_is_accounted_for_or_refused(format, soup):
    try:
        found = read(Source("rules.txt", FRAMES.get(format, str)(soup)), format)
    except InputError as error:
        assert "rules.txt" in str(error)
    else:
        assert_accounted_for(found)


def as_csv(rules):
    file = io.StringIO()
    csv.writer(file, lineterminator="\n").writerows([("Name", "Text"), *rules])
    return file.getvalue()


WRITERS = {
    "page-dump": lambda rules: "".join(f"{name}\n\n{text}\n\n" for name, text in rules),
    "paragraphs": lambda rules: "".join(f"{text}\n" for _, text in rules),
    "tagged": lambda rules: "".join(f"It is a rule.\n\n{text}\nmodel core\n\n" for _, text in rules),
    "markdown": lambda rules: "".join(f"## {name}\n\n{text}\n\n" for name, text in rules),
    "wikitext": lambda rules: "=RULES= " + " ".join(f";{name}: {text}" for name, text in rules),
    "html": lambda rules: "<html>" + "".join(f"<h2>{name}</h2><p>{html.escape(text)}" for name, text in rules),
    "csv": as_csv,
    "json": lambda rules: json.dumps([{"name": name, "text": text} for name, text in rules]),
    "battlescribe": lambda rules: (
        "<catalogue>"
        + "".join(f'<rule name="{name}"><description>{html.escape(text)}</description></rule>' for name, text in rules)
        + "</catalogue>"
    ),
}
NAMES = st.lists(
    st.sampled_from(["Brace", "Ember Ward (X)", "Hit and Run", "Glide", "Résistance"]), min_size=2, unique=True
)
WORDS = st.lists(
    st.sampled_from(["rolls", '6"', "D3+1", "-1", "4+", "(see", "it)", "may,", "x<y", "a&b", "50%", "it’s"]),
    min_size=2,
    max_size=15,
)


@pytest.mark.parametrize("format", FORMATS)
@given(names=NAMES, data=st.data())
def test_a_well_formed_file_gives_back_exactly_its_rules(format, names, data):
    rules = [(name, f"A model {' '.join(data.draw(WORDS))} now.") for name in names]
    found = reading(WRITERS[format](rules))
    assert found.format == format
    assert [str(entry.body[0].text) for entry in found.entries] == [text for _, text in rules]
    if format not in ("paragraphs", "tagged"):
        assert [str(entry.heading) for entry in found.entries] == names
