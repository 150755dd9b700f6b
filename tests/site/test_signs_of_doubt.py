"""Where a reading rests on a guess, the page or the report says so in that place."""

from pathlib import Path

import pytest

from rulekb_ingest.model.source import Source
from rulekb_ingest.model.text import Text
from rulekb_ingest.text.split_words import LineJoiner
from support import markdown
from typesetting import story, write_pdf

RULES = {"Glide": "It falls slowly, and takes no wound.", "Brace": "It stands firm against any charge."}


def test_a_space_that_parts_two_printings_may_be_misread(run):
    for name, words in (("a", "Each war band rests."), ("b", "Each warband rests.")):
        write_pdf(Path(f"{name}.pdf"), story({**RULES, "Camp": words}))
        Path(f"{name}.md").write_text(markdown({**RULES, "Camp": words}))
    assert "“warband” differs only in its spaces" in run("diff", "a.pdf", "b.pdf").stdout
    assert "its spaces" not in run("diff", "a.md", "b.md").stdout


def test_a_lost_minus_sign_is_no_misread_space(run):
    for name, figure in (("a", "-1"), ("b", "1")):
        write_pdf(Path(f"{name}.pdf"), story({**RULES, "Camp": f"Add {figure} to the roll."}))
    assert "its spaces" not in run("diff", "a.pdf", "b.pdf").stdout


@pytest.mark.parametrize(
    ("cell", "joined"), [("Strengt\nh", "Strength"), ("Fire\nball", "Fire ball"), ("Range\nof", "Range of")]
)
def test_a_word_that_a_narrow_cell_broke_is_whole(cell, joined):
    source = Source("a.pdf", f"{cell}\nIts Strength throws a ball, or a fireball.")
    lines = [Text.at(source, 0, cell.index("\n")), Text.at(source, cell.index("\n") + 1, len(cell))]
    assert LineJoiner(source.text).join(lines).plain == joined


def test_a_rule_says_if_only_the_layout_cut_it(project, run):
    project(a="Glide: It falls.\n", b=markdown(RULES))
    run("build")
    assert ["from the layout" in Path(f"_site/{own}/glide.html").read_text() for own in "ab"] == [True, False]


def test_a_link_says_if_only_its_name_speaks_for_it(project, run):
    project(a=markdown({**RULES, "Dive": "It gains Glide.", "Hold": "It has the Glide special rule."}))
    run("build")
    assert [Path(f"_site/a/{own}.html").read_text().count("data-passing") for own in ("dive", "hold")] == [2, 0]
