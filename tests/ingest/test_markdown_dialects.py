"""Markdown as note-taking tools, converters and typesetters extend it."""

import pytest

from rulekb_ingest.model.blocks import passages
from rulekb_ingest.model.document import HIDDEN, PAGE_NUMBER
from support import dropped, reading, texts


def glide(written):
    found = reading(f"## Glide\n\n{written}\n\n## Anchor\n\nHold fast.\n")
    assert list(texts(found)) == ["Glide", "Anchor"]
    return found


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ("Fall.\n\n<!--\n## Soar\n\nRise 9.\n-->", "Fall."),
        ("Fall. <!-- or\n\nnot --> Land.", "Fall. Land."),
        ("Fall %%was 4%% far.\n\n%%\n## Soar\n\nRise.\n%%", "Fall far."),
        ("Type `%%` or `<!--`, then `%%` or `-->`.", "Type %% or <!--, then %% or -->."),
        ("Fall.\n\n[//]: # (mend 3)", "Fall."),
        ('Use [a kite][k] or [Anchor].\n\n[k]: #kite "Kite"\n[anchor]: other.md', "Use a kite or Anchor."),
        ("[Cost]: 1/turn", "[Cost]: 1/turn"),
        ("Fall. ![][i]\n\n[i]: <data:image/png;base64,AAAA>", "Fall."),
        ("Fall. ![][i]\n\n[i]: data:image/svg+xml;base64,AAAA", "Fall."),
        ("Fall.[^a] Land.\n\n[^a]: Not *far*.\n\n    Ever.", "Fall. (Not far. Ever.) Land."),
        ("Fall.\n\n[^a]: Never called.", "Fall.\n\nNever called."),
        ("Use [Kite]{.underline}, [it](a.md){#b} and `c`{.d}.\n{: .note}", "Use Kite, it and c."),
        ("Pay {2}{R} or [1]{3}.", "Pay {2}{R} or [1]{3}."),
        (":::: {.wide}\n::: warning\nFall.\n:::\n::::", "Fall."),
        (
            ":::tip[High Winds]\nFall.\n:::\n\n::: note Low Winds\nLand.\n:::",
            "High Winds\n\nFall.\n\nLow Winds\n\nLand.",
        ),
        ('!!! note "High Winds"\n    Fall.\n\n!!! tip\n    Land.', "High Winds\n\nFall.\n\nLand."),
        ("Fall.\n\n> [!NOTE]\n> Once.\n\n> [!example]- A *Gust*\n> - Drift.", "Fall.\n\nOnce.\n\nA Gust\n\n• Drift."),
        ("```ad-note\ntitle: Gusts\ncollapse: open\nDrift **2**.\n```", "Gusts\n\nDrift 2."),
        ("Fall 50%% or 20%%.^[Never *up*.]", "Fall 50%% or 20%%. (Never up.)"),
        ("> | a | b |\n> |-|-|\n> | 1 | 2 |\n> Land.", "a\tb\n1\t2\n\nLand."),
        ("| a | b |\n|-|-|\n<!-- | 0 | 0 | -->\n| 1 | 2 |", "a\tb\n1\t2"),
        ("> [!tip] Gusts\n> Drift.\n> ## Stages\n> Two.", "Gusts\n\nDrift.\n\nStages\n\nTwo."),
        ("- [x] Rig\n- [ ] Leap", "• ☑ Rig\n• ☐ Leap"),
        ("It may ~not~ ==fall== 1~3 or 4~6. ^a1b2c3", "It may ~~not~~ fall 1~3 or 4~6."),
        ("<details>\n<summary>Gusts</summary>\n\n*Drift* 2.\n\n</details>", "Gusts\n\nDrift 2."),
        ('Fall <s>2</s> <span style="text-decoration:line-through">3</span> 4.', "Fall ~~2~~ ~~3~~ 4."),
        ("<del>\n\nFall.\n\n</del>\n\nLand.", "~~Fall.~~\n\nLand."),
        ('Fall<span hidden> far</span>.\n\n<div style="display:none">\n\n## Soar\n\nRise.\n\n</div>', "Fall."),
        ("<table>\n<tr><th>D6<th>Wind\n\n<tr><td>1<td>**Calm**\n</table>\nLand.", "D6\tWind\n1\tCalm\n\nLand."),
        ('> <ol start="3">\n> <li>Leap</li>\n> </ol>', "3. Leap"),
        ("| D6 | Wind\n|--|--\n| 1 | Calm\n\nLand.\n\na | b |\n--|--|", "D6\tWind\n1\tCalm\n\nLand.\n\na\tb"),
        ("| D6 | Wind |\n|--|--|\n| 1 | Calm\n\nLand.\n\nSee a | b |", "D6\tWind\n1\tCalm\n\nLand.\n\nSee a | b |"),
        ("| D6 | Wind |\n|--|--|\n| 1 | Calm |\nLand.", "D6\tWind\n1\tCalm\n\nLand."),
        ("Fall. ![[kite.png|200]] Roll [[2d6]].", "Fall. Roll [[2d6]]."),
        ('Spend [>>](acts.md "Two Beats") or [R](acts.md "Riposte").', "Spend Two Beats or Riposte."),
        ('<img src="b.png" alt="Two Beats"> Fall.', "Two Beats Fall."),
    ],
)
def test_a_rule_shows_what_its_page_shows(written, shown):
    assert texts(glide(written))["Glide"] == shown


@pytest.mark.parametrize(
    ("written", "label", "target"),
    [
        ("Use [[Kite]].", "Kite", "[[Kite]]"),
        ("Use ![[gear/Kite]].", "Kite", "[[gear/Kite]]"),
        ("Use [[Gear#Kite]].", "Kite", "[[Gear#Kite]]"),
        ("Use [[Kite#^a1b2]].", "Kite", "[[Kite#^a1b2]]"),
        ("Use **[[Gear#Kite|a kite]]**.", "a kite", "[[Gear#Kite]]"),
        ("| a | b |\n|-|-|\n| [[Kite\\|kites]] | 1 |", "kites", "[[Kite]]"),
        ("| a | b |\n|-|-|\n| [[Kite|kites]] | 1 |", "kites", "[[Kite]]"),
        ("Use [kites][k].\n\n[k]: gear.md#kite", "kites", "gear.md#kite"),
    ],
)
def test_a_link_is_its_label_with_a_target(written, label, target):
    runs = [run for text in passages(glide(written).entries[0].body) for run in text.runs]
    assert [(run.text, run.target) for run in runs if run.target] == [(label, target)]


def test_a_heading_keeps_only_its_name():
    found = reading(
        '## Glide [>](acts.md "One Beat") {.unnumbered}\n\nFall.\n\n## Anchor[^1] {#a}\n\nHold.\n\n[^1]: Once.\n'
    )
    assert texts(found) == {"Glide": "Fall.", "Anchor": "Once.\n\nHold."}


def test_a_footnote_joins_the_rule_that_calls_it():
    found = reading("## Glide\n\nFall.[^1]\n\n## Anchor\n\nHold.\n\n[^1]: Slowly.\n")
    assert texts(found) == {"Glide": "Fall. (Slowly.)", "Anchor": "Hold."}


@pytest.mark.parametrize(
    "rule",
    ["> [!ability] {}\n> {}\n\n", "> [!info]+ {}\n>\n> {}\n\n", '!!! rule "{}"\n    {}\n\n', "{}\n: {}\n\n"],
)
def test_boxes_and_terms_can_be_the_rules(rule):
    rules = {"Glide": "Fall 2 floors.", "Anchor": "Hold fast."}
    assert texts(reading("# Kite Rules\n\n" + "".join(rule.format(*pair) for pair in rules.items()))) == rules


def test_a_typeset_brew_loses_only_its_layout():
    found = glide(
        "```css\n.page {color: red}\n```\n\n{{descriptive,width:50%\nFall {{pen,color:red slowly}}.\n}}\n::\n"
        "**Span** :: 3 yards\n**Load:** :: 1\n\n![a kite](k.png){width:20px}\n\n{{pageNumber 7}}\n\\page"
    )
    assert texts(found)["Glide"] == "Fall slowly.\n\nSpan: 3 yards Load: 1"
    assert dropped(found, PAGE_NUMBER) == ["{{pageNumber 7}}"]


def test_hidden_words_have_that_reason():
    assert dropped(glide('Fall<span style="display: none">far</span>.'), HIDDEN) == ["far"]


def test_a_repeated_task_keeps_its_words():
    found = reading("## Brace\n\n- [ ] Hold fast.\n- [ ] Hold fast.\n\n## Dash\n\nRun twice.\n")
    assert texts(found)["Brace"].count("Hold fast.") == 2


def test_an_icon_ends_the_name_in_a_heading():
    found = reading('## Rest [⏲](time.md "Duration") 10 minutes\n\nIt heals.\n\n## Dash\n\nRun twice.\n')
    assert texts(found)["Rest"] == "10 minutes\n\nIt heals."


def test_a_long_table_under_front_matter_is_markdown():
    rows = "".join(f"| {at} | Spell {at} | It does a thing.{' ' * 300} |\n" for at in range(100))
    assert reading(f"---\nlayout: default\n---\n\n# Spells\n\n| | | |\n|---|---|---|\n{rows}").format == "markdown"
