from itertools import permutations

import pytest

from books import MOVING, SHOOTING, book
from rulekb import InputError
from support import markdown

RULES = {
    "Brace": "Dig in. It cannot use the Glide special rule.",
    "Glide": "Fall slowy to the ground. Dive: Fall fast.\n\n### Roofs\n\nLand on top.",
    "Sling": 'Use this profile:\n\nRangeSAP\n\nSling12"35',
}


@pytest.fixture
def corrected(project):
    def load(corrections, rules=RULES):
        kb = project(e=markdown(rules), corrections=corrections)
        assert [f.message for f in kb.check() if f.code == "stale-correction"] == []
        return kb, {rule["id"][2:]: rule for rule in kb.export()["rules"]}

    return load


def test_rename_and_alias(corrected):
    kb, rules = corrected(
        '[[alias]]\nrule = "Soar"\naliases = ["Fly"]\n[[name]]\nquote = "FALL  slowy"\nname = "Soar (X)"'
    )
    assert [rules["soar"][key] for key in ("parameter", "named_by", "aliases")] == ["X", "curated", ["Fly"]]
    assert [finding.hint for finding in kb.check()] == ["now Soar"]


def test_drop_and_nest(corrected):
    _, rules = corrected('[[drop]]\nrule = "Sling"\n[[nest]]\nrule = "Glide"\nunder = "Brace"')
    assert list(rules) == ["brace"]
    assert [section["name"] for section in rules["brace"]["sections"]] == ["Glide", "Roofs"]


def test_split_at_a_section_and_at_words(corrected):
    _, rules = corrected(
        '[[split]]\nrule = "Glide"\nat = "Roofs"\n[[split]]\nrule = "Glide"\nat = "Dive:"\nname = "Dive"'
    )
    assert [rules[id_]["text"] for id_ in ("glide", "dive", "roofs")] == [
        "Fall slowy to the ground.",
        "Fall fast.",
        "Land on top.",
    ]


def test_a_rule_that_is_split_off_does_not_get_the_others_figures(project):
    rows = "Name,Cost,Text\nSpark,3,Burn it well. Frost: Chill it well.\nGust,2,Push it far away from you.\n"
    kb = project(e=rows, corrections='[[split]]\nrule = "Spark"\nat = "Frost:"\nname = "Frost"')
    assert kb.rule("e/spark").fields == (("Cost", "3"),)
    assert (kb.rule("e/frost").fields, kb.rule("e/frost").sections) == ((), ())


def test_split_two_rules_that_share_a_heading(project):
    kb = project(e="Aim: For bows.\nAim: For guns.\n", corrections='[[split]]\nquote = "for guns"\nqualifier = "Guns"')
    assert [(rule.id, rule.name) for rule in kb.rules] == [("e/aim", "Aim"), ("e/aim-guns", "Aim")]
    assert not kb.check()


def test_table_and_wording(corrected):
    _, rules = corrected(
        """[[table]]\nrule = "Sling"\nrows = ["|Range|S|AP", 'ling|12"|3|5']\n"""
        '[[wording]]\nrule = "Glide"\nold = "Fall slowy to"\nnew = "Fall slowly to"'
    )
    assert rules["sling"]["tables"] == [[["", "Range", "S", "AP"], ["Sling", '12"', "3", "5"]]]
    assert rules["glide"]["text"].startswith("Fall slowly to the ground.")
    assert rules["glide"]["corrections"] == [{"old": "slowy", "new": "slowly"}]


def test_force_and_forbid_a_link(corrected):
    kb, _ = corrected(
        '[[unlink]]\nrule = "Brace"\nto = "Glide"\n[[link]]\nrule = "Glide"\ntext = "the ground"\nto = "Brace"'
    )
    assert [(r.source, r.text, r.target) for r in kb.references] == [("e/glide", "the ground", "e/brace")]


@pytest.mark.parametrize(
    ("correction", "nearest"),
    [
        ('[[name]]\nrule = "Glyde"\nname = "Soar"', "Glide"),
        ('[[name]]\nquote = "fall slowly to the"\nname = "Soar"', "Fall slowy to the"),
        ('[[drop]]\nquote = "Glide"', None),
        ('[[wording]]\nrule = "Glide"\nold = "Fall"\nnew = "Drop"', None),
        ('[[table]]\nrule = "Sling"\nrows = ["Range|S|D", "Sling|12"]', "RangeSAP"),
    ],
)
def test_a_correction_that_does_not_fit_is_reported_and_not_applied(project, correction, nearest):
    untouched = project(e=markdown(RULES)).export()
    kb = project(e=markdown(RULES), corrections=f"# Mine\n{correction}")
    (finding,) = kb.check()
    assert (finding.code, str(finding.place)) == ("stale-correction", "corrections.toml:2:1")
    assert finding.suggestion == nearest or (nearest is None and "Glide" in finding.message + str(finding.name))
    assert kb.export() == untouched


def test_a_correction_of_the_wrong_kind_is_told_the_right_one(project):
    (finding,) = project(e=markdown(RULES), corrections='[[drop]]\nrule = "Sling"\nkind = "weapon"').check()
    assert finding.message.endswith('the kind of "Sling" is rule, not weapon')


def test_an_acceptance_covers_its_own_finding_only(project):
    accept = '[[accept]]\ncode = "broken-reference"\nrule = "{}"\nabout = "Thorns"\nreason = "Elsewhere."\n'
    cites = "It has the Thorns and Barbs special rules."
    kb = project(
        e=markdown({"Hedge": cites, "Rose": cites, "Oak": "Tall."}),
        corrections=accept.format("Hedge") + accept.format("Oak"),
    )
    assert [(f.code, f.rule, f.name, f.accepted) for f in kb.check()] == [
        ("unused-acceptance", None, "Thorns", False),
        ("broken-reference", "e/hedge", "Thorns", True),
        ("broken-reference", "e/hedge", "Barbs", False),
        ("broken-reference", "e/rose", "Thorns", False),
        ("broken-reference", "e/rose", "Barbs", False),
    ]


@pytest.mark.parametrize(
    ("correction", "message"),
    [
        ('[[nmae]]\nrule = "Glide"', 'unknown key "nmae". Did you mean "name"'),
        ('[[name]]\nrule = "Glide"', r'corrections.toml:1: \[\[name\]\]: "name" is missing'),
        ('[[name]]\nname = "Soar"', "say which entry"),
        ('[[drop]]\nedition = "ee"\nrule = "Glide"', 'unknown edition "ee". Did you mean "e"'),
        ("[[drop]]\nrule = 3", "must be text"),
        ("[[drop]\n", "not valid TOML.*line 1"),
    ],
)
def test_a_mistyped_correction_is_refused(project, correction, message):
    with pytest.raises(InputError, match=message):
        project(e=markdown(RULES), corrections=correction)


@pytest.mark.parametrize(
    "correction",
    ['[[drop]]\nrule = "Sunder"', """[[wording]]\nrule = "Sunder (Melee)"\nold = '5"'\nnew = '6"'"""],
)
def test_a_near_miss_is_never_taken_for_a_match(project, correction):
    kb = project(e=markdown({"Sunder (Melee)": 'Reach 1.5".'}), corrections=correction)
    assert ([rule.text for rule in kb.rules], [f.code for f in kb.check()]) == (['Reach 1.5".'], ["stale-correction"])


def test_nesting_works_in_any_order(compendium):
    under = {"Glide": "Brace", "Sling": "Glide", "Stone": "Sling", "Dash": "Brace"}
    nests = [f'[[nest]]\nrule = "{rule}"\nunder = "{parent}"' for rule, parent in under.items()]
    for order in permutations(nests):
        kb = compendium(e=markdown(RULES | {"Stone": "Throw it.", "Dash": "Run."}), corrections="\n".join(order))
        outline = [(str(section.heading), section.depth) for section in kb.rule("e/brace").entry.sections]
        glide = [("Glide", 1), ("Roofs", 2), ("Sling", 2), ("Stone", 3)]
        assert outline in ([*glide, ("Dash", 1)], [("Dash", 1), *glide])


def test_a_nested_entry_keeps_its_figures_on_the_page(project, run, here):
    project(
        e="Name,Range,Power\nSling,12,3\nStone,17,9\nBow,24,4\n",
        corrections='[[nest]]\nrule = "Stone"\nunder = "Sling"',
    )
    run("build")
    page = (here / "_site/e/sling.html").read_text("utf-8")
    assert "<dd>12</div>" in page
    assert "<p>17</p>" in page


def test_a_nested_profile_keeps_its_figures(project):
    figures = '<characteristic name="Range">17</characteristic><characteristic name="S">9</characteristic>'
    data = (
        '<catalogue id="c" name="Wardens"><sharedRules><rule id="r" name="Brace"><description>Dig in.</description>'
        '</rule></sharedRules><sharedProfiles><profile id="p" name="Stone" typeName="Weapon">'
        f"<characteristics>{figures}</characteristics></profile></sharedProfiles></catalogue>"
    )
    kb = project(e=data, corrections='[[nest]]\nrule = "Stone"\nunder = "Brace"')
    assert kb.rule("e/brace").sections == (("Stone", "Range: 17\n\nS: 9"),)


def test_a_nested_rule_keeps_its_number(project):
    text = book(Moving=[*MOVING, "To fire, see rule 2."], Shooting=SHOOTING)
    kb = project(e=text, corrections='[[nest]]\nrule = "Shooting"\nunder = "Moving"')
    assert [(r.number, r.target, r.broken) for r in kb.references] == [("2", "e/moving", False)]


def test_dropped_rule_text_is_reported_and_can_be_kept(project):
    text = "# Game\n\nWelcome.\n\nZeal\n\nThis model gains +1.\n\n" + markdown({"Brace": "Dig.", "Glide": "Fall."})
    assert [(f.code, f.place.line) for f in project(e=text).check()] == [("dropped-rule", 7)]
    kb = project(e=text, corrections='[[keep]]\nquote = "Zeal"')
    assert (kb.rule("e/zeal").text, kb.check()) == ("This model gains +1.", ())


INTRODUCED = "# Game\n\nZeal\n\nThis model gains +1.\n\nBuy our dice.\n\n" + markdown(
    {"Brace": "Dig.", "Glide": "Fall."}
)


def test_kept_text_ends_at_the_words_given_or_is_not_kept(project):
    keep = '[[keep]]\nquote = "Zeal"\nuntil = "{}"'
    assert project(e=INTRODUCED, corrections=keep.format("Buy our")).rule("e/zeal").text == "This model gains +1."
    kb = project(e=INTRODUCED, corrections=keep.format("Buy their"))
    assert not kb.find("Zeal")
    assert "stale-correction" in [finding.code for finding in kb.check()]


def test_a_borrowed_keep_is_never_stale(project, here):
    (here / "lender").mkdir()
    (here / "lender/rulekb.toml").write_text('[[edition]]\nid = "e"\nsources = ["e.txt"]')
    (here / "lender/corrections.toml").write_text('[[keep]]\nquote = "Words of another file"')
    assert project(e=markdown({"Brace": "Dig.", "Glide": "Fall."}), settings='borrow = ["lender"]').check() == ()


def test_hidden_text_is_reported_unless_it_repeats_a_rule(project):
    text = "<p>Add +1 &amp; wait.</p>"
    page = f"<h2>Brace</h2>{text}<div hidden><b>Brace</b>{text}</div><h2>Dash</h2><p>Run."
    assert project(e=page).check() == ()
    page += "<div hidden><h3>Zeal</h3><p>This model gains <b>+1</b>.</p></div>"
    assert [finding.code for finding in project(e=page).check()] == ["dropped-rule"]
    kb = project(e=page, corrections='[[keep]]\nquote = "Zeal"')
    assert (kb.rule("e/zeal").text, kb.check()) == ("This model gains +1.", ())


def test_a_row_with_too_many_cells_is_reported(project):
    kb = project(e="Name,Text,Cost\nBrace,Dig in, unless prone.,5\n")
    assert [(f.code, f.place.line) for f in kb.check()] == [("ragged-row", 2)]


@pytest.mark.parametrize(("old", "new"), [("on a 4", "on a 4+"), ("may", "may not")])
def test_a_wording_is_not_applied_twice_once_the_source_is_mended(project, old, new):
    text = "It may not charge, and saves on a 4+."
    kb = project(e=markdown({"Brace": text}), corrections=f'[[wording]]\nrule = "Brace"\nold = "{old}"\nnew = "{new}"')
    assert (kb.rule("e/brace").text, [finding.code for finding in kb.check()]) == (text, ["stale-correction"])


@pytest.mark.parametrize(
    ("text", "old", "new", "corrected"),
    [
        ("An élan, no mélange, no bélan.", "élan", "urge", "An urge, no mélange, no bélan."),
        ("Кот, который спит.", "кот", "Пёс", "Пёс, который спит."),
        ("A cat of this category.", " cat ", " dog ", "A dog of this category."),
        ("模型移动两步。", "两步", "三步", "模型移动三步。"),
    ],
)
def test_a_wording_replaces_whole_words_in_any_script(project, text, old, new, corrected):
    wording = f'[[wording]]\nrule = "Brace"\nold = "{old}"\nnew = "{new}"\nevery = true'
    assert project(e=markdown({"Brace": text, "Dash": "Run."}), corrections=wording).rule("e/brace").text == corrected


STOCK = "A model with this special rule "


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("Volley (2 points): {}\nDash: Run.", "Volley (3 points): {}\nDash: Run."),
        ("Sentry: {}\nDash: Run.", "Watchman (formerly Sentry): {}\nDash: Run."),
        (
            STOCK + "hides among reeds. {}\n\nWalls block sight.",
            STOCK + "hides among reeds. {}\n\nDash: Run.\n\n" + STOCK + "swims.",
        ),
    ],
)
def test_an_acceptance_outlasts_a_harmless_scrape(project, run, here, before, after):
    project(e=before.format("It has the Gone special rule."))
    run("check", "--accept")
    (here / "e.txt").write_text(after.format("It has the Gone special rule."))
    run("check")
