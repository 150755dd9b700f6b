"""A book's outline, its numbering, its contents, and what it cites."""

import re
import subprocess
from pathlib import Path

import pytest

import rulekb
from rulekb_ingest.evidence.vocabulary import DEFAULT_VOCABULARY
from rulekb_ingest.model.document import Document
from rulekb_ingest.model.source import Source
from rulekb_ingest.outline.cutting import cut
from rulekb_ingest.readers import FORMATS
from rulekb_ingest.text.request import Request
from support import markdown


def book(text, name="r.md"):
    Path(name).write_text(text)
    Path("rulekb.toml").write_text(f'[[edition]]\nid = "a"\ncomplete = true\nsources = ["{name}"]\n')
    return rulekb.load()


@pytest.mark.parametrize(
    ("numbers", "mark", "missing"),
    [
        ("A1.1 A1.2 A1.3 A2.1 A2.2", "", "A2.7"),
        ("1a 1a1 1a1a 1b 1b1", ")", "1b4"),
        ("A1 A1a A1a1 A2 B1", ")", "A1a2"),
        ("1.1.1 1.1.A 1.1.A.1 1.1.B 1.2.1", "", "1.1.D"),
    ],
)
def test_any_numbering_that_the_sequence_bears_out_gives_clauses_and_citations(here, numbers, mark, missing):
    numbers = numbers.split()
    text = "".join(f"{own}{mark} The crew rolls 2d6 on a 3x3x3 board (2.54mm).\n\n" for own in numbers)
    kb = book(f"{text}See rule {numbers[2]} and rule {missing} for that.\n", "r.txt")
    assert [own["number"] for rule in kb.export()["rules"] for own in rule["clauses"]] == numbers
    assert [(own.code, own.name) for own in kb.check()] == [("broken-reference", missing)]


def test_a_headings_anchors_and_a_figures_number_are_not_read(here):
    clauses = "".join(f"- {own}) A crew waits, as Figure 2.1a and Article 2 say.\n" for own in ("1a", "1b", "1b1"))
    kb = book(f"## <a-1><moves> Article 1: Moves\n\n{clauses}\n## <a-2><blows> Article 2: Blows\n\n- 2a) It hits.\n")
    assert ([own["name"] for own in kb.export()["rules"]], kb.check()) == (["Blows", "Moves"], ())


def test_a_number_that_ends_in_a_capital_is_linked_in_mid_sentence(here):
    text = (
        "1. Moving\n\n1.A. It goes.\n\n1.B. It runs.\n\n1.C. It rests, as rule 1.B says.\n\n2. Blows\n\n2.A. It hits."
    )
    assert [own.number for own in book(text, "r.txt").references] == ["1.B"]


def test_dice_are_no_numbering(here):
    kb = book(markdown({"Dice": "\n\n".join(f"D{own} Roll it for the weather." for own in (4, 6, 8, 10, 12))}))
    assert [(own["name"], own["clauses"]) for own in kb.export()["rules"]] == [("Dice", [])]


CHAPTERS = (
    "# Marsh\n\n## Making a Crew\n\nThis chapter tells of that.\n\n"
    + "".join(f"### Step {own}\n\nA player must roll 1 die.\n\n" for own in ("One", "Two", "Three"))
    + "### Crew\n\nIt is made from Step Two on.\n\n"
    + "## Fighting\n\n### Blows\n\nIn Step Two of a fight, roll 1 die.\n\n### Armour\n\nIt stops 1 wound.\n"
)


def test_a_book_without_numbers_is_read_in_its_order(run):
    book(CHAPTERS)
    run("build")
    contents = Path("_site/a/index.html").read_text().partition("A to Z")[0].partition('id="_contents"')[2]
    assert re.findall(r'href="([\w-]+)', contents) == "index step-one step-two step-three crew blows armour".split()
    page = Path("_site/a/step-one.html").read_text()
    assert re.findall(r'rel="(?:prev|next)" href="([\w-]+)', page) == ["index", "step-two"]


def test_a_part_that_only_closes_the_last_of_several_rules_is_of_the_heading_over_them(here):
    def paths(name):
        own = [
            f"### {name} of {way}\n\nA way.\n\n#### Gift\n\nOne.\n\n#### Mastery\n\nTwo.\n\n" for way in ("Ash", "Oak")
        ]
        return f"## {name}\n\nA calling.\n\n#### Health\n\nSix.\n\n{''.join(own)}#### Questions\n\nWhy?\n\n"

    source = Source("r.md", f"# Callings\n\n{''.join(map(paths, ('Seer', 'Smith', 'Scout')))}# Gear\n\nA rope.")
    parts = FORMATS["markdown"].read(Request(source, DEFAULT_VOCABULARY)).parts
    entries, _ = cut(Document(parts, is_whole_book=True), None, DEFAULT_VOCABULARY)
    assert [[str(own.heading) for own in entry.sections] for entry in entries[:3]] == [
        ["Health", "Questions"],
        ["Gift", "Mastery"],
        ["Gift", "Mastery"],
    ]


def test_a_heading_of_a_series_is_linked_only_in_its_chapter(here):
    kb = book(CHAPTERS)
    assert [[own.target for own in kb.references_from(f"a/{rule}")] for rule in ("crew", "blows")] == [
        ["a/step-two"],
        [],
    ]


def test_a_deleted_rule_that_is_still_named_fails_since_a_commit(run):
    rules = {"Mud Legs": "It wades.", "Heron": "It has Mud Legs and a beak.", "Eel": "It swims."}
    book(markdown(rules))
    for words in ("init -q", "add -A", "-c user.name=t -c user.email=t@example.invalid commit -qm first"):
        subprocess.run(["git", *words.split()], check=True)
    del rules["Mud Legs"]
    book(markdown(rules))
    run("check")
    assert 'Heron names "Mud Legs"' in run("check", "--since", "HEAD", code=1).stdout
    book(markdown(rules | {"Heron": "It has a beak."}))
    run("check", "--since", "HEAD")
