import zipfile

import docx
import pytest

from rulekb_ingest.files import limits
from rulekb_ingest.model.blocks import plain_text
from rulekb_ingest.model.document import DELETED
from rulekb_ingest.model.errors import InputError
from rulekb_ingest.model.options import Options
from rulekb_ingest.pipeline import read_path
from support import assert_accounted_for, dropped, texts
from typesetting import example_rules

SPACE = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
STYLES = '<w:style w:styleId="Titre1"><w:name w:val="heading 1"/></w:style>'


def read(path):
    found = read_path(path, path.name, Options())
    assert_accounted_for(found)
    return found


def run(words, properties=""):
    return f"<w:r><w:rPr>{properties}</w:rPr><w:t>{words}</w:t></w:r>"


def paragraph(content, properties=""):
    return f"<w:p><w:pPr>{properties}</w:pPr>{content if content.startswith('<') else run(content)}</w:p>"


def heading(words, more=""):
    return paragraph(words, f'<w:pStyle w:val="Titre1"/>{more}')


@pytest.fixture
def word(tmp_path):
    def write(*body, **parts):
        with zipfile.ZipFile(tmp_path / "a.docx", "w", zipfile.ZIP_DEFLATED) as archive:
            for name, xml in {"document": f"<w:body>{''.join(body)}</w:body>", "styles": STYLES, **parts}.items():
                archive.writestr(f"word/{name}.xml", f"<w:{name} {SPACE}>{xml}</w:{name}>")
        return read(tmp_path / "a.docx")

    return write


@pytest.mark.parametrize("is_styled", [True, False], ids=["heading styles", "bold lines"])
def test_every_rule_comes_out_whole(tmp_path, is_styled):
    document = docx.Document()
    for name, text in example_rules().items():
        if is_styled:
            document.add_heading(name, 2)
        else:
            document.add_paragraph().add_run(name).bold = True
        for words in text.split("\n\n"):
            document.add_paragraph(words)
    document.save(tmp_path / "a.docx")
    assert texts(read(tmp_path / "a.docx")) == example_rules()


def test_rules_stand_at_different_depths_in_different_chapters(tmp_path):
    document = docx.Document()
    spells, beasts = [f"Spell {letter * 2}" for letter in "ABCDEFGHI"], ["Ant", "Bat", "Cat"]
    outline = [(1, "Magic"), (2, "Casting"), (2, "Known Spells"), *((4, name) for name in spells), (1, "Beasts")]
    for level, name in [*outline, *(pair for beast in beasts for pair in ((2, beast), (3, "Actions")))]:
        document.add_heading(name, level)
        document.add_paragraph(f"This tells of {name}.")
    document.save(tmp_path / "a.docx")
    entries = {str(entry.heading): entry for entry in read(tmp_path / "a.docx").entries}
    assert list(entries) == ["Magic", "Casting", "Known Spells", *spells, "Beasts", *beasts]
    assert [str(section.heading) for section in entries["Bat"].sections] == ["Actions"]


def test_tracked_changes_hidden_and_struck_text_and_footnotes(word):
    changed = run("Gain ") + "<w:del><w:r><w:delText>1</w:delText></w:r></w:del>" + f"<w:ins>{run('2')}</w:ins>"
    more = run(" Armour.") + '<w:r><w:footnoteReference w:id="4"/></w:r>' + run(" Draft.", "<w:vanish/>")
    note = f'<w:footnote w:id="4">{paragraph(" Not on vehicles.")}</w:footnote>'
    found = word(heading("Brace"), paragraph(changed + more + run(" Run.", "<w:strike/>")), footnotes=note)
    assert texts(found) == {"Brace": "Gain 2 Armour. (Not on vehicles.)~~ Run.~~"}
    assert dropped(found, DELETED) == ["1"]


def numbered(level):
    return f'<w:numPr><w:ilvl w:val="{level}"/><w:numId w:val="1"/></w:numPr>'


def scheme(*levels):
    inner = "".join(
        f'<w:lvl w:ilvl="{index}"><w:start w:val="1"/><w:numFmt w:val="{kind}"/><w:lvlText w:val="{pattern}"/></w:lvl>'
        for index, (kind, pattern) in enumerate(levels)
    )
    return (
        f'<w:abstractNum w:abstractNumId="7">{inner}</w:abstractNum>'
        + '<w:num w:numId="1"><w:abstractNumId w:val="7"/></w:num>'
    )


def test_automatic_numbering_makes_a_numbered_book(word):
    clauses = [
        paragraph(words, numbered(level)) for level, words in ((1, "It walks."), (1, "It runs."), (2, "It tires."))
    ]
    found = word(
        *(
            heading("Moving", numbered(0)),
            *clauses,
            heading("Shooting", numbered(0)),
            paragraph("It hits.", numbered(1)),
        ),
        numbering=scheme(("decimal", "%1."), ("decimal", "%1.%2"), ("lowerLetter", "(%3)")),
    )
    assert [(str(entry.heading), [clause.number for clause in entry.clauses]) for entry in found.entries] == [
        ("Moving", ["1.1", "1.2", "1.2a"]),
        ("Shooting", ["2.1"]),
    ]


def test_a_lettered_list_keeps_its_letters(word):
    items = (paragraph(words, numbered(0)) for words in ("Heal.", "Move."))
    found = word(heading("Rally"), *items, numbering=scheme(("lowerLetter", "%1)")))
    assert texts(found) == {"Rally": "a. Heal.\nb. Move."}


def test_merged_cells_stand_under_their_own_headings(tmp_path):
    document = docx.Document()
    document.add_heading("Guns", 1)
    table = document.add_table(3, 3)
    table.cell(1, 2).merge(table.cell(2, 2))
    table.cell(2, 0).merge(table.cell(2, 1))
    for row, column, words in (
        (0, 0, "Gun"),
        (0, 1, "Shots"),
        (0, 2, "Note"),
        (1, 0, "Bow"),
        (1, 1, "2"),
        (1, 2, "Slow"),
    ):
        table.cell(row, column).text = words
    table.cell(2, 0).text = "Net"
    document.save(tmp_path / "a.docx")
    assert plain_text(read(tmp_path / "a.docx").entries[0].body) == "Gun\tShots\tNote\nBow\t2\tSlow\nNet\t\tSlow"


def test_an_internal_link_leads_to_the_heading_of_its_bookmark(word):
    link = f'<w:hyperlink w:anchor="_Ref1">{run("digs in")}</w:hyperlink>'
    found = word(
        heading("Anchor"),
        paragraph(link),
        heading('<w:bookmarkStart w:name="_Ref1"/>' + run("Brace")),
        paragraph("Hm."),
    )
    assert found.entries[0].body[0].text.runs[0].target == "#Brace"


def test_the_limits(word, monkeypatch):
    with pytest.raises(InputError, match=r"a\.docx: .*nested past"):
        word("<w:sdt>" * 150 + paragraph("Deep.") + "</w:sdt>" * 150)
    monkeypatch.setattr(limits, "XML_BYTES", 1000)
    with pytest.raises(InputError, match=r"a\.docx: .*unpacked size"):
        word(paragraph("Long. " * 500))


def test_a_formula_keeps_its_marks_and_a_deleted_paragraph_end_joins_two(word):
    half = f"<w:f><w:num>{run('S+1')}</w:num><w:den>{run('2')}</w:den></w:f>"
    found = word(heading("Wade"), paragraph("It moves ", "<w:rPr><w:del/></w:rPr>"), paragraph(half + run(" paces.")))
    assert texts(found) == {"Wade": "It moves (S+1)/2 paces."}


def test_a_booklet_that_is_laid_out_in_one_row_of_a_table(tmp_path):
    document = docx.Document()
    for cell, name in zip(document.add_table(1, 2).rows[0].cells, ("Brace", "Dash"), strict=True):
        cell.add_paragraph(name, "Heading 1")
        cell.add_paragraph("It holds.")
    document.save(tmp_path / "a.docx")
    assert texts(read(tmp_path / "a.docx")) == {"Brace": "It holds.", "Dash": "It holds."}


def test_a_paragraph_with_a_headings_style_is_still_text(tmp_path):
    sentence = "Place a square that is ten inches wide in the middle of the board."
    document = docx.Document()
    for words, style in (("Raid", "Heading 1"), (sentence, "Heading 1"), ("Siege", "Heading 1"), ("It lasts.", None)):
        document.add_paragraph(words, style)
    document.save(tmp_path / "a.docx")
    assert texts(read(tmp_path / "a.docx")) == {"Raid": sentence, "Siege": "It lasts."}


def test_a_text_box_goes_with_a_deleted_run_and_outlives_a_deleted_paragraph_end(word):
    def box(words):
        return f"<w:r><w:pict><w:txbxContent>{paragraph(words)}</w:txbxContent></w:pict></w:r>"

    found = word(
        heading("Glide"),
        paragraph(f"{run('It falls ')}{box('Mind the wind.')}", "<w:rPr><w:del/></w:rPr>"),
        paragraph(f"{run('slowly.')}<w:del>{box('It never lands.')}</w:del>"),
    )
    assert texts(found) == {"Glide": "It falls slowly.\n\nMind the wind."}
    assert dropped(found, DELETED) == ["It never lands."]


def test_automatic_numbers_in_a_table_are_kept(word):
    def row(*cells):
        return f"<w:tr>{''.join(f'<w:tc>{cell}</w:tc>' for cell in cells)}</w:tr>"

    table = row(paragraph("", numbered(0)), paragraph("Calm")) + row(
        paragraph("", numbered(0)), paragraph("Rig", numbered(1)) + paragraph("Leap", numbered(1))
    )
    found = word(
        heading("Glide"),
        paragraph("Roll for the wind."),
        f"<w:tbl>{table}</w:tbl>",
        numbering=scheme(("decimal", "%1"), ("lowerLetter", "%2.")),
    )
    assert texts(found) == {"Glide": "Roll for the wind.\n\n1\tCalm\n2\ta. Rig b. Leap"}


def test_the_built_in_style_of_a_deeper_list_nests_its_items(tmp_path):
    document = docx.Document()
    document.add_heading("Charge", 1)
    for words, style in (("Move.", "List Bullet"), ("Not far.", "List Bullet 2"), ("Strike.", "List Bullet")):
        document.add_paragraph(words, style)
    document.save(tmp_path / "a.docx")
    assert len(read(tmp_path / "a.docx").entries[0].body[0].items) == 2
