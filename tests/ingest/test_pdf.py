import re

import pytest
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import PageBreak, Paragraph, Table

from rulekb_ingest.files import limits
from rulekb_ingest.model.blocks import FusedTable, ListBlock
from rulekb_ingest.model.document import RUNNING_HEAD
from rulekb_ingest.model.errors import InputError
from rulekb_ingest.model.options import Options, page_ranges
from rulekb_ingest.pipeline import read_path
from support import assert_accounted_for, dropped, texts
from typesetting import BODY, BOLD_HEADING, HEADING, example_rules, story, write_pdf


def read(path, **options):
    found = read_path(path, path.name, Options(**options))
    assert_accounted_for(found)
    return found


def drawn(path, *lines):
    """Each line is (x, y from the top, words) or has a font and a size as well."""
    canvas = Canvas(str(path))
    for x, y, words, *font in lines:
        canvas.setFont(*(font or ("Times-Roman", 10)))
        canvas.drawString(x, 700 - y, words)
    canvas.save()
    return read(path)


def title(x, y, words):
    return x, y, words, "Helvetica-Bold", 14


@pytest.mark.parametrize("columns", [1, 2, 3])
@pytest.mark.parametrize("heading", [HEADING, BOLD_HEADING], ids=["larger", "only bold"])
def test_every_rule_comes_out_whole_across_columns_and_pages(tmp_path, columns, heading):
    found = read(write_pdf(tmp_path / "a.pdf", story(example_rules(), heading), columns))
    in_words = lambda rules: {name: text.split() for name, text in rules.items()}  # noqa: E731
    assert in_words(texts(found)) == in_words(example_rules())
    assert len(found.source.pages) > 1
    assert "".join(dropped(found, RUNNING_HEAD)).count("Ashfall Rulebook") == len(found.source.pages)


def test_a_rule_has_its_printed_page_and_pages_can_be_chosen(tmp_path):
    pages = [[*story({name: "It holds its ground."}), PageBreak()] for name in ("Anchor", "Brace", "Cleave")]
    path = write_pdf(tmp_path / "a.pdf", [part for page in pages for part in page], first_page=40)
    assert [entry.place.page for entry in read(path).entries] == [40, 41, 42]
    chosen = read(path, pages=page_ranges("2-"))
    assert [(str(entry.heading), entry.place.page) for entry in chosen.entries] == [("Brace", 41), ("Cleave", 42)]


def test_columns_that_are_drawn_row_by_row_and_a_title_that_is_drawn_last(tmp_path):
    left = [
        "A model that did not move",
        "in this round gains one",
        "more point of its armour",
        "until the round is over.",
    ]
    right = ["A model may glide down", "from any ledge that is", "no higher than the six", "paces that it can walk."]
    rows = [line for i in range(4) for line in ((50, 40 + 12 * i, left[i]), (250, 40 + 12 * i, right[i]))]
    found = drawn(tmp_path / "a.pdf", *rows, title(250, 20, "Glide"), title(50, 20, "Brace"))
    assert texts(found) == {"Brace": " ".join(left), "Glide": " ".join(right)}


def test_a_split_word_is_mended_and_a_real_hyphen_is_kept(tmp_path):
    lines = ["Each re-roll of a die wears the ar-", "mour down, and a second re-", "roll breaks it."]
    found = drawn(tmp_path / "a.pdf", title(50, 0, "Wear"), *((50, 20 + 12 * i, line) for i, line in enumerate(lines)))
    assert texts(found) == {"Wear": "Each re-roll of a die wears the armour down, and a second re-roll breaks it."}


def test_lists_tables_and_run_in_names(tmp_path):
    rows = [
        ["Roll", "Result"],
        ["1-2", Paragraph("The gun bursts, and its crew is lost with it.", BODY)],
        ["3-6", "A jam."],
    ]
    items = [Paragraph(words, BODY, bulletText="•") for words in ("Remove the crew.", "Place a wreck.")]
    parts = [*story({"Misfire": "Roll a die."}), Table(rows, [50, 120]), *story({"Wreck": "Do both:"}), *items]
    misfire, wreck = read(write_pdf(tmp_path / "a.pdf", parts)).entries
    assert [list(map(str, row)) for row in misfire.body[1].rows] == [
        ["Roll", "Result"],
        ["1-2", "The gun bursts, and its crew is lost with it."],
        ["3-6", "A jam."],
    ]
    assert isinstance(wreck.body[1], ListBlock)
    assert len(wreck.body[1].items) == 2
    glossary = [Paragraph(f"<b>{name}.</b> A model holds its ground.", BODY) for name in ("Anchor", "Brace")]
    assert list(texts(read(write_pdf(tmp_path / "b.pdf", glossary)))) == ["Anchor", "Brace"]


def test_a_table_whose_cells_reach_into_each_other_is_not_guessed(tmp_path):
    cells = [(50, 40, "Gun"), (120, 40, "Range"), (170, 40, "Shots"), (50, 52, "Net"), (120, 52, "Special, see below")]
    (entry,) = drawn(
        tmp_path / "a.pdf", title(50, 0, "Guns"), (50, 20, "These are all the guns of the game."), *cells
    ).entries
    assert isinstance(entry.body[1], FusedTable)


def test_a_private_glyph_is_shown_by_its_code_until_the_project_says_what_it_is(tmp_path):
    path = write_pdf(tmp_path / "a.pdf", story({"Sting": "It deals # harm to every model that it touches."}))
    as_symbol = b"/Encoding<</Differences[35/uniE541]>>"
    path.write_bytes(path.read_bytes().replace(b"/Encoding /WinAnsiEncoding", as_symbol))
    assert texts(read(path)) == {"Sting": "It deals [symbol E541] harm to every model that it touches."}
    assert texts(read(path, symbols={"E541": "d6"})) == {"Sting": "It deals d6 harm to every model that it touches."}


def test_a_scan_a_locked_file_and_one_past_the_limit_say_so(tmp_path, monkeypatch):
    canvas = Canvas(str(tmp_path / "scan.pdf"))
    canvas.rect(10, 10, 100, 100)
    canvas.save()
    write_pdf(tmp_path / "locked.pdf", story({"Brace": "It holds."}), encrypt="secret")
    write_pdf(tmp_path / "long.pdf", story(example_rules()))
    monkeypatch.setattr(limits, "PAGES", 1)
    for name, cause in {"scan": "no text", "locked": "password", "long": "limit of 1 pages"}.items():
        with pytest.raises(InputError, match=f"{name}.pdf: .*{cause}"):
            read(tmp_path / f"{name}.pdf")


def test_struck_words_stay_struck_and_underlined_ones_do_not(tmp_path):
    line = Paragraph("A model <u>may</u> walk up to <strike>six</strike> eight paces in any direction.", BODY)
    found = read(write_pdf(tmp_path / "a.pdf", [Paragraph("Walk", HEADING), line]))
    assert [run.text.strip() for run in found.entries[0].body[0].text.runs if "struck" in run.styles] == ["six"]


def test_a_word_with_several_hyphens_is_mended_as_the_book_spells_it(tmp_path):
    lines = ["It needs line-of-sight, and its line-of-", "sight may not cross any smoke."]
    found = drawn(tmp_path / "a.pdf", title(50, 0, "Aim"), *((50, 20 + 12 * i, line) for i, line in enumerate(lines)))
    assert texts(found)["Aim"].count("line-of-sight") == 2


def test_a_numbered_book_in_narrow_columns(tmp_path):
    clause = "Simultaneously activated battlefield formations reposition themselves immediately afterwards."
    chapters = {
        f"{number}. {name}": f"{number}.1 {clause}\n\n{number}.2 {clause}"
        for number, name in enumerate(["Moving", "Aim"], 1)
    }
    found = read(write_pdf(tmp_path / "a.pdf", story(chapters), columns=3))
    assert [clause.number for entry in found.entries for clause in entry.clauses] == ["1.1", "1.2", "2.1", "2.2"]


def test_a_long_book_keeps_its_order_when_the_cores_share_its_pages(tmp_path):
    rules = {f"Stance {first}{second}": f"It gains {first}{second}." for first in "ABCDE" for second in "aeiou"}
    path = write_pdf(
        tmp_path / "a.pdf", [part for rule in rules.items() for part in (*story(dict([rule])), PageBreak())]
    )
    assert list(texts(read(path)).items()) == list(rules.items())


def test_words_outside_the_page_and_a_caption_make_no_rule(tmp_path):
    body = [(50, 120, "It holds its ground against all."), (50, 180, "It may not run in that round.")]
    found = drawn(
        tmp_path / "a.pdf",
        title(50, 100, "Brace"),
        title(50, 150, "Figure 1: A braced model"),
        *body,
        (50, -200, "Proof"),
    )
    assert list(texts(found)) == ["Brace"]
    assert "Proof" not in found.source.text


def test_numbers_that_hang_in_the_margin_are_no_table(tmp_path):
    rows = {"1": "Moving", "1.1": "A model may walk.", "1.2": "A model may run.", "1.3": "A model may stop."}
    lines = [
        line
        for row, (number, words) in enumerate(rows.items())
        for line in ((50, 100 + 20 * row, number), (100, 100 + 20 * row, words))
    ]
    (entry,) = drawn(tmp_path / "a.pdf", *lines).entries
    assert (str(entry.heading), [clause.number for clause in entry.clauses]) == ("Moving", ["1.1", "1.2", "1.3"])


def test_titles_that_are_drawn_after_the_text_between_them(tmp_path):
    text = [(50, 120, "It holds its ground against all."), (50, 165, "It may run twice in one round.")]
    found = drawn(tmp_path / "a.pdf", *text, title(50, 148, "Dash"), title(50, 100, "Brace"))
    assert texts(found) == {"Brace": text[0][2], "Dash": text[1][2]}


def test_a_drop_capital_is_a_letter_of_its_word(tmp_path):
    lines = [(78, 120, "alkers hold their ground and"), (78, 132, "never run from any foe.")]
    found = drawn(tmp_path / "a.pdf", title(50, 95, "Brace"), (50, 134, "W", "Times-Roman", 30), *lines)
    assert texts(found) == {"Brace": "Walkers hold their ground and never run from any foe."}


def test_rows_of_figures_are_never_run_together(tmp_path):
    labels = [(50, 120, "Rat"), (50, 134, "Plague"), (50, 146, "Rat King"), (50, 160, "Orc"), (50, 174, "Imp")]
    figures = [(x, y, str(row)) for row, y in enumerate((120, 140, 160, 174), 2) for x in (150, 180, 210)]
    found = drawn(tmp_path / "a.pdf", title(50, 95, "Limits"), *sorted(labels + figures, key=lambda own: own[1]))
    assert not re.search(r"\d \^?\d", texts(found)["Limits"])


def test_bookmarked_clauses_stay_clauses(tmp_path):
    canvas = Canvas(str(tmp_path / "a.pdf"))
    for row, words in enumerate(["1. Moving", "1.1. A model may walk.", "1.2. It stops if:", "1.2.1. it is tired"]):
        canvas.setFont("Helvetica", 10 if row else 14)
        canvas.drawString(50, 700 - 24 * row, words)
        canvas.bookmarkPage(words)
        canvas.addOutlineEntry(words, words)
    canvas.save()
    (entry,) = read(tmp_path / "a.pdf").entries
    assert [clause.number for clause in entry.clauses] == ["1.1", "1.2", "1.2.1"]


def test_a_heading_that_slipped_into_another_weight_is_still_a_rule(tmp_path):
    lines = []
    for row, (name, font) in enumerate([("Wolf", "Helvetica-Bold"), ("Hare", "Helvetica"), ("Boar", "Helvetica-Bold")]):
        lines += [(50, row * 90, name, font, 14), (50, row * 90 + 18, "A wild beast", "Times-Italic", 10)]
        lines.append((50, row * 90 + 45, "It runs as far as it can, and then it rests for a turn."))
    assert list(texts(drawn(tmp_path / "a.pdf", *lines))) == ["Wolf", "Hare", "Boar"]


def test_a_bookmark_on_the_wrong_page_still_gives_its_title_a_level(tmp_path):
    canvas = Canvas(str(tmp_path / "a.pdf"))
    for name, size in (("Moving", 20), ("Walk", 14), ("Run", 14), ("Fighting", 18), ("Hit", 14), ("Duck", 14)):
        canvas.setFont("Helvetica-Bold", size)
        canvas.drawString(50, 700, name)
        canvas.setFont("Times-Roman", 10)
        canvas.drawString(50, 670, f"A model may {name.lower()} once in each of its turns." * (size == 14))
        canvas.bookmarkPage(name)
        canvas.showPage()
    for name, place, level in (("Moving", "Moving", 0), ("Walk", "Walk", 1), ("Fighting", "Run", 0)):
        canvas.addOutlineEntry(name, place, level)
    canvas.save()
    assert list(map(str, read(tmp_path / "a.pdf").entries[-1].groups)) == ["Fighting"]


def test_a_rating_that_opens_a_line_keeps_all_its_dots(tmp_path):
    found = drawn(tmp_path / "a.pdf", title(50, 0, "Glide"), (50, 20, "••• It may fall from any height."))
    assert texts(found) == {"Glide": "••• It may fall from any height."}


def test_a_struck_word_of_a_heading_stays_struck(tmp_path):
    flowing = [Paragraph("Glide <strike>Far</strike>", HEADING), Paragraph("It may fall from any height.", BODY)]
    assert list(texts(read(write_pdf(tmp_path / "a.pdf", flowing)))) == ["Glide~~ Far~~"]
