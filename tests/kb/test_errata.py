import pytest


@pytest.fixture
def since(project, run):
    def compare(before, now):
        project(e=before)
        run("export", "-o", "before.json")
        (diff,) = project(e=now).diff_since("before.json")
        return [(change.status, [(v.old, v.new, v.kind) for v in change.values]) for change in diff.changes]

    return compare


def test_a_changed_tag_is_a_value(since):
    assert since("## Brace [Core]\n\nDig.", "## Brace [Elite]\n\nDig.") == [("edited", [("Core", "Elite", "tag")])]


def test_an_erratum_in_a_conflicting_text_is_found(since, run):
    rules = "Recoil: Move back 1 inch.\nRecoil: Fall over on a {}+.\n"
    assert since(rules.format(4), rules.format(4)) == []
    assert since(rules.format(4), rules.format(5)) == [("edited", [("4+", "5+", "number")])]
    for format in ("text", "markdown", "html"):
        assert "In a conflicting text" in run("diff", "--since", "before.json", "--format", format).stdout


def test_a_conflicting_text_that_comes_or_goes_is_an_edit(since):
    one, two = "Recoil: Move back.\n", "Recoil: Move back.\nRecoil: Fall over.\n"
    assert since(one, two) == since(two, one) == [("edited", [])]


def test_a_section_called_tags_is_not_taken_for_the_tags(since):
    assert since(
        "## Brace\n\nDig.\n\n### Tags\n\nCore\n\n## Aim\n\nLook.", "## Brace [Core]\n\nDig.\n\n## Aim\n\nLook."
    )
