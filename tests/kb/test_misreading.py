"""The net under all readers, and what is particular to the rules of a PDF."""

from pathlib import Path

import pytest
from reportlab.platypus import PageBreak

import rulekb
from support import markdown
from typesetting import example_rules, story, write_pdf

PROSE = "The ash lies deep on the road, and the road winds on through the hills.\n\n"


@pytest.mark.parametrize(
    ("text", "code", "setting"),
    [
        (markdown({"Brace": "It gains [b]1[/b] Armour.", "Dash": "It runs."}), "leftover-markup", "[[wording]]"),
        ("Brace: It gains 1 <b>Armour</b>.\n\nDash: It runs.\n", "leftover-markup", 'format = "html"'),
        (PROSE * 40 + markdown({"Brace": "It holds.", "Dash": "It runs."}), "mostly-dropped", '"level"'),
        ("".join(f"It may move {number} paces.\n\n" for number in range(6)), "nothing-named", '"format"'),
        (markdown({"Brace": PROSE * 400, "Dash": "It runs."}), "oversized-rule", '"format"'),
        (markdown({"Dice": "AB1.1 Roll two.\n\nAB1.2 Add them.\n\nAB1.3 See rule AB1.7."}), "unread-numbering", "1.2a"),
    ],
    ids=range(6),
)
def test_each_sign_of_a_misreading_names_what_mends_it(project, text, code, setting):
    (finding,) = [finding for finding in project(e=text).check() if finding.code == code]
    assert setting in finding.hint


@pytest.mark.parametrize(
    ("name", "text", "what"),
    [
        ("a.xml", '<mediawiki xml:lang="en"><page><title>Brace</title></page></mediawiki>', "XML dump"),
        ("a.tex", "\\documentclass{book}\n\\section{Brace}\nIt holds.\n", "LaTeX"),
    ],
)
def test_a_format_that_is_not_read_is_named_and_refused(run, name, text, what):
    Path(name).write_text(text)
    assert what in run("read", name, code=2).stderr


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (
            "".join(f"{own} It moves as far as it can.\n\n" for own in ("1.1", "1.2", "1.3", "2.1", "1.4", "2.2")),
            "order",
        ),
        ('<html><link rel="stylesheet" href="a.css"><h2>Dash</h2><p>It runs.<h2>Halt</h2><p>It stops.', "style sheet"),
        ('<html><h2>Dash</h2><p>It runs.<h2>Halt</h2><div role="tabpanel"><p>It stops.</div>', "tabs"),
    ],
)
def test_what_may_be_misread_gets_a_note_in_its_place(project, text, words):
    (finding,) = project(e=text).check()
    assert (finding.code, finding.severity, words in finding.message) == ("doubtful-reading", "note", True)


def test_a_row_of_figures_in_a_pdfs_prose_gets_a_note(here):
    write_pdf(here / "a.pdf", story({"Dash": "It has 6 3 3 4 4 1 4 1 in all.", "Halt": "It stops."}))
    Path("rulekb.toml").write_text('[[edition]]\nid = "e"\nsources = ["a.pdf"]')
    assert [own.code for own in rulekb.load().check()] == ["doubtful-reading"]


def test_a_source_is_shown_coloured_by_what_it_became_and_stays_text(run):
    Path("a.md").write_text(
        "Welcome, reader.\n\n" + markdown({"Brace": "It has <script>1</script> Armour.", "Dash": "It runs."})
    )
    html = run("read", "a.md", "--format", "html").stdout
    assert '<span class="dropped" title="Left out: introduction">Welcome, reader.' in html
    assert '<span class="text-1" title="Text of Dash">It runs.' in html
    assert "<script" not in html


def test_a_cited_page_links_to_what_stands_there_and_a_finding_gives_its_page(run):
    first = {
        "Anchor": "It may cleave (see page 41). It is old (see page 41). It has the Lost special rule (see page 9)."
    }
    write_pdf(
        "a.pdf", [*story(first), PageBreak(), *story({"Brace": "It holds.", "Cleave": "It cuts."})], first_page=40
    )
    run("init", "a.pdf")
    kb = rulekb.load()
    assert [reference.target for reference in kb.references if reference.name == "page 41"] == ["a/cleave", "a/brace"]
    assert [(finding.code, finding.place.page) for finding in kb.check()] == [
        ("broken-reference", 40),
        ("page-reference", 40),
    ]
    assert "on page 40, Anchor cites" in run("check", code=1).stdout


def test_two_pdfs_that_differ_in_layout_and_in_one_figure(run):
    rules = {**example_rules(), "Stout": "It has 2 Wounds."}
    write_pdf("old.pdf", story(rules))
    write_pdf("new.pdf", story({**rules, "Stout": "It has 3 Wounds."}), columns=2)
    report = run("diff", "old.pdf", "new.pdf").stdout
    assert "2 → 3" in report
    assert "\n1 edited, " in report
