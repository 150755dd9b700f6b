import pytest

from rulekb.language.names import Name, fold, parse_heading
from support import assert_folds_names_as_the_cases_say, markdown


@pytest.mark.parametrize(
    ("heading", "name"),
    [
        ("Ember Ward(X)", Name("Ember Ward", "X")),
        ("Glide/Kite Harness", Name("Glide/Kite Harness", aliases=("Glide", "Kite Harness"))),
        ("Steadfast: (formerly Iron Nerve)", Name("Steadfast", formerly=("Iron Nerve",))),
        ("Blinded [Condition]", Name("Blinded", tags=("Condition",))),
        ("Weapon Skill (WS)", Name("Weapon Skill (WS)", aliases=("Weapon Skill", "WS"))),
        ('Big Blast (5"/7")', Name('Big Blast (5"/7")')),
    ],
)
def test_a_heading_has_fields(heading, name):
    assert parse_heading(heading) == name


def test_which_names_are_the_same():
    assert_folds_names_as_the_cases_say(lambda names: list(map(fold, names)))


def test_ids_come_from_names_not_from_order(project):
    names = ["Résistance", "Стойкость", "不屈", "Ward +1", "Ward -1", "Index", "../Up", "Con", "???", "Long " * 60]
    ids = [
        {rule.name: rule.id for rule in project(a=markdown(dict.fromkeys(order, "Text."))).rules}
        for order in (names, names[::-1])
    ]
    assert ids[0] == ids[1]
    assert len(set(ids[0].values())) == len(names)
    assert [ids[0][name] for name in ("Ward -1", "Index", "../Up")] == ["a/ward-minus-1", "a/index-rule", "a/up"]
