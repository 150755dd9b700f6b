"""No code knows a game: its words come from grammar, from the default vocabulary, or from the project."""

from dataclasses import fields

import pytest

from rulekb_ingest.evidence.vocabulary import Vocabulary
from rulekb_ingest.model.errors import InputError
from support import ROOT, markdown


@pytest.mark.parametrize("bearer", ["A model", "A hero", "Any starship", "Heroes", "If a wizard"])
def test_any_noun_may_bear_a_rule(project, bearer):
    has = "has" if bearer.startswith("If") else "with"
    assert [rule.name for rule in project(e=f"{bearer} {has} the Brace special rule digs in.").rules] == ["Brace"]


@pytest.mark.parametrize("lead", ["Move into contact", "An enemy hero", "It interacts"])
def test_with_alone_makes_no_bearer(project, lead):
    assert [rule.name for rule in project(e=f"{lead} with the Brace special rule.").rules] == [None]


@pytest.mark.parametrize(
    ("noun", "settings"), [("Weapons", ""), ("Spells", ""), ("Hexes", 'vocabulary.sorts = ["hex"]')]
)
def test_a_closing_noun_may_be_left_off(project, noun, settings):
    kb = project(
        a=markdown({"Lobbed": "It arcs."}),
        b=markdown({f"Lobbed {noun}": "They fly high.", "Mortar": "It has the Lobbed special rule."}),
        settings=settings,
    )
    assert [(reference.target, reference.broken) for reference in kb.references] == [
        (f"b/lobbed-{noun.lower()}", False)
    ]
    assert [link.basis for link in kb.lineage] == ["alias"]


def test_citing_words_reach_the_readers(project):
    sheet = "Perk,Effect\nBrace,Dig in.\nGlide,Fall.\n"
    assert [rule.name for rule in project(e=sheet, settings='cites = ["perk"]').rules] == ["Brace", "Glide"]
    book = "# Game\n\n## Perks\n\n" + "".join(f"**{name}.** It helps.\n\n" for name in ("Aim", "Dig", "Fly", "Run"))
    assert len(project(e=f"{book}## Moving\n\nWalk.").rules) == 2
    assert {"Aim", "Run"} < {
        rule.name for rule in project(e=f"{book}## Moving\n\nWalk.", settings='cites = ["perk"]').rules
    }


def test_a_project_adds_measures_and_opposites(project):
    editions = {"a": "Scout: It moves 3 hexes by day.\n", "b": "Scout: It moves 3 leagues by night.\n"}
    settings = '[vocabulary]\nmeasures = ["hex", "league"]\nopposites = ["day / night"]'
    assert project(**editions).diff("a", "b").changes[0].values == ()
    values = project(**editions, settings=settings).diff("a", "b").changes[0].values
    assert [(value.old, value.new) for value in values] == [("hexes", "leagues"), ("day", "night")]


def test_a_project_adds_a_sites_words(project):
    page = "Brace: Dig in.\nGlide: Fall.\nJoin the guild today!\n"
    assert "guild" in project(e=page).export()["rules"][1]["text"]
    assert project(e=page, settings='[vocabulary]\nsure_site_words = ["the guild"]').rule("e/glide").text == "Fall."


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('baerers = ["hero"]', r'\[vocabulary\]: unknown key "baerers". Did you mean "bearers"'),
        ("bearers = [3]", r'\[vocabulary\]: "bearers" must be a list of texts'),
        ('opposites = ["day"]', "must have two sides"),
    ],
)
def test_a_mistyped_vocabulary_is_refused(project, line, message):
    with pytest.raises(InputError, match=message):
        project(e="Glide: Fall.\n", settings=f"[vocabulary]\n{line}")


def test_a_word_is_never_a_pattern(project):
    kb = project(
        e="Glide: Fall (far).\n", settings='[vocabulary]\nplay = ["(", "a|b", "\\\\1", "@rules"]\nmeasures = ["[x"]'
    )
    assert kb.rule("e/glide").text == "Fall (far)."


def test_the_manual_has_every_list():
    manual = (ROOT / "docs/vocabulary.md").read_text(encoding="utf-8")
    assert [words.name for words in fields(Vocabulary) if f"`{words.name}`" not in manual] == []
