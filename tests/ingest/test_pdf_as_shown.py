"""A PDF is read as a viewer shows it."""

from pathlib import Path

import pytest
from reportlab.pdfgen.canvas import Canvas

from rulekb_ingest.model.document import HIDDEN
from rulekb_ingest.model.options import Options
from rulekb_ingest.pipeline import read_path
from support import dropped, texts
from unseen import BRACE, SENTRY, page_of_rules, picture, write_invisibly

LINE = 474  # the baseline of Sentry's text


@pytest.fixture
def path(tmp_path):
    return tmp_path / "a.pdf"


def read(canvas, path):
    canvas.save()
    return read_path(path, path.name, Options())


def cover(canvas, left, width, grey=1, bottom=LINE - 3):
    canvas.setFillGray(grey)
    canvas.rect(left, bottom, width, 12, stroke=0, fill=1)
    canvas.setFillGray(0)


def test_a_word_typed_over_a_cover_takes_the_old_ones_place(path):
    canvas = page_of_rules(path)
    left = 40 + canvas.stringWidth("This model may shoot ")
    cover(canvas, left, 60)
    canvas.drawString(left, LINE, "thrice.")
    found = read(canvas, path)
    assert texts(found)["Sentry"] == "This model may shoot thrice."
    assert dropped(found, HIDDEN) == ["twice."]


def test_a_line_that_is_covered_and_typed_again_is_read_once(path):
    canvas = page_of_rules(path)
    cover(canvas, 30, 300)
    canvas.drawString(40, LINE, SENTRY)
    assert texts(read(canvas, path)) == {"Brace": BRACE, "Sentry": SENTRY}


def test_white_on_black_and_text_under_a_tint_are_seen(path):
    canvas = page_of_rules(path)
    cover(canvas, 30, 300, grey=0, bottom=LINE - 15)
    canvas.setFillGray(1)
    canvas.drawString(40, LINE - 12, "It HOLDS - until 4:00, i.e. late...")
    canvas.setFillColorRGB(1, 1, 0, alpha=0.5)
    canvas.rect(30, LINE - 3, 300, 80, stroke=0, fill=1)
    found = read(canvas, path)
    assert texts(found)["Sentry"].split() == f"{SENTRY} It HOLDS - until 4:00, i.e. late...".split()
    assert dropped(found, HIDDEN) == []


def test_a_turned_page_loses_nothing(path):
    canvas = page_of_rules(path)
    canvas.setPageRotation(180)
    assert dropped(read(canvas, path), HIDDEN) == []


@pytest.mark.parametrize("is_under_the_picture", [False, True])
def test_the_text_layer_of_a_scan_is_read_but_not_where_it_is_blacked_out(path, is_under_the_picture):
    lines = [(40, 540, f"Brace: {BRACE}"), (40, LINE, "The traitor is the steward.")]
    canvas = Canvas(str(path), pagesize=(420, 600))
    canvas.setFont("Helvetica", 10)
    for line in lines * is_under_the_picture:
        canvas.drawString(*line)
    canvas.drawImage(picture("white", lines), 0, 0, 420, 600)
    for line in lines * (not is_under_the_picture):
        write_invisibly(canvas, *line)
    cover(canvas, 30, 300, grey=0)
    found = read(canvas, path)
    assert dropped(found, HIDDEN) == ["The traitor is the steward."]
    assert found.source.text.startswith(f"Brace: {BRACE}\n")


def test_a_patch_that_is_drawn_last_stands_where_it_is_shown(path):
    canvas = page_of_rules(path)
    for index, line in enumerate(
        ["It gains 12 dice when it is set up", "and keeps them until it moves or", "until the battle ends."]
    ):
        canvas.drawString(40, 400 - 12 * index, line)
    left = 40 + canvas.stringWidth("It gains ")
    cover(canvas, left, 12, bottom=398)
    cover(canvas, 30, 300, bottom=385)
    canvas.drawString(left, 400, "18")
    canvas.drawString(40, 388, "and keeps them until it shoots or")
    assert texts(read(canvas, path))["Sentry"].endswith(
        "It gains 18 dice when it is set up and keeps them until it shoots or until the battle ends."
    )


def test_a_rule_from_a_scan_says_so_and_the_check_does(run):
    lines = [(40, 560, "Brace"), (40, 540, BRACE)]
    canvas = Canvas("scan.pdf", pagesize=(420, 600))
    canvas.drawImage(picture("white", lines), 0, 0, 420, 600)
    for line, size in zip(lines, (14, 10), strict=True):
        canvas.setFont("Helvetica", size)
        write_invisibly(canvas, *line)
    canvas.save()
    run("init", "scan.pdf")
    run("build")
    assert "this page is a scan" in run("check").output
    assert "recognised in a scan" in Path("_site/scan/brace.html").read_text()


def test_a_picture_that_fills_one_page_under_its_text_gets_a_note(run):
    canvas = Canvas("flat.pdf", pagesize=(420, 600))
    canvas.drawImage(picture("white", [(40, 100, "A map")]), 0, 0, 420, 600)
    for y, size, words in ((560, 14, "Brace"), (540, 10, BRACE)):
        canvas.setFont("Helvetica", size)
        canvas.drawString(40, y, words)
    canvas.save()
    run("init", "flat.pdf")
    assert "one picture fills this page" in run("check").output
