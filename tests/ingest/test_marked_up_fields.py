"""Markup and oddities inside data files."""

import json

import pytest

from support import dropped, reading, texts

WINDS = "Roll.\n| D6 | Wind |\n|---|---|\n| 1 | Calm |\nLand.\nRest."


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        (WINDS, "Roll.\n\nD6\tWind\n1\tCalm\n\nLand.\n\nRest."),
        ("Use [a kite](gear.md), _slowly_ ~~now~~.", "Use a kite, slowly ~~now~~."),
        ("# of kites: 2*3\n> 5 fails", "# of kites: 2*3\n\n> 5 fails"),
        ("<p>Take @Damage[1d8[cold]] and be @UUID[Compendium.a.b.C1]{Chilled}.</p>", "Take 1d8 cold and be Chilled."),
        ("Roll [[/r 1d4]] or [[/r 1d6 #gust]]{a gust}.", "Roll 1d4 or a gust."),
        ("Be {@condition Chilled|SKY} or {@b {@spell Gust|SKY|blown}}.", "Be Chilled or blown."),
        ("{@hit 4} to hit, {@dc 12}, {@damage 1d8}.", "+4 to hit, DC 12, 1d8."),
        ("Be @UUID[Item.Ab12Cd34Ef56Gh78].", "Be @UUID[Item.Ab12Cd34Ef56Gh78]."),
    ],
)
def test_a_field_shows_what_its_markup_means(written, shown):
    assert texts(reading(json.dumps([{"name": "Glide", "text": written}]))) == {"Glide": shown}


@pytest.mark.parametrize("separator", ",;\t")
def test_a_table_in_a_cell_leaves_the_file_a_csv(separator):
    found = reading(f'name{separator}text\nGlide{separator}"{WINDS}"\nAnchor{separator}Hold.\n')
    assert (found.format, list(texts(found))) == ("csv", ["Glide", "Anchor"])


def test_a_sum_is_no_rule_but_a_rule_may_be_called_total():
    found = reading("name,text,cost\nTotal Cover,Hide.,5\nSubtotal,,5\nTotal,Add all.,2\nGrand total:,,7 pts\n")
    assert list(texts(found)) == ["Total Cover", "Total"]


def test_comments_in_json():
    found = reading('/* draft */\n{"Glide": "See a//b.", // new\n"Anchor": "Hold /* fast */."}')
    assert texts(found) == {"Glide": "See a//b.", "Anchor": "Hold /* fast */."}
    assert dropped(found, "comment") == ["/* draft */", "// new"]


def test_a_text_held_as_a_tree():
    entries = [
        "Roll.",
        {"type": "table", "caption": "Winds", "colLabels": ["D6", "Wind"], "rows": [["1", "{@spell Calm|SKY}"]]},
        {"type": "entries", "name": "Landing", "entries": [{"type": "list", "items": ["Brake.", "Stand."]}]},
    ]
    (entry,) = reading(json.dumps({"feat": [{"name": "Glide", "entries": entries}]})).entries
    assert entry.whole_text() == "Roll.\n\nWinds\n\nD6\tWind\n1\tCalm\n\nLanding\n\n• Brake.\n• Stand."


@pytest.mark.parametrize(
    "written", ["•", "•••", "●●○ to use.", "Costs ● ● ○ now.", "Needs Wits •.", "Needs Wits • or Vigour •••."]
)
def test_a_rating_in_dots_is_no_list(written):
    assert texts(reading(json.dumps({"Glide": written}))) == {"Glide": written}


def test_a_link_in_typed_bold_is_still_a_link():
    (entry,) = reading(json.dumps({"Glide": "Be **{@condition Chilled}** now."})).entries
    assert [(run.target, run.styles) for run in entry.body[0].text.runs if run.styles] == [("Chilled", {"bold"})]


def test_a_line_of_stats_may_be_called_total_too():
    found = reading("name,reach,cost\nSling,12,1\nTotal Ruin,24,3\nTotal Cost,,4\n")
    assert list(texts(found)) == ["Sling", "Total Ruin"]


def test_a_project_says_what_its_own_apps_tags_show(project):
    settings = '[vocabulary]\ntag_parts = ["reach: 2"]\ntag_wordings = ["reach: {} paces"]\n'
    kb = project(settings=settings, e=json.dumps({"Glide": "Go {@reach 3}, or {@reach 4|far}."}))
    assert kb.rules[0].text == "Go 3 paces, or far."
