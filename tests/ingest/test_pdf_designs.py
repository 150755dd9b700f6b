"""What a designer does to a page: spaced letters, labels, fonts of pictures, and boxes."""

from pathlib import Path

import pytest
from reportlab.pdfbase.pdfmetrics import stringWidth
from reportlab.pdfgen.canvas import Canvas

import rulekb
from rulekb_ingest.model.blocks import ListBlock, Table
from rulekb_ingest.model.options import Options
from rulekb_ingest.pipeline import read_path
from support import assert_accounted_for, texts

BODY, BOLD = ("Times-Roman", 10), ("Helvetica-Bold", 14)
HOLDS = "A model that did not move in this turn adds one to its armour against all blows."


def designed(*pages):
    """A line is (x, y from the top, stretches); a stretch is words, or (words, font, size[, letter spacing]).

    One without stretches is a dot.
    """
    canvas = Canvas("a.pdf")
    for lines in pages:
        for x, y, *stretches in lines:
            text = canvas.beginText(x, 700 - y)
            for words, font, size, *spacing in ((own, *BODY) if isinstance(own, str) else own for own in stretches):
                text.setFont(font, size)
                text.setCharSpace(size * sum(spacing))
                text.textOut(words)
            canvas.drawText(text)
            if not stretches:
                canvas.circle(x, 700 - y, 1.5, stroke=0, fill=1)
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


def cells(found):
    return [[list(map(str, row)) for row in own.rows] for own in found.entries[0].body if isinstance(own, Table)]


def test_cells_that_nearly_touch_stay_apart_and_a_wrapped_header_is_whole(here):
    header = [(60, 30, "Distance"), (60, 41, "Fallen"), (131, 30, "Damage Taken")]
    rows = [(60, 58, "Up to two paces"), (131, 58, "No harm at all."), (60, 75, "Further"), (131, 75, "Two wounds.")]
    assert cells(designed([(60, 0, ("Falling", *BOLD)), *header, *rows, *rule(200, "Fury")])) == [
        [["Distance Fallen", "Damage Taken"], ["Up to two paces", "No harm at all."], ["Further", "Two wounds."]]
    ]


@pytest.mark.parametrize("first_page", [1, 2, 3])
def test_a_table_is_whole_at_whichever_row_its_page_ends(here, first_page):
    rows = [[str(at + 1), name] for at, name in enumerate(("Axe", "Bow", "Club", "Dart"))]

    def printed(top, part):
        return [
            (60 + 50 * column, top + 15 * at, words) for at, row in enumerate(part) for column, words in enumerate(row)
        ]

    pages = rule(300, "Arms") + printed(340, rows[:first_page]), printed(100, rows[first_page:]) + rule(300, "Fury")
    assert cells(designed(*pages)) == [rows]


def test_a_justified_line_of_few_words_is_no_table(here):
    lines = [
        (60 + 12 * at + sum(stringWidth(own, *BODY) for own in words[:at]), y, word)
        for y, words in ((40, "It can only be".split()), (52, "done by some models".split()))
        for at, word in enumerate(words)
    ]
    assert texts(designed([*rule(0, "Brace"), *lines, *rule(100, "Fury")]))["Brace"].endswith(
        "It can only be done by some models"
    )


def test_two_columns_come_before_the_table_under_both(here):
    short = "It holds its ground."
    left = [(60, 2, ("Brace", *BOLD)), (60, 18, short), (60, 30, short)]
    right = [(300, 0, "It also digs in."), (300, 14, short), (300, 30, ("Arms", *BOLD))]
    table = [(x, y, (words, "Times-Roman", 9)) for y in (50, 62) for x, words in ((60, "Axe"), (400, "Heavy"))]
    assert texts(designed(left + right + table))["Brace"].endswith(f"It also digs in. {short}")


def test_a_side_box_stays_with_the_rule_beside_it(here):
    box = [(300, 16, "A model may also dig in."), (300, 28, "That takes a whole turn.")]
    main = [(60, 0, ("Brace", *BOLD)), (60, 16, "It holds its ground."), (60, 28, "It adds one to its armour.")]
    assert "whole turn" in texts(designed(box + main + rule(60, "Fury") + rule(100, "Veil")))["Brace"]


def test_a_heading_between_tables_is_one_like_the_others(here):
    small = ("Helvetica-Bold", 10.5)
    rows = [(x, y, (words, "Times-Roman", 8)) for y in (0, 12) for x, words in ((60, "1"), (120, "Ann"))]
    page = [own for at, name in enumerate(("Brace", "Fury", "Veil")) for own in rule(100 + 50 * at, name, *small)]
    for y, name in ((260, "Names"), (310, "Trades")):
        page += [(60, y, (name, *small)), *((x, y + 16 + down, words) for x, down, words in rows)]
    assert list(texts(designed(page + rule(380, "Gear"))))[:5] == ["Brace", "Fury", "Veil", "Names", "Trades"]


def test_a_drawn_bullet_opens_an_item(here):
    items = [own for y in (40, 52) for own in ((64, y - 3), (74, y, HOLDS))]
    _, block = designed([*rule(0, "Brace"), *items, *rule(100, "Fury")]).entries[0].body
    assert (type(block), len(block.items)) == (ListBlock, 2)


def test_a_figure_that_ends_a_sentence_at_a_lines_start_opens_no_item(here):
    full = "Until a model reaches its fifth level, the highest score that it can have at all is"
    found = designed([(60, 0, ("Brace", *BOLD)), (60, 16, full), (60, 28, "5. Later it is nine."), *rule(100, "Fury")])
    assert texts(found)["Brace"] == f"{full} 5. Later it is nine."
