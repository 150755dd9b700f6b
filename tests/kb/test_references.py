import pytest

from support import markdown

KNOWN = [
    "Ember Ward (X)",
    "Glide",
    "Mirror Shot",
    "Fury",
    "Cold Fury",
    "Lobbed Weapons",
    "Brace",
    "Line",
    "Force",
    "Charge",
    "Slow and Steady",
    "One Shot",
    "Ward +1",
    "Стойкость",
]


def links(project, text, **options):
    kb = project(e=markdown({**dict.fromkeys(KNOWN, "Text."), "Citing": text}), **options)
    return [(r.text, r.target and r.target[2:], r.value) for r in kb.references_from("e/citing")]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("It gains Ember Ward(4+).", [("Ember Ward(4+)", "ember-ward", "4+")]),
        ("Take a Glide Path test; birds glide; it has the Glide special rule.", [("Glide", "glide", None)]),
        ("It gains [MIRROR SHOT].", [("MIRROR SHOT", "mirror-shot", None)]),
        ("It has the Cold Fury special rule.", [("Cold Fury", "cold-fury", None)]),
        ("It has the Lobbed special rule.", [("Lobbed", "lobbed-weapons", None)]),
        ('It obeys the "hold fast" rule.', [("hold fast", None, None)]),
        ('It obeys the "never more than two steps" rule.', []),
        ("Fire a Lobbed weapon.", [("Lobbed weapon", "lobbed-weapons", None)]),
        (
            "It has the Brace, Glide or Recoil special rules.",
            [("Brace", "brace", None), ("Glide", "glide", None), ("Recoil", None, None)],
        ),
        ("It has the Slow and Steady special rule.", [("Slow and Steady", "slow-and-steady", None)]),
        ("It has the Hot Fury special rule.", [("Hot Fury", None, None)]),
        ("It gains the Immune to Fury special rule.", [("Immune to Fury", None, None)]),
        ("It has the Eye of the Storm special rule.", [("Eye of the Storm", None, None)]),
        ("It has the ‘brace’ special rule.", [("brace", "brace", None)]),
        ("It gains Thorns(2).", [("Thorns(2)", None, "2")]),
        ("It has the Ward +1 special rule.", [("Ward +1", "ward-plus-1", None)]),
        ("It has the Стойкость special rule.", [("Стойкость", "стойкость", None)]),
        ("It is immune to fury.", [("fury", "fury", None)]),
        ("It casts *mirror shot*.", [("mirror shot", "mirror-shot", None)]),
        ("See [falling](rules.md#glide).", [("falling", "glide", None)]),
        ("Draw a Line of Sight on the Force Organisation chart.", []),
        ("It may charge, cannot Charge twice, and gains Warp Charge.", []),
        ("One shot is enough, or more than one shot.", []),
        ("See the Movement rules, and any other Special Rule or this Special Rule.", []),
        ("It has the Citing special rule.", []),
    ],
)
def test_what_links(project, text, expected):
    assert links(project, text) == expected


def test_a_project_sets_its_citing_words(project):
    assert links(project, "It has the Thorns perk.") == []
    assert links(project, "It has the Thorns perk.", settings='cites = ["perk"]') == [("Thorns", None, None)]


def test_a_section_can_be_cited(project):
    kb = project(
        e="## Flamer\n\nText.\n\n### Wall of Fire\n\nMore.\n\n## Torch\n\nIt has the Wall of Fire special rule.\n"
    )
    assert [(r.target, r.section) for r in kb.references] == [("e/flamer", "Wall of Fire")]
    assert [r.source for r in kb.references_to("e/flamer")] == ["e/torch"]


def test_a_misspelt_name_is_a_finding_with_its_place(project):
    kb = project(e=markdown({"Gravemarch": "Walk.", "Bones": "It has the *Gravmarch* special rule."}))
    (finding,) = kb.check()
    assert (finding.code, str(finding.place), finding.suggestion) == ("broken-reference", "e.txt:7:13", "Gravemarch")
    assert "Gravmarch" in kb.rule("e/bones").text


def test_a_name_that_fits_two_rules_is_ambiguous(project):
    kb = project(
        e=markdown(
            {
                "Aim (Bows)": "A.",
                "Aim (Guns)": "B.",
                "Scope": "Use the Aim special rule, or the Aim (Guns) special rule.",
            }
        )
    )
    assert [r.target for r in kb.references] == [None, "e/aim-guns"]
    assert [f.code for f in kb.check()] == ["ambiguous-reference"]


def test_references_stay_in_their_edition_or_say_where_they_go(project):
    veil = {"Smoke Veil": "Hide.", "Brace": "Dig."}
    kb = project(
        a=markdown(veil),
        b=markdown(veil),
        c=markdown({"Brace": "Dig.", "Fog": "Hide well.", "Scout": "It has the Brace and Smoke Veil special rules."}),
        d=markdown(veil),
        corrections='[[lineage]]\nold = "b/Smoke Veil"\nnew = "c/Fog"',
    )
    assert [(r.target, r.broken) for r in kb.references] == [("c/brace", False), ("b/smoke-veil", True)]
    assert [f.hint for f in kb.check()] == ["last defined in b; now Fog"]
    assert kb.graph().has_edge("c/scout", "c/brace")


def test_lost_lists_figures_pages_and_templates_are_notes(project):
    kb = project(e=";Mend: Pick one of the following options:\n:Then see the chart below (see page 9) and {{box}}.\n")
    assert {(f.code, f.severity) for f in kb.check()} == {
        (code, "note") for code in ("missing-list", "missing-figure", "page-reference", "unexpanded-template")
    }


@pytest.mark.parametrize(
    ("text", "broken"),
    [
        ("It has the following special rules: Stelth, Dread.", ["Stelth"]),
        ("It has the following special rules:\n\n- Dread\n- Wings (2)\n- It never flees.", ["Wings"]),
        ("Special Rules: Dread (4+) and Wings", ["Wings"]),
        ("It gains the special rule Stelth for a turn.", ["Stelth"]),
        ("It loses its Stelth ability.", ["Stelth"]),
        ("It loses its Old Ways ability.", ["Old Ways"]),
        ("See [Stelth](#stelth) and [Gear](#gear).", ["Stelth", "Gear"]),
        ("It uses its Spellcasting ability.", []),
        ("Add the Wisdom ability score.", []),
        ("Both the Movement and Shooting rules apply.", []),
        ("It has the Wings and Claws rules.", ["Wings", "Claws"]),
        ("See [Wealth](Wealth) and [Large](Large) or [Sharge](Sharge).", []),
        ("Abilities: Might, Wits", []),
        ("Ability: Dread, Once Per Game.", []),
        ("Special Rules: Dread, Hit and Hide.", []),
        ("Condition: Charged.", []),
        ("It needs one of the following conditions:\n\n- Dread\n- In Cover", []),
        ("Obey the following rules: Dread Knights never flee.", []),
    ],
)
def test_other_ways_to_cite_a_rule(project, text, broken):
    rules = dict.fromkeys(("Stealth", "Dread", "Charge", "Hit and Hide"), "Text.")
    kb = project(a=markdown({"Old Ways": "Gone."}), b=markdown({**rules, "Scout": text}))
    assert [finding.name for finding in kb.check() if finding.code == "broken-reference"] == broken


@pytest.mark.parametrize(
    ("address", "is_broken"),
    [("#make-camp", True), ("#travel", False), ("#rest--food-1", False), ("#here", False), ("#top", False)],
)
def test_a_link_to_a_heading_of_its_own_file_must_find_it(project, address, is_broken):
    kb = project(
        e=f'## Camp\n\nSee [that]({address}).\n\n## 2. Travel\n\n<a id="here"></a>Go.\n\n### Rest & *Food*\n\nEat.'
    )
    assert [own.code for own in kb.check()] == ["broken-reference"] * is_broken


def test_an_excerpt_of_a_page_may_link_to_the_rest(project):
    links = ", ".join(f"[part {name}](#part-{name})" for name in "abcde")
    assert not project(e=f"## Camp\n\nSee {links}.\n\n## Travel\n\nGo.").check()


@pytest.mark.parametrize(
    ("heading", "address"), [("Mêlée", "melee"), ("Hit &amp; Run", "hit--run"), (":fire: Combat", "combat")]
)
def test_a_site_may_spell_a_headings_address_in_its_own_way(project, heading, address):
    assert not project(e=f"## Camp\n\nSee [that](#{address}).\n\n## {heading}\n\nGo.").check()
