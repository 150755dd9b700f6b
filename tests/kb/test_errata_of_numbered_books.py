"""Errata and questions that cite a clause by its number."""

import json
import subprocess
from pathlib import Path

import pytest

import rulekb

NUMBERED = """1. Moving

1.1. A crew moves one tile in a turn.

1.2. A crew may not cross a wall. Gates are not walls.

1.3. A wounded crew stays where it is. See rule 1.1.

2. Fighting

2.1. The attacker rolls two dice.

2.2. The defender rolls one die.

2.3. Ties go to the defender.
"""


def test_a_clause_is_found_by_its_number(amended):
    errata = "1.2: Delete the second sentence.\n\nRule 2.1 - Change ‘two’ to ‘three’.\n\n"
    errata += "2.3: Replace this clause with: Ties are rolled again.\n"
    export = amended(NUMBERED, errata, source="book.txt", name="faq.txt")
    clauses = {own["number"]: own["text"] for rule in export["rules"] for own in rule["clauses"]}
    assert [(own["status"], own["clause"]) for own in export["amendments"]] == [
        ("applied", n) for n in ("1.2", "2.1", "2.3")
    ]
    assert (clauses["1.2"], clauses["2.1"]) == ("A crew may not cross a wall.", "The attacker rolls three dice.")
    assert (clauses["2.2"], clauses["2.3"]) == ("The defender rolls one die.", "Ties are rolled again.")


@pytest.mark.parametrize(
    ("errata", "changed"),
    [
        ("1.1 Change ‘one’ to ‘two’.", {"1.1": "A crew moves two tile in a turn."}),
        ("2.3 should read: Ties go to the attacker.", {"2.3": "Ties go to the attacker."}),
        ("## Rule 2.1\n\nChange the first sentence of 2.2 to ‘The defender rolls two dice.’", {}),
        ("## Fighting\n\nChange ‘rolls’ in 2.2 to ‘casts’.", {"2.2": "The defender casts one die."}),
        ("## 2. Fighting\n\nAdd the following rule: ‘2.4. The loser flees.’", {"2.4": "The loser flees."}),
        ("## 2. Fighting\n\nAdd the following rule: ‘2.2. The loser flees.’", {}),
        ("## Rule 2.4\n\nAdd the following rule: ‘2.4. The loser flees.’", {"2.4": "The loser flees."}),
        ("## Rule 2.2\n\nAdd a new rule after 2.2: ‘The loser flees.’", {}),
        ("## Rules 2.1 and 2.2\n\nDelete these rules.", {}),
    ],
)
def test_only_the_clause_that_is_meant_changes(amended, errata, changed):
    def clauses(export):
        return {own["number"]: own["text"] for rule in export["rules"] for own in rule["clauses"]}

    before = clauses(amended(NUMBERED, source="book.txt"))
    export = amended(NUMBERED, errata, source="book.txt")
    assert clauses(export) == before | changed
    assert ([own["kind"] for own in export["amendments"]], bool(rulekb.load().check())) == (["erratum"], not changed)


def test_a_question_may_be_dated_or_signed_and_cite_in_brackets(amended):
    errata = "Q: Is it so?\n\nA: No.\n\n**May a crew climb (1.2)? (Updated)**\n\nNo.\n\n"
    errata += "Q (Ann): Who wins under rule 2.3?\n\nA: The defender.\n"
    assert [own["clause"] for own in amended(NUMBERED, errata, source="book.txt")["amendments"]] == [None, "1.2", "2.3"]


RENUMBERED = NUMBERED.replace("1.3. A", "1.4. A").replace("1.2. A", "1.2. A crew may rest.\n\n1.3. A")
QUESTION = "Q: May a crew climb, in spite of rule 1.2?\nA: No.\n"


@pytest.mark.parametrize(("date", "found"), [("2025-02-01", [("shifted-reference", "1.3")]), ("2025-07-01", [])])
def test_a_number_in_an_older_amendment_has_shifted(amended, date, found):
    amended(RENUMBERED, source="book.txt", old_txt=NUMBERED, faq_txt=QUESTION)
    revision = '[[edition.revision]]\nid = "2025-01"\nsources = ["old.txt"]'
    with Path("rulekb.toml").open("a") as settings:
        settings.write(f'date = 2025-06-01\namendments = [{{ path = "faq.txt", date = {date} }}]\n{revision}')
    assert [(own.code, own.suggestion) for own in rulekb.load().check()] == found


def test_numbers_in_pages_and_amendments_have_shifted_since_a_commit(amended, run):
    amended(NUMBERED, QUESTION, source="book.txt", name="faq.txt", guide_md="# Guide\n\nWalls are in rule 1.2.")
    Path("rulekb.toml").write_text('pages = ["guide.md"]\n' + Path("rulekb.toml").read_text())
    for words in ("init -q", "add -A", "-c user.name=t -c user.email=t@example.invalid commit -qm first"):
        subprocess.run(["git", *words.split()], check=True)
    Path("book.txt").write_text(RENUMBERED)
    findings = json.loads(run("check", "--since", "HEAD", "--format", "json", code=1).stdout)["findings"]
    assert [(own["code"], own["file"]) for own in findings] == [
        ("shifted-reference", own) for own in ("faq.txt", "guide.md")
    ]
