import pytest

from rulekb_ingest.model.blocks import plain_text
from rulekb_ingest.model.document import CONTENTS, PAGE_NUMBER
from support import dropped, reading

A, B, C, D = "A model may walk.", "A model may run.", "It cannot then shoot.", "A model rolls to hit."


def outline(found):
    return [(entry.number, str(entry.heading), [clause.number for clause in entry.clauses]) for entry in found.entries]


def clauses(found):
    return {clause.number: plain_text(clause.body) for entry in found.entries for clause in entry.clauses}


@pytest.mark.parametrize(
    ("text", "numbers"),
    [
        (
            f"701. Moving\n\n701.1. {A}\n\n701.2. {B}\n\n701.2a {C}\n\n702. Shooting\n\n702.1. {D}",
            "701.1 701.2 701.2a 702.1",
        ),
        (f"1. Moving\n1.1. {A}\n1.2. {B}\n1.2.1. {C}\n2. Shooting\n2.1. {D}", "1.1 1.2 1.2.1 2.1"),
        (f"1. Moving\n\n1-1. {A}\n\n1-2. {B}\n\n1-2-1. {C}\n\n2. Shooting\n\n2-1. {D}", "1-1 1-2 1-2-1 2-1"),
        (f"§ 4 Moving\n\n§ 4.1 {A}\n\n§ 4.2 {B}\n\n(a) {C}\n\n§ 5 Shooting\n\n§ 5.1 {D}", "4.1 4.2 4.2a 5.1"),
        (f"1. Moving\n\n1.1 {A}\n\n1.2 {B}\n\na. {C}\n\n2. Shooting\n\n2.1 {D}", "1.1 1.2 1.2a 2.1"),
        (
            f"## 1. Moving\n\n**1.1** {A}\n\n**1.2. **{B}\n\n- 1.2.1 {C}\n\n## 2. Shooting\n\n**2.1** {D}",
            "1.1 1.2 1.2.1 2.1",
        ),
        (
            f"<html><h2>1. Moving</h2><p>1.1 {A}<p>1.2 {B}<ol type=a><li>{C}</ol><h2>2. Shooting</h2><p>2.1 {D}",
            "1.1 1.2 1.2a 2.1",
        ),
        (f"1. Moving\n\n1.1.{A}\n\n1.3. {B}\n\n1.3.1. {C}\n\n2. Shooting\n\n2.1. {D}", "1.1 1.3 1.3.1 2.1"),
        (f"## 1. Moving\n\n1.1. {A}\n\n1.2. {B} 1.2.1. {C}\n\n## 2. Shooting\n\n2.1. {D}", "1.1 1.2 1.2.1 2.1"),
        (
            f"101.\n\n## Moving\n\n101.1.\n\n{A}\n\n101.2.\n\n{B}\n\n"
            f"101.2.a.\n\n{C}\n\n102.\n\n## Shooting\n\n102.1.\n\n{D}",
            "101.1 101.2 101.2.a 102.1",
        ),
    ],
    ids="hundreds dots hyphens signs letters bold html gap-and-no-space run-on margin".split(),
)
def test_each_style_of_numbering(text, numbers):
    found = reading(text)
    assert [name for _, name, _ in outline(found)] == ["Moving", "Shooting"]
    assert clauses(found) == dict(zip(numbers.split(), (A, B, C, D), strict=True))


def test_contents_examples_and_a_glossary():
    found = reading(
        f"Skyfall\n\nContents\n\n1. Moving\n2. Shooting\n\n1. Moving\n\n1.1. {A}\n\n"
        f"Example: It walks 4 paces.\n\n1.2. {B}\n\n"
        f"2. Shooting\n\n2.1. {D}\n\nGlossary\n\nPace\nOne inch. See rule 1.1.\n\nVolley\nMany shots. See rule 2.1.\n"
    )
    assert outline(found) == [
        ("1", "Moving", ["1.1", "1.2"]),
        ("2", "Shooting", ["2.1"]),
        (None, "Pace", []),
        (None, "Volley", []),
    ]
    assert clauses(found)["1.1"] == f"{A}\n\nExample: It walks 4 paces."
    assert dropped(found, CONTENTS) == ["1. Moving\n2. Shooting"]


def test_a_page_number_set_as_a_heading_is_no_rule():
    found = reading(f"## 1. Moving\n\n1.1. {A}\n\n## 2\n\n1.2. {B}\n\n1.3. {C}\n")
    assert outline(found) == [("1", "Moving", ["1.1", "1.2", "1.3"])]
    assert dropped(found, PAGE_NUMBER) == ["2"]


@pytest.mark.parametrize(
    "lines",
    [
        ["1-2 The gun jams.", "3-4 The gun fires.", "5-6 The gun fires twice."],
        ["0.5 Light loads slow nobody.", "1.5 Heavy loads slow a model.", "2.5 Nobody can lift these."],
        ["1. The gun jams.", "2. The gun fires.", "3. The gun fires twice."],
    ],
)
def test_dice_results_and_decimals_are_not_numbering(lines):
    found = reading("## Misfire\n\nRoll a die.\n\n" + "\n\n".join(lines) + "\n\n## Brace\n\nIt digs in.\n")
    assert outline(found) == [(None, "Misfire", []), (None, "Brace", [])]
    assert all(line in plain_text(found.entries[0].body) for line in lines)


def test_a_decimal_that_ends_a_sentence_starts_no_clause():
    text = f"1. Moving\n\n1.1. {A}\n\n1.2. It multiplies its cost by 1.3. Then it adds 1.4.\n\n2. Shooting\n\n2.1. {D}"
    assert list(clauses(reading(text))) == ["1.1", "1.2", "2.1"]


def test_cases_in_which_each_digit_is_a_level():
    found = reading(f"2.0 MOVING\n\n2.1 Walking\n\n2.11 {A}\n\n2.12 {B}\n\n2.2 Aiming\n\n2.21 {C}\n\n2.22 {D}")
    assert outline(found) == [
        ("2.0", "MOVING", []),
        ("2.1", "Walking", ["2.11", "2.12"]),
        ("2.2", "Aiming", ["2.21", "2.22"]),
    ]


def test_paragraphs_in_brackets_and_numbers_in_a_table():
    assert clauses(reading(f"## § 1 Moving\n\n(1) {A}\n\n(2) {B}\n\n## § 2 Aim\n\n(1) {D}")) == {
        "1(1)": A,
        "1(2)": B,
        "2(1)": D,
    }
    table = f"## 1. Moving\n\n| No. | Rule |\n|---|---|\n| 1.1 | {A} |\n| 1.2 | {B} |\n| 1.3 | {C} |\n"
    assert clauses(reading(table)) == {"1.1": A, "1.2": B, "1.3": C}


def test_a_line_that_was_broken_before_a_number_goes_on():
    found = reading(
        f"1. Moving\n1.1 A model may walk, unless it is held as in rule\n1.2 or is stunned.\n1.2 {B}\n1.3 {C}"
    )
    assert clauses(found)["1.1"] == "A model may walk, unless it is held as in rule 1.2 or is stunned."


def test_a_chapter_may_open_with_a_section_zero():
    found = reading(f"1 Basics\n1.0 General\n1.0.1 {A}\n1.1 Moving\n1.1.1 {B}\n2 Combat\n2.0 General\n2.0.1 {D}\n")
    assert [(number, name) for number, name, _ in outline(found)][2:] == [
        ("1.1", "Moving"),
        ("2", "Combat"),
        ("2.0", "General"),
    ]
    assert clauses(found)["1.1.1"] == B


def test_lettered_clauses_may_stand_before_numbered_parts():
    found = reading(f"1.1 Moving\n1.1.a {A}\n1.1.b {B}\n1.1.1 Cover\n1.1.1.a {C}\n1.2 Shooting\n1.2.a {D}\n")
    assert list(clauses(found)) == ["1.1.a", "1.1.b", "1.1.1.a", "1.2.a"]


@pytest.mark.parametrize(
    ("text", "numbers"),
    [
        (
            f"# Moving\n\n**1.1** {A}\n\n**1.2** It stops if:\n\n**1.2.1** it is tired.\n\n**1.3** or it falls.",
            "1.1 1.2 1.2.1 1.3",
        ),
        (f"1. Moving\n1.1 {A}\n♦1.2 {B}\n1.3 {C}\n", "1.1 1.2 1.3"),
        (f"## 1. Moving\n\n1.A. {A}\n\n1.B. {B}\n\n1.B.1. {C}\n", "1.A 1.B 1.B.1"),
        (f"## 1. Moving\n\n### 1.1. {A}\n\n      - **1.1.1.** {B}\n      - **1.1.2.** {C}\n", "1.1 1.1.1 1.1.2"),
    ],
    ids=["lower case", "change mark", "capital letters", "converted"],
)
def test_clauses_as_other_books_print_them(text, numbers):
    assert list(clauses(reading(text))) == numbers.split()


def test_a_summary_after_the_index_is_a_rule():
    book = (
        f"## 1. Moving\n\n1.1 {A}\n\n1.2 {B}\n\n1.3 {C}\n\n## Index\n\nWalking, 1.1\n\n### Supply\n\nForts feed all.\n"
    )
    assert [name for _, name, _ in outline(reading(book))] == ["Moving", "Supply"]


def test_numbered_headings_outrank_a_long_glossary():
    rules = f"## 1.0 Moving\n\n{A}\n\n### 1.1 Running\n\n{B}\n\n### 1.2 Tiring\n\n{C}\n\n"
    terms = "".join(f"#### Term {letter}\n\nSee 1.1, or else (1.2).\n\n" for letter in "ABCDEFGHIJKLMNOPQRSTUVWXYZ")
    assert [number for number, _, _ in outline(reading(f"{rules}## Key Terms\n\n{terms}"))][:3] == ["1.0", "1.1", "1.2"]


@pytest.mark.parametrize(("one", "many"), [("King", "Kings"), ("Ability", "Abilities"), ("Torch", "Torches")])
def test_numbered_headings_that_differ_only_by_a_plural_keep_their_numbers(one, many):
    found = reading(f"## 1.1 {one}\nIt holds.\n## 1.2 {many}\nThey wait.\n## 1.3 Glide\nIt falls.\n")
    assert [str(entry.heading) for entry in found.entries] == [f"1.1 {one}", f"1.2 {many}", "Glide"]
