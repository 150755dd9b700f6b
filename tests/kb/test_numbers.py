"""Cited numbers, and diffs that follow clauses."""

import pytest

from books import FLYING, MOVING, SHOOTING, book


@pytest.mark.parametrize(
    ("words", "cited"),
    [
        ("See rule 1.2.", ["1.2"]),
        ("It may climb (1.2).", ["1.2"]),
        ("See rules 1.1, 1.2, and 2.1.", ["1.1", "1.2", "2.1"]),
        ("Follow rules 1.1–3 in order.", ["1.1", "1.3"]),
        ("See § 2.1 and section 1.", ["2.1", "1"]),
        ('It moves 1.2" and weighs 2.1 tons.', []),
        ("See section 4.2 of the Tournament Policy.", []),
        ("See rule 1.2 in the Moving chapter.", ["1.2"]),
        ("It changed in version 1.2, for the 1st time.", []),
    ],
)
def test_cited_numbers(project, words, cited):
    kb = project(e=book(Moving=MOVING, Shooting=[*SHOOTING, words]))
    assert [reference.number for reference in kb.references if reference.number] == cited
    assert kb.check() == ()


def test_a_number_that_the_edition_lacks_is_broken(project):
    (finding,) = project(e=book(Moving=MOVING, Shooting=["See rule 1.9.", 'It has the "when struck" ability.'])).check()
    assert (finding.code, finding.name) == ("broken-reference", "1.9")


def test_a_clause_printed_out_of_order_cites_nothing(project):
    text = book(Moving=MOVING, Shooting=SHOOTING).replace("2.2.", "1.7.1. It was misprinted.\n\n2.2.")
    assert [own.code for own in project(e=text).check()] == ["doubtful-reading"]


def changed(diff):
    return {change.rule.name: change for change in diff.changes if change.status != "unchanged"}


def test_renumbering_is_no_edit_and_nor_is_a_citation_that_follows(project):
    old = book(Moving=[*MOVING, "See rule 2.2."], Shooting=SHOOTING)
    new = book(Moving=[*MOVING, "See rule 3.2."], Flying=FLYING, Shooting=SHOOTING)
    diff = project(a=old, b=new).diff("a", "b")
    assert {name: change.status for name, change in changed(diff).items()} == {"Flying": "added"}
    assert diff.renumbered == (("2", "3"), ("2.1", "3.1"), ("2.2", "3.2"))


def test_a_clause_is_followed_into_another_chapter_with_its_changed_value(project):
    jump = "A model may jump across any gap of up to {} paces, if it has room to land on the far side of that gap."
    old = book(Moving=[*MOVING, jump.format(2)], Flying=FLYING)
    diff = project(a=old, b=book(Moving=MOVING, Flying=[*FLYING, jump.format(3)])).diff("a", "b")
    assert diff.renumbered == (("1.4", "2.3"),)
    assert [(value.field, value.old, value.new) for value in changed(diff)["Flying"].values] == [("2.3", "2", "3")]


def test_a_citation_that_stayed_while_its_target_moved_is_a_change(project):
    moving = [*MOVING, "See rule 2.2."]
    diff = project(a=book(Moving=moving, Shooting=SHOOTING), b=book(Moving=moving, Flying=FLYING, Shooting=SHOOTING))
    (value,) = changed(diff.diff("a", "b"))["Moving"].values
    assert (value.old, value.new) == ("2.2 (Shooting, now 3.2)", "2.2 (Flying)")


def test_a_name_that_ends_in_its_parameter_is_no_trouble(project):
    kb = project(e="## Awe Factor {X}\n\nIt awes.\n\n## Giant\n\nIt is tall, and Awe Factor X applies to it.\n")
    assert kb.check() == ()


def test_a_missing_number_in_square_brackets_is_broken(project):
    (finding,) = project(e=book(Moving=MOVING, Shooting=["A shot hits.[1.2] A hit wounds.[2.9]"])).check()
    assert (finding.code, finding.name) == ("broken-reference", "2.9")


def test_a_number_that_only_has_parts_leads_to_the_first(project):
    kb = project(e="1. Moving\n\n1.1. A model walks.\n\n1.2.1. It may run.\n\n1.2.2. It may hop, as rule 1.2 allows.\n")
    assert kb.check() == ()


def test_sections_under_a_chapter_that_ends_in_zero(project):
    chapters = "".join(
        f"## {n}.0 {name}\n\nModels act in turn.\n\n### {n}.1 {name} Far\n\nIt is slow (see 2.1 and section 1).\n\n"
        for n, name in enumerate(("Moving", "Shooting"), 1)
    )
    kb = project(e=chapters)
    assert kb.check() == ()
    assert "2.1" in {reference.number for reference in kb.references}


def test_numbered_headings_that_differ_by_a_plural_are_two_rules(project):
    kb = project(e="## 1.1 Kings\n\nCrown one.\n\n## 1.2 Nobles\n\nThey go home.\n\n## 1.3 King\n\nHe winters here.\n")
    assert {rule.number for rule in kb.rules} == {"1.1", "1.2", "1.3"}


def test_a_number_is_not_cut_short_before_a_capital_letter(project):
    kb = project(e="## 1. Moving\n\n1.A. It walks.\n\n1.B. It runs.\n\n1.B.1. It tires (see 1.A), as rule 1.B says.\n")
    cited = [reference.number for reference in kb.references]
    assert "1.A" in cited
    assert "1" not in cited
