"""No figure is made by flattening, and nothing lands under the wrong rule."""

import zipfile

import openpyxl
import pytest
from reportlab.lib.pagesizes import A4
from reportlab.pdfgen.canvas import Canvas

from rulekb_ingest.model.blocks import plain_text
from rulekb_ingest.model.errors import InputError
from rulekb_ingest.model.options import Options
from rulekb_ingest.pipeline import read_path
from support import assert_accounted_for

SPACES = 'xmlns:w="w" xmlns:m="m"'


def rules_in(path):
    found = read_path(path, path.name, Options())
    assert_accounted_for(found)
    return {str(entry.heading): entry.whole_text() for entry in found.entries}


@pytest.mark.parametrize(
    ("value", "format", "shown"),
    [(0.25, "0%", "25%"), (4, '0"+"', "4+"), (3, 'General"+"', "3+"), (2, "+0;-0", "+2"), (1.5, "# ?/?", "1 1/2")],
)
def test_a_cell_gives_what_it_shows(tmp_path, value, format, shown):
    book = openpyxl.Workbook()
    book.active.append(["Name", "Text", "Save"])
    book.active.append(["Brace", "It holds.", value])
    book.active["C2"].number_format = format
    book.save(tmp_path / "a.xlsx")
    assert rules_in(tmp_path / "a.xlsx")["Brace"].endswith(f"\n{shown}")


@pytest.mark.parametrize(
    ("formula", "typed"),
    [
        ("<mn>2</mn><mfrac><mn>3</mn><mn>4</mn></mfrac>", "2 3/4"),
        ("<mfrac><mrow><mi>S</mi><mo>+</mo><mn>1</mn></mrow><mn>2</mn></mfrac>", "(S+1)/2"),
        ("<semantics><msup><mn>2</mn><mn>3</mn></msup><annotation>2^{3}</annotation></semantics>", "2^3"),
    ],
)
def test_a_formula_keeps_its_value(tmp_path, formula, typed):
    (tmp_path / "a.html").write_text(f"<html><h2>Leap</h2><p>It leaps <math>{formula}</math> paces.</p>")
    assert rules_in(tmp_path / "a.html") == {"Leap": f"It leaps {typed} paces."}


def word(tmp_path, *paragraphs, numbering="", styles=""):
    styles += '<w:style w:styleId="H"><w:name w:val="heading 1"/></w:style>'
    body = "".join(f"<w:p>{own}</w:p>" for own in ('<w:pPr><w:pStyle w:val="H"/></w:pPr>' + run("Leap"), *paragraphs))
    related = "".join(f'<R Id="{own}" Type="x/{own}" Target="{own}9.xml"/>' for own in ("styles", "numbering"))
    parts = {
        "[Content_Types].xml": '<T a="wordprocessingml.document.main+xml"/>',
        "_rels/.rels": '<Rs><R Type="x/officeDocument" Target="/text/main.xml"/></Rs>',
        "text/_rels/main.xml.rels": f"<Rs>{related}</Rs>",
        "text/main.xml": f"<w:document {SPACES}><w:body>{body}</w:body></w:document>",
        "text/styles9.xml": f"<w:styles {SPACES}>{styles}</w:styles>",
        "text/numbering9.xml": f"<w:numbering {SPACES}>{numbering}</w:numbering>",
    }
    with zipfile.ZipFile(tmp_path / "a.docx", "w") as archive:
        for name, xml in parts.items():
            archive.writestr(name, xml)
    return rules_in(tmp_path / "a.docx")["Leap"]


def run(words, look=""):
    return f"<w:r><w:rPr>{look}</w:rPr><w:t>{words}</w:t></w:r>"


@pytest.mark.parametrize(
    ("content", "shown"),
    [
        (run("£", '<w:rFonts w:ascii="Symbol"/>') + run("3"), "≤3"),
        ('<w:r><w:sym w:font="Symbol" w:char="F0B8"/></w:r>', "÷"),
        ('<w:r><w:fldChar w:fldCharType="begin"><w:ffData><w:checkBox/></w:ffData></w:fldChar></w:r>', "☐"),
        (run("a", '<w:rFonts w:ascii="Wingdings"/>'), "[symbol F061]"),
        (run("2") + f"<m:f><m:num>{run('3')}</m:num><m:den>{run('4')}</m:den></m:f>", "2 3/4"),
        (f"<w:sdt><w:sdtPr><w:showingPlcHdr/></w:sdtPr>{run('Type here')}</w:sdt>{run('far')}", "far"),
    ],
)
def test_word_gives_what_a_run_shows(tmp_path, content, shown):
    assert word(tmp_path, run("It leaps ") + content) == f"It leaps {shown}"


def test_words_lists_are_inherited_linked_and_not_restarted(tmp_path):
    levels = '<w:lvl w:ilvl="0"><w:lvlText w:val="Part %1"/></w:lvl>'
    levels += '<w:lvl w:ilvl="1"><w:pStyle w:val="B"/><w:lvlRestart w:val="0"/><w:lvlText w:val="Item %2"/></w:lvl>'
    numbering = f'<w:abstractNum w:abstractNumId="1"><w:styleLink w:val="L"/>{levels}</w:abstractNum>'
    numbering += '<w:abstractNum w:abstractNumId="2"><w:numStyleLink w:val="L"/></w:abstractNum>'
    numbering += '<w:num w:numId="5"><w:abstractNumId w:val="2"/></w:num>'
    styles = '<w:style w:styleId="A"><w:pPr><w:numPr><w:numId w:val="5"/></w:numPr></w:pPr></w:style>'
    styles += '<w:style w:styleId="B"><w:basedOn w:val="A"/></w:style>'
    lines = (f'<w:pPr><w:pStyle w:val="{own}"/></w:pPr>{run("goes.")}' for own in "ABAB")
    text = word(tmp_path, *lines, numbering=numbering, styles=styles)
    assert text.split(" goes.\n\n") == ["Part 1", "Item 1", "Part 2", "Item 2 goes."]


def pdf(tmp_path, *pages):
    """Each page is drawn by a function, under a heading and above another rule."""
    canvas = Canvas(str(tmp_path / "a.pdf"), A4)
    for name, draw in zip(("Leap", "Wade", "Hop", "Dig"), pages, strict=False):
        for y, title, words in ((760, name, "A model does so in its turn."), (500, f"{name} Back", "It goes home.")):
            canvas.setFont("Helvetica-Bold", 14)
            canvas.drawString(60, y, title)
            canvas.setFont("Times-Roman", 10)
            canvas.drawString(60, y - 20, words)
        draw(canvas)
        canvas.showPage()
    canvas.save()
    return rules_in(tmp_path / "a.pdf")


def small(canvas, x, y, words):
    canvas.setFont("Times-Roman", 7)
    canvas.drawString(x, y, words)
    canvas.setFont("Times-Roman", 10)


def test_a_footnote_stands_where_it_is_called(tmp_path):
    def draw(canvas):
        small(canvas, 60 + canvas.stringWidth("A model does so in its turn."), 744, "7")
        small(canvas, 60, 100, "7 Unless it is wet.")

    rules = pdf(tmp_path, draw)
    assert rules == {"Leap": "A model does so in its turn. (Unless it is wet.)", "Leap Back": "It goes home."}


def test_footnotes_may_be_lettered_and_called_at_one_place(tmp_path):
    def draw(canvas):
        canvas.drawString(60, 700, "It lands.")
        small(canvas, 60 + canvas.stringWidth("It lands."), 704, "7 a")
        small(canvas, 60, 100, "7 Unless it is wet.")
        canvas.setFont("Times-Roman", 5)
        canvas.drawString(60, 83, "a")
        small(canvas, 64, 80, "Or cold.")

    assert pdf(tmp_path, draw)["Leap"].endswith("It lands. (Unless it is wet.) (Or cold.)")


def test_a_stacked_fraction_keeps_its_bar(tmp_path):
    def draw(canvas):
        canvas.drawString(60, 710, "It goes 2")
        small(canvas, 98, 714, "3")
        small(canvas, 98, 706, "4")
        canvas.line(97.5, 712.5, 102, 712.5)
        canvas.drawString(105, 710, "paces.")

    assert pdf(tmp_path, draw)["Leap"].endswith("It goes 2 3/4 paces.")


def test_a_note_typed_on_the_page_is_read_where_it_stands_and_a_hidden_one_is_not(tmp_path):
    def draw(canvas):
        canvas.acroForm.textfield(value="Not at night.", x=200, y=735, width=150, height=14, fontSize=10)
        canvas.acroForm.textfield(value="Unannounced.", x=200, y=600, annotationFlags="hidden", fontSize=10)

    assert list(pdf(tmp_path, draw).values()) == ["A model does so in its turn. Not at night.", "It goes home."]


def test_a_figure_at_the_foot_of_a_card_is_no_footer(tmp_path):
    pages = (lambda canvas, own=own: canvas.drawString(60, 40, f"Weight {own}") for own in (9, 7, 9, 7))
    assert [text[-1] for name, text in pdf(tmp_path, *pages).items() if "Back" in name] == list("9797")


YAML = """# unannounced
base: &base {tags: [Core]}
rules:
  - <<: *base
    name: No
    text: >
      It may not
      run 1.10 paces.

      It hops.
  - name: "Caf\\u00e9"
    text: 'It''s open.'
"""


def test_yaml_is_read_as_it_was_typed(tmp_path):
    (tmp_path / "a.yaml").write_text(YAML)
    first, second = read_path(tmp_path / "a.yaml", "a.yaml", Options()).entries
    assert (str(first.heading), list(map(str, first.tags)), first.place.line) == ("No", ["Core"], 5)
    assert plain_text(first.body) == "It may not run 1.10 paces.\n\nIt hops."
    assert rules_in(tmp_path / "a.yaml")["Café"] == plain_text(second.body) == "It's open."


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("- name: A\n  text: [b\n", r"a.yaml:\d+:\d+: the YAML is cut off"),
        ("a: &a [*a]\n", "nested past the limit"),
        ("a0: &a0 x\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(9)), "over the limit"),
    ],
    ids=["cut off", "in itself", "unfolding"],
)
def test_bad_yaml_is_refused(tmp_path, text, message):
    (tmp_path / "a.yaml").write_text(text)
    with pytest.raises(InputError, match=message):
        rules_in(tmp_path / "a.yaml")
