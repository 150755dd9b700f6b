import pytest

from rulekb_ingest.model.blocks import Table, plain_text
from support import dropped, reading, texts

WIKI = """\
=RULES=
;<code>Frenzy: (formerly Zeal)</code>: Roll 2 * 3 dice, as in rule #2.
;Glide : Fall <code>3"</code> [[Safety|safely]].
:*One.
:*Two.
:;Glide and Roofs
::Land on top.
#First.
#Second.
; Brace:
: Dig in."""


@pytest.mark.parametrize("flatten", [False, True])
def test_wikitext_reads_the_same_on_one_line(flatten):
    body = WIKI.replace("\n", " ") if flatten else WIKI
    found = reading(f"Editing\nJump to search\nYou are not logged in.\n{body}\nSummary:\nCancel\nLog in\n")
    assert texts(found) == {
        "Frenzy: (formerly Zeal)": "Roll 2 * 3 dice, as in rule #2.",
        "Glide": 'Fall 3" safely.\n\n• One.\n• Two.',
        "Brace": "Dig in.",
    }
    glide = found.entries[1]
    assert plain_text(glide.sections[0].body) == "Land on top.\n\n1. First.\n2. Second."
    assert [run.text for run in glide.body[0].text.runs if "marked" in run.styles] == ['3"']
    assert len(dropped(found, "site chrome")) == 2


def test_wiki_headings_tables_templates_and_unclosed_tags():
    found = reading(
        "== Burn ==\nRoll {{die|6}} or {{ more &amp; <code>less.\n"
        "{|\n! D6 !! Result\n|-\n| 1 || Ash\n|}\n<!-- hidden -->\n"
        "== Glide ==\n[[File:Kite.png]] Fall '''slowly'''."
    )
    assert texts(found) == {"Burn": "Roll {{die|6}} or {{ more & less.\n\nD6\tResult\n1\tAsh", "Glide": "Fall slowly."}
    assert dropped(found, "picture") == ["[[File:Kite.png]]"]


def test_markdown_finds_the_level_of_the_rules():
    text = (
        "# Spells\n\nAll of them.\n\n## Fire\n\n### Spark\n\nBurns.\n\n#### Higher Levels\n\nMore.\n\n"
        "### Blaze\n\nBurns well.\n\n## Ice\n\n### Chill\n\nCools.\n"
    )
    found = reading(text)
    assert [(str(e.heading), list(map(str, e.groups)), len(e.sections)) for e in found.entries] == [
        ("Spark", ["Fire"], 1),
        ("Blaze", ["Fire"], 0),
        ("Chill", ["Ice"], 0),
    ]
    assert list(texts(reading(text, level=2))) == ["Fire", "Ice"]


@pytest.mark.parametrize(
    "text",
    [
        "| Rules |\n|---|\n| Brace:\nDig in now. |\n| Glide:\nFall very slowly. |\n",
        "| Name | Text |\n|---|---|\n| Brace | Dig in\nnow. |\n| Glide | Fall very slowly. |\n",
        "# Glossary\n\n**Brace.** Dig in now.\n\n**Glide**: Fall very slowly.\n",
        "- **Brace:** Dig in now.\n- **Glide:** Fall very slowly.\n",
        "{|\n|-\n| Brace || Dig in now.\n|-\n| Glide || Fall very slowly.\n|}\n",
        "<html><dl><dt>Brace<dd>Dig in now.<dt>Glide<dd>Fall very slowly.</dl>",
        "<table><tr><th>Name<th>Text<tr><td>Brace<td>Dig in now.<tr><td>Glide<td>Fall very slowly.</table>",
    ],
)
def test_glossaries(text):
    assert {name: " ".join(body.split()) for name, body in texts(reading(text)).items()} == {
        "Brace": "Dig in now.",
        "Glide": "Fall very slowly.",
    }


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        (r"1 \* 2 &amp; [link](there.md) `x`", "1 * 2 & link x"),
        ("<script>go()</script> [a](javascript:b) {{ x }}", "<script>go()</script> [a](javascript:b) {{ x }}"),
        ("3. three\n4. 4 more", "3. three\n4. 4 more"),
        ("| a | b |\n|---|---|\n| 1 \\| 2 | 3 | extra |", "a\tb\n1 | 2\t3\textra"),
        ("`a\n` z a b", "a z a b"),
        ("Any <Mark> model.", "Any <Mark> model."),
        ("`a\nb[c](d) ` e", "a b[c](d) e"),
        ("[Glide]: keeps this", "[Glide]: keeps this"),
    ],
)
def test_markdown_loses_no_words(written, shown):
    assert texts(reading(f"## Odd\n\n{written}\n\n## Next\n\nText.\n"))["Odd"] == shown


def test_a_saved_page_without_its_navigation_scripts_and_popups():
    found = reading(
        """<!doctype html><html><head><title>Site</title><script>var a = "<h2>No</h2>"</script></head><body>
        <nav><h2>Menu</h2><a href="/">Home</a></nav><h1>Rules</h1>
        <h2>Brace <small>[General]</small></h2><p>Dig
           in &amp; <b>wait</b>.<span class="tooltiptext">A pop-up.</span><ul><li>One<li>Two</ul>
        <h2>Glide</h2><p>Fall.<table><tr><th>D6<th>Result<tr><td>1<td>Crash</table>
        <div style="display: none"><h2>Glide</h2><p>Fall fast.</div><footer>© Somebody</footer>"""
    )
    assert texts(found) == {
        "Brace [General]": "Dig in & wait.\n\n• One\n• Two",
        "Glide": "Fall.\n\nD6\tResult\n1\tCrash",
    }
    assert isinstance(found.entries[1].body[1], Table)
    assert "A pop-up." in dropped(found, "hidden on the page")
    assert found.entries[1].place.line == 5


def test_a_heading_over_variants_keeps_its_own_rule_text():
    variants = "".join(f"### {size} Blast\n\nUse it.\n\n" for size in ("Small", "Large", "Huge", "Vast"))
    assert texts(reading(f"# Game\n\n## Blast\n\nRoll 2D6.\n\n{variants}"))["Blast"] == "Roll 2D6."


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("<h2>A</h2><p>Move <del>6</del><ins>8</ins> or 1<sup>1</sup>/<sub>2</sub>.", "Move ~~6~~8 or 1^1/2."),
        ('<h2>A</h2><p>Pay <img src="m.png" alt="3 mana">.', "Pay 3 mana."),
        ("## A\n\nDeal 2*D6*2.", "Deal 2*D6*2."),
        ("=R= ;A: Choose: *Run. *Move 2 * Speed. ;B: Rest.", "Choose:\n\n• Run.\n• Move 2 * Speed."),
        ("<h2>A</h2><p>Roll.<table><tr><td rowspan=2>1<td>x<tr><td>z</table>", "Roll.\n\n1\tx\n1\tz"),
        (';A: Roll.\n{|\n|-\n| rowspan="2" | 1 || x\n|-\n| z\n|}', "Roll.\n\n1\tx\n1\tz"),
        ("# Spells\n\n**A.** Burn it.\n\n**B.** Mend it.\n\n## Casting\n\nRoll.\n\n## Miscast\n\nSuffer.", "Burn it."),
    ],
)
def test_markup_changes_no_number_and_hides_no_rule(text, shown):
    assert texts(reading(text))["A"] == shown


def test_empty_headings_make_no_entry():
    assert not reading("# Title\n#\n##").entries


PICTURES = {
    "markdown": ("## Glide\n\n{}\n", "![{}](p.png)"),
    "wikitext": ("== Glide ==\n{}\n", "[[File:P.png|20px|{}|link=Costs]]"),
    "html": ("<h2>Glide</h2><p>{}</p>", '<img src="p.png" alt="{}">'),
}


@pytest.mark.parametrize("syntax", PICTURES)
@pytest.mark.parametrize(
    ("line", "description", "expected"),
    [
        ("@ Fall slowly.", "A kite", "Fall slowly."),
        ("Fall slowly. @", "kite-d20-1.png", "Fall slowly."),
        ("Fall slowly. @", "A 2nd edition kite", "Fall slowly."),
        ("@: Fall slowly.", "2 coals", "2 coals: Fall slowly."),
        ("Pay @ to fall slowly.", "Steam", "Pay Steam to fall slowly."),
        ("Pay 2@@.", "1", "Pay 2 1 1."),
        ("Fall slowly. @", "The kite drifts 2D6 inches.", "Fall slowly. The kite drifts 2D6 inches."),
    ],
)
def test_a_picture_that_stands_for_words_leaves_them(syntax, line, description, expected):
    page, picture = PICTURES[syntax]
    assert texts(reading(page.format(line.replace("@", picture.format(description))))) == {"Glide": expected}


TWO = {"Brace": 'Dig in 2" deep.', "Hidden": "Roll a D6."}


@pytest.mark.parametrize(
    "layout",
    [
        '<h2 id="{id}">{name}</h2><p>{text}</p>',
        '<section id="{id}"><h2>{name}<button>Copy</button></h2><p>{text}<button>Share</button></p></section>',
        '<div role="tabpanel" style="display:none"><h2>{name}</h2><p>{text}</p></div>',
        '<h2>{name}</h2><section hidden="until-found"><p>{text}<sup class="reference">[1]</sup></p></section>',
        '<h2><button>{name}</button></h2><div class="accordion-collapse" hidden>{text}</div>',
        '<button class="accordion">{name}</button><div class="panel" style="display: none">{text}</div>',
        "<details><summary>{name}</summary><p>{text}</p></details>",
        '<div class="card"><div class="card-title">{name}</div><div>{text}</div></div>',
    ],
)
def test_folded_and_tabbed_rules_are_content(layout):
    rules = "".join(layout.format(id=name.lower(), name=name, text=text) for name, text in TWO.items())
    assert texts(reading(f"<html><body><main><h1>Special Rules</h1>{rules}")) == TWO


def test_a_button_in_a_sentence_keeps_its_word():
    assert texts(reading("<h2>Sentry</h2><p>It has <button>Brace</button>. <button>Copy</button>")) == {
        "Sentry": "It has Brace."
    }


def test_a_tables_header_says_which_column_is_the_name():
    found = reading(
        "| D6 | Type | Name | Effect |\n|--|--|--|--|\n| 1 | Unit | Brace | Dig in. |\n| 2 | Unit | Glide | Fall. |"
    )
    assert texts(found) == {"Brace": "Dig in.", "Glide": "Fall."}
    brace = found.entries[0]
    assert (list(map(str, brace.tags)), brace.whole_text()) == (["Unit"], "Dig in.\n\nD6\n\n1")


BOOK = """# Ashfall
## Contents
- [Movement](#movement)
## 1. Movement {#movement}
Move 6".
### 1.1 Climbing
Climb 2".
## 2. Morale
Roll 2D6.
### 1. Count the Fallen
Add 1 for each.
## 3. Special Rules
### 3.1 Brace
This model digs in.
### 3.2 Glide
This model falls.
## Credits
Thanks to all who played.
"""


def test_a_rulebook_gives_its_rules_without_their_numbers():
    found = reading(BOOK)
    assert [
        (str(e.heading), e.book, [str(s.heading) for s in e.sections], [*map(str, e.groups)]) for e in found.entries
    ] == [
        ("Movement", "§ 1", ["Climbing"], []),
        ("Morale", "§ 2", ["1. Count the Fallen"], []),
        ("Brace", "§ 3.1", [], ["Special Rules"]),
        ("Glide", "§ 3.2", [], ["Special Rules"]),
    ]


ROLLED = "|Roll|Name|Effect|\n|-|-|-|\n|1|Slip|The model falls over.|\n|2-6|Dash|The model runs on.|\n\nRoll once.\n\n"


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("## 5.56 Rounds\n\nLight.\n\n## 7.62 Shells\n\nHeavy.", ["5.56 Rounds", "7.62 Shells"]),
        ("## 1.1 Range\n\nFar.\n\n## 2.1 Range\n\nNear.", ["1.1 Range", "2.1 Range"]),
        ("## 1. Dead\n\nOut.\n\n## 2. Hurt\n\nRest.\n\n## 3. Fine\n\nFight.", ["1. Dead", "2. Hurt", "3. Fine"]),
        ("Watch: Trigger: It moves.\nWatch: Effect: Shoot.\nDash: Run.", ["Watch", "Dash"]),
        ("|Ability|Name|Effect|\n|-|-|-|\n|Rage|Orc|It hits hard.|\n|Hide|Orc|It lies low.|", ["Rage", "Hide"]),
        ("## Credits\n\nThey buy gear.\n\n## Glide ![icon2](i.png)\n\nFall.", ["Credits", "Glide"]),
        (f"## Mishap\n\n{ROLLED}## Injury\n\n{ROLLED}", ["Mishap", "Injury"]),
        (
            "|Action|Condition|Effect|\n|-|-|-|\n|Dash|Standing|It runs on.|\n|Aim|Standing|It takes aim.|",
            ["Dash", "Aim"],
        ),
        (
            "## Rules of War\n\nObey.\n\n### Effect\n\nAdd +1.\n\n### Cost\n\nRoll.\n\n## Glide\n\nFall.",
            ["Rules of War", "Glide"],
        ),
        (
            "<h1>Rules</h1><p><b>Glide:</b> Fall.</p><details><summary>Worked Case</summary><p>It fell.</p></details>"
            "<p><b>Brace:</b> Dig in.</p>",
            ["Glide", "Brace"],
        ),
    ],
)
def test_what_only_looks_like_numbering_a_chapter_or_a_name(text, names):
    assert list(texts(reading(text))) == names


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("## A\n\n1. Miss\n2. Graze\n4. Hit\n6. Kill", "1. Miss\n2. Graze\n\n4. Hit\n\n6. Kill"),
        ("## A\n\n1. Aim\n1. Fire", "1. Aim\n2. Fire"),
        ("## A\n\n- 1 to hit", "- 1 to hit"),
        ("## A\n\n- 1 to move\n- 2 to shoot", "• 1 to move\n• 2 to shoot"),
        ("## A\n\nFall. ![Figure 1](a.png)", "Fall."),
        ("== A ==\nRoll.<ref>Not in ''cover''.</ref>\n== References ==\n<references/>", "Roll. (Not in cover.)"),
    ],
)
def test_numbers_signs_and_footnotes_stay_as_typed(text, shown):
    assert texts(reading(text)) == {"A": shown}


def test_a_name_that_repeats_beside_abilities_is_their_bearers():
    rows = "".join(f"| Orc | {name} | It does well. |\n" for name in ("Rage", "Hide"))
    assert list(texts(reading(f"| Name | Ability | Effect |\n|-|-|-|\n{rows}"))) == ["Rage", "Hide"]


@pytest.mark.parametrize(
    ("written", "text"),
    [
        ("**Hex** –1 to hit.", "–1 to hit."),
        ("**Hex:** –D3 Nerve.", "–D3 Nerve."),
        ("**Hex** .5 paces less.", ".5 paces less."),
        ("**Hex** - 1 to hit.", "- 1 to hit."),
        ("**Hex**–1 model flees.", "1 model flees."),
        ("**Hex** – 1 model flees.", "1 model flees."),
        ("**Hex** - It flees.", "It flees."),
        ("**Hex –** It flees.", "It flees."),
        ("**Hex -** It flees.", "It flees."),
    ],
)
def test_the_mark_after_a_bold_name_is_dropped_and_a_figures_sign_is_not(written, text):
    assert texts(reading(f"{written}\n\n**Brace:** Dig in.\n")) == {"Hex": text, "Brace": "Dig in."}


def test_an_entity_in_wikitext_is_part_of_its_word_and_of_its_link():
    (entry,) = reading("== Glide ==\nSee [[Duck &amp; Dive]] un&shy;til dusk.").entries
    assert plain_text(entry.body) == "See Duck & Dive until dusk."
    assert "".join(run.text for run in entry.body[0].text.runs if run.target == "Duck & Dive") == "Duck & Dive"


@pytest.mark.parametrize(
    ("attributes", "shown"),
    [('start="0"', "0. Rig 1. Leap"), ('style="list-style-type: lower-alpha"', "a. Rig b. Leap")],
)
def test_an_html_list_in_wikitext_counts_as_on_a_page(attributes, shown):
    assert texts(reading(f"== Glide ==\n<ol {attributes}><li>Rig</li><li>Leap</li></ol>")) == {"Glide": shown}


def test_a_numbered_list_in_an_html_cell_keeps_its_numbers():
    cell = "Do this:<ol start=3><li>Rig.</li><li>Leap.</li></ol>"
    found = reading(f"<table><tr><th>Name<th>Text<tr><td>Glide<td>{cell}<tr><td>Brace<td>Dig in right now.</table>")
    assert texts(found)["Glide"] == "Do this:\n\n3. Rig.\n4. Leap."
