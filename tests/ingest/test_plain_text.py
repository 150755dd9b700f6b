import pytest

from rulekb_ingest.model.blocks import FusedTable, ListBlock, Table
from support import dropped, reading, texts

PAGE = """\
Special Rules

Contents

Here are all the rules of the game.

Brace

Set your shoulder, and wait.

A model with this special rule gains 1 Armour if it is:
  • in cover, or
  • prone.

Multiple Braces

Two models that Brace side by side gain 2.

Fury (X)

Grief burns hot.

A model with this special rule makes X extra strikes.

Glide

The kite-folk ride the wind.

A model with this special rule may fall 6" unharmed.

Smoulder

It will not stop glowing.

Roll a D6 each round.
Glide

The kite-folk ride the wind.

A model with this special rule may fall 6" unharmed.
Nerve Tests
Roll 2D6.

MIXED UNITS
Use the highest Nerve.
Contents

Log in to hide ads
© Somebody
"""


def test_a_page_dump_has_rules_sections_flavour_and_popups():
    found = reading(PAGE)
    assert found.format == "page-dump"
    assert [(str(e.heading), [str(s.heading) for s in e.sections]) for e in found.entries] == [
        ("Brace", ["Multiple Braces"]),
        ("Fury (X)", []),
        ("Glide", []),
        ("Smoulder", []),
        ("Glide", []),
        ("Nerve Tests", ["MIXED UNITS"]),
    ]
    assert str(found.entries[0].flavour) == "Set your shoulder, and wait."
    assert isinstance(found.entries[0].body[1], ListBlock)
    assert dropped(found, "introduction") == ["Here are all the rules of the game."]
    assert dropped(found, "site chrome")[-1] == "Contents\n\nLog in to hide ads\n© Somebody"


def test_without_flavour_every_heading_in_order_is_a_rule():
    names = ["Agile", "Agile Flyer", "Brace", "Fury", "Glide", "Help", "Search"]
    found = reading("".join(f"{name}\n\nThe bearer is better at it.\n\n" for name in names))
    assert list(texts(found)) == names
    assert not any(entry.flavour for entry in found.entries)


def test_a_heading_that_many_rules_share_is_a_section():
    names = ["Ambush", "Bulwark", "Crusade", "Descent"]
    found = reading("".join(f"{name}\n\nEffects\n\nGain {n} points.\n\n" for n, name in enumerate(names)))
    assert [(str(e.heading), str(e.sections[0].heading)) for e in found.entries] == [(n, "Effects") for n in names]


@pytest.mark.parametrize(
    ("lines", "rows"),
    [
        (
            "D6Result\n1Nothing happens.\n2-6The model burns.",
            [["D6", "Result"], ["1", "Nothing happens."], ["2-6", "The model burns."]],
        ),
        ('WeaponLong Range\nSling12"\nWar bow24"', [["Weapon", "Long Range"], ["Sling", '12"'], ["War bow", '24"']]),
        ("Weapon\tRange\nSling\t12", [["Weapon", "Range"], ["Sling", "12"]]),
        ('RangeSAPType\nSling12"35Light', None),
        ("Skill1234\nNeeded65+4+3+", None),
    ],
)
def test_a_table_is_restored_only_where_the_split_is_certain(lines, rows):
    table = reading(f"Burn\n\nRoll on this table:\n\n{lines}\n\nGlide\n\nFall slowly.\n").entries[0].body[1]
    if rows:
        assert isinstance(table, Table)
        assert [list(map(str, row)) for row in table.rows] == rows
    else:
        assert isinstance(table, FusedTable)
        assert "\n".join(map(str, table.lines)) == lines


def test_nameless_rules_have_a_summary_and_tags():
    found = reading(
        "Ashfall Preview\n\nA new edition is coming. It is all new.\n\n"
        "A model with this special rule digs in.\n\nHalve its damage.\nmodel sky clans\n\n"
        "It burns.\n\nRoll a D6. On a 6 it burns.\n\nweapon core\n\n"
        "Roll twice. Keep the best.\nweapon sky clans\n\nIt flies.\n\nMove 6.\nmodel core\n"
    )
    assert found.format == "tagged"
    assert [(e.heading, e.summary and str(e.summary), list(map(str, e.tags))) for e in found.entries] == [
        (None, "A model with this special rule digs in.", ["model", "sky clans"]),
        (None, "It burns.", ["weapon", "core"]),
        (None, None, ["weapon", "sky clans"]),
        (None, "It flies.", ["model", "core"]),
    ]
    assert dropped(found, "introduction") == ["Ashfall Preview\n\nA new edition is coming. It is all new."]


def test_a_paragraph_gets_back_its_bullets_and_its_fused_heading():
    first, second = reading(
        "It may surface, with limits: • Not near an enemy. • Not twice.\n"
        "It may fall safely. Glide and Brace If a model has both, it lands braced.\n"
    ).entries
    assert len(first.body[1].items) == 2
    assert [str(section.heading) for section in second.sections] == ["Glide and Brace"]


def test_rules_may_be_written_as_name_and_colon():
    found = reading('Recoil: move back 1".\nNote: never off the table.\nGlide: fall slowly.\n')
    assert texts(found) == {"Recoil": 'move back 1".\n\nNote: never off the table.', "Glide": "fall slowly."}


def test_wrapped_lines_are_joined():
    wrapped = (
        "Brace\n\nA model that did not move this turn may dig in, and then it gains one\n"
        "point of armour against all attacks from its front until it moves or\nfalls.\n\nGlide\n\nIt falls slowly.\n"
    )
    assert "gains one point of armour" in texts(reading(wrapped))["Brace"]


def test_web_words_in_a_rule_are_not_chrome():
    rules = {"Advertise": "Draw a card.", "Button Mash": "Click the dial twice.", "Heal": "Turn it back one click."}
    assert texts(reading("".join(f"{name}: {text}\n" for name, text in rules.items()))) == rules


SORTED = "".join(f"{name}\nIt is good at this.\n\n" for name in ("Brace", "Cower", "Dig", "Fury", "Glide"))


@pytest.mark.parametrize(
    ("text", "name", "body"),
    [
        ("Brace: Gain 1.\nGlide: Ignores terrain\nSentry: May shoot.", "Glide", "Ignores terrain"),
        ('Spark: Burn it.\nRange: 12"\n\nHeal: Mend it.\nRange: 6"', "Spark", 'Burn it.\n\nRange: 12"'),
        (f"Zealot\nIt never flees.\n\n{SORTED}", "Zealot", "It never flees."),
        (f"Ambush\nDeploy last\n\n{SORTED}", "Ambush", "Deploy last"),
        (f"{SORTED}Zeal\nImmune to Fear\nPrivacy Policy\nContact us", "Zeal", "Immune to Fear"),
        (
            f"{SORTED}Comments\nBob says: nice.\nLeave a Reply\nYour email address is safe.",
            "Glide",
            "It is good at this.",
        ),
    ],
)
def test_rules_at_the_edges_are_kept(text, name, body):
    found = reading(text)
    assert texts(found)[name] == body
    assert not dropped(found, "introduction")


SHORT_RULES = {
    "Agile": "+1 to Dodge rolls",
    "Brace": "This model digs in.",
    "Dash": "Ignores rough ground",
    "Fury": "This model strikes twice.",
    "They Hold the Line...": "This unit never flees.",
    "Tough": "+1 Toughness",
    "Zeal": "This model re-rolls 1s.",
}


@pytest.mark.parametrize(
    ("layout", "footer"),
    [
        ("{}\n\n{}\n\n", "Share this:\nFacebook\nReddit\n"),
        ("{} [edit | edit source]\n\n{}\n\n", "Categories: Rules\nContent is available under CC-BY-SA.\n"),
        ("{}[edit]\n{}\nBack to top\n\nAdvertisement\n", ""),
    ],
)
def test_short_rules_among_a_sites_links(layout, footer):
    assert texts(reading("".join(layout.format(*rule) for rule in SHORT_RULES.items()) + footer)) == SHORT_RULES


def test_each_rules_categories_are_no_footer():
    page = "Brace\n\nDig in.\nCategories: core\n\nGlide\n\nFall.\nCategories: sky\n"
    assert "Categories: sky" in texts(reading(page))["Glide"]


@pytest.mark.parametrize("marker", ["", ";"])
def test_a_name_may_hold_a_colon(marker):
    rules = {"Brace": "Effect: Dig in.", "Lore: Fire": "Burn it.", "Lore: Frost": "Freeze it."}
    assert texts(reading("".join(f"{marker}{name}: {text}\n" for name, text in rules.items()))) == rules


def test_a_name_may_start_with_a_sign_and_a_text_may_trail_off():
    page = "Gear\n\n+1 Sword\n\nIt cuts.\n\nRoll a D6...\n\nOn a 1 it breaks.\n\nShield\n\nIt blocks.\n"
    assert list(texts(reading(page))) == ["+1 Sword", "Shield"]


@pytest.mark.parametrize(
    "footer",
    [
        "Privacy\n\nAll names, vehicles and characters are © Acme, all rights reserved.\n",
        "Skip to main menu\nBack to search\n",
    ],
)
def test_a_footer_may_name_the_games_things(footer):
    assert list(texts(reading(SORTED + footer))) == ["Brace", "Cower", "Dig", "Fury", "Glide"]


def test_the_plural_of_a_sites_word_is_no_chrome():
    assert "Spy" in texts(reading(f"{SORTED}Spy\nThe hero knows all passwords.\nContacts\n"))


@pytest.mark.parametrize("margin", ["", "\t"])
def test_a_row_that_opens_with_an_empty_cell_keeps_its_columns(margin):
    rows = ["Gear\tReach\tHits", "Sling\t12\t1", "\t24\t2", "Stave\t1"]
    table = "\n".join(margin + row for row in rows)
    found = reading(f"Volley\nIt throws what it has.\n{table}\n\nBrace\nIt holds its ground.\n")
    assert texts(found)["Volley"].split("\n")[-4:] == rows
