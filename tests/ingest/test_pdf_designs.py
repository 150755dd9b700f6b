"""What a designer does to a page: spaced letters, labels, fonts of pictures, and boxes."""

from pathlib import Path

import pytest
from reportlab.pdfbase.pdfmetrics import stringWidth
from reportlab.pdfgen.canvas import Canvas

import rulekb
from rulekb_ingest.model.options import Options
from rulekb_ingest.pipeline import read_path
from support import assert_accounted_for, texts

BODY, BOLD = ("Times-Roman", 10), ("Helvetica-Bold", 14)
HOLDS = "A model that did not move in this turn adds one to its armour against all blows."


def designed(*pages):
    """A line is (x, y from the top, stretches); a stretch is words, or (words, font, size[, letter spacing])."""
    canvas = Canvas("a.pdf")
    for lines in pages:
        for x, y, *stretches in lines:
            text = canvas.beginText(x, 700 - y)
            for words, font, size, *spacing in ((own, *BODY) if isinstance(own, str) else own for own in stretches):
                text.setFont(font, size)
                text.setCharSpace(size * sum(spacing))
                text.textOut(words)
            canvas.drawText(text)
        canvas.showPage()
    canvas.save()
    found = read_path(Path("a.pdf"), "a.pdf", Options())
    assert_accounted_for(found)
    return found


def rule(y, name, *font):
    return [(60, y, (name, *(font or BOLD))), (60, y + 16, HOLDS)]


@pytest.mark.parametrize("spacing", [0.1, 0.2, 0.3])
def test_spaced_letters_are_words(here, spacing):
    assert list(texts(designed(rule(0, "COLD FURY", *BOLD, spacing) + rule(60, "BRACE")))) == ["COLD FURY", "BRACE"]


def test_single_letters_with_spaces_stay_apart(here):
    assert texts(designed([*rule(0, "Brace"), (60, 40, "A B C D")]))["Brace"].endswith("A B C D")


def test_a_small_label_over_a_heading_is_its_tag(here):
    found = designed([*rule(0, "Brace"), (60, 60, ("COMBAT", "Helvetica", 8)), *rule(76, "Fury")])
    assert (texts(found), [list(map(str, own.tags)) for own in found.entries]) == (
        {"Brace": HOLDS, "Fury": HOLDS},
        [[], ["COMBAT"]],
    )


def test_an_italic_heading_is_under_a_bold_one_of_its_size(here):
    bold, italic = ("Helvetica-Bold", 12), ("Helvetica-Oblique", 12)
    found = designed(rule(200, "Cards", *bold) + rule(250, "Events", *italic) + rule(300, "Dice", *bold))
    assert list(texts(found)) == ["Cards", "Dice"]


def test_a_sentence_goes_on_after_a_larger_opening(here):
    opening = ("If any model at all has braced, all of this changes.", "Times-Bold", 12)
    found = designed([*rule(0, "Brace"), (60, 40, opening, " Those"), (60, 53, "that moved lose their armour.")])
    assert texts(found)["Brace"].endswith("Those that moved lose their armour.")


def test_a_name_and_a_dash_open_a_paragraph(here):
    lines = [(60, 16 + 12 * at, (name, "Times-Bold", 10), f" – {HOLDS}") for at, name in enumerate(("Pike", "Wall"))]
    assert len(designed([(60, 0, ("Brace", *BOLD)), *lines, *rule(90, "Fury")]).entries[0].body) == 2


def test_a_box_whose_title_is_level_with_the_end_of_a_column_is_a_rule(here):
    column = [(60, 0, ("Brace", *BOLD)), (60, 16, "A model that did not move adds"), (60, 28, "one to its armour.")]
    box = [(300, 28, ("The Map", *BOLD)), (300, 44, "It shows the whole of the valley.")]
    assert texts(designed(column + box))["The Map"] == "It shows the whole of the valley."


def test_pages_without_numbers_are_numbered_by_the_contents(here):
    names = ("Brace", "Fury", "Recoil", "Veil")
    contents = [(60, 14 * at, f"{name} {'.' * 20} {at + 11}") for at, name in enumerate(names)]
    pages = [rule(200, name) for name in names]
    pages[0].append((60, 240, "It may also use another stance (see page 13)."))
    designed(contents, *pages)
    Path("rulekb.toml").write_text('[[edition]]\nid = "a"\nsources = ["a.pdf"]\n')
    assert [own["to"] for own in rulekb.load().export()["references"]] == ["a/recoil"]


def test_a_font_of_pictures_gives_no_letters_and_its_bullets_part_paragraphs(here):
    items = [(60, 16 + 12 * at, ("†", "Courier", 10), f" {HOLDS[:-1]}") for at in range(2)]
    designed([(60, 0, ("Brace", *BOLD)), *items, *rule(90, "Fury")])
    path = Path("a.pdf")
    path.write_bytes(path.read_bytes().replace(b"/Courier", b"/MyDings"))
    entry = read_path(path, "a.pdf", Options()).entries[0]
    assert [block.text.plain[:15] for block in entry.body] == ["[symbol 2020] A"] * 2


def test_a_footnote_that_runs_on_to_the_next_page_stays_whole(here):
    small = ("Times-Roman", 7)
    first = [
        *rule(0, "Brace"),
        (61 + stringWidth(HOLDS, *BODY), 12, ("1", *small)),
        (60, 600, ("1 This does not hold in the", *small)),
    ]
    second = [*rule(0, "Fury"), (60, 600, ("rain or at night.", *small))]
    found = texts(designed(first, second))
    assert found == {"Brace": f"{HOLDS} (This does not hold in the rain or at night.)", "Fury": HOLDS}


def test_a_line_that_may_be_a_heading_gets_a_note(here):
    designed([*rule(0, "Brace"), (60, 40, "Cold Fury"), (60, 60, HOLDS), *rule(100, "Veil")])
    Path("rulekb.toml").write_text('[[edition]]\nid = "a"\nsources = ["a.pdf"]\n')
    (note,) = rulekb.load().check()
    assert '"Cold Fury" may be a heading' in note.message
