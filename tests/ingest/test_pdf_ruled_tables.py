"""Tables whose cells are drawn."""

import pytest
from reportlab.platypus import Paragraph, Spacer, Table

from rulekb_ingest.model import blocks
from rulekb_ingest.model.options import Options
from rulekb_ingest.pipeline import read_path
from support import assert_accounted_for
from typesetting import BODY, story, write_pdf

GRID = ("GRID", (0, 0), (-1, -1), 0.5, "black")


@pytest.fixture
def cells(tmp_path):
    def read(*flowables):
        parts = [*story({"Arms": "A model has one of these."}), *flowables, *story({"Fury": "It strikes twice."})]
        found = read_path(write_pdf(tmp_path / "a.pdf", parts), "a.pdf", Options())
        assert_accounted_for(found)
        tables = [own for own in found.entries[0].body if isinstance(own, blocks.Table)]
        return [[list(map(str, row)) for row in own.rows] for own in tables]

    return read


def test_a_merged_cell_stands_in_each_of_its_places(cells):
    rows = [["Type", "Save", "Cost"], ["Cloth", "6+", "1"], ["Leather", "", "2"], ["Mail", "Not sold", ""]]
    table = Table(rows, style=[GRID, ("SPAN", (1, 1), (1, 2)), ("SPAN", (1, 3), (2, 3))])
    assert cells(table) == [[*rows[:2], ["Leather", "6+", "2"], ["Mail", "Not sold", "Not sold"]]]


def test_a_line_parts_cells_that_touch(cells):
    rows = [["Name", "Blow"], ["Axe", "two"], ["Bow", "one"]]
    tight = [GRID, *((side, (0, 0), (-1, -1), 1) for side in ("LEFTPADDING", "RIGHTPADDING"))]
    assert cells(Table(rows, style=tight)) == [rows]


def test_rows_without_lines_between_them_are_not_run_together(cells):
    rows = [["Name", "Cost"], ["Axe", "2"], ["Bow", "4"]]
    lines = [("BOX", *GRID[1:]), ("LINEAFTER", (0, 0), (0, -1), 1, "black"), ("LINEBELOW", (0, 0), (-1, 0), 1, "black")]
    assert cells(Table(rows, colWidths=80, style=lines)) == [rows]


@pytest.mark.parametrize("above", [0, 160, 200, 240, 300])
def test_a_table_is_the_same_wherever_its_page_ends(cells, above):
    effects = (" ".join([f"it {verb} the foe"] * 14) for verb in ("burns", "stuns", "trips"))
    rows = [["Roll", "Effect"], *([str(at), words] for at, words in enumerate(effects, 1))]
    content = [[Paragraph(own, BODY) for own in row] for row in rows]
    style = [GRID, ("VALIGN", (0, 0), (-1, -1), "TOP")]
    assert cells(Spacer(1, above), Table(content, (60, 140), style=style, repeatRows=1, splitInRow=1)) == [rows]
