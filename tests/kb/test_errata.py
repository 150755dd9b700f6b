"""What an erratum does to a rule's text."""

from pathlib import Path
from random import Random

import pytest

import rulekb
from support import markdown

FIRST = "This model crosses bog at full speed. It cannot run. It wades through water no deeper than its knee."
SECOND = 'Enemies within 6" of it suffer a penalty to their aim. That penalty ends at dusk.'
LIST = "- It ignores reeds.\n- It leaves no tracks in mud.\n- It may hide under lilies."
BOOK = markdown(
    {
        "Mudwalk": f"{FIRST}\n\n{SECOND}\n\n{LIST}",
        "Steady Heart": "This model ignores the first wound of each battle.",
        "Reed Guard": "This model has the Steady Heart special rule. Its guard may not leave the reeds.",
        "Bog Cart": 'Range: 12"\n\nSpecial Rules: Mudwalk, Reed Guard\n\nIt carries four models across the fen.',
        "Fen Rite": "A warband may swear this rite.\n\n### Effects\n\n- Scouts gain a point of nerve."
        "\n- Carts move faster.\n\n### Limits\n\n- No riders may join the warband.\n- Carts cannot cross bridges.",
    }
)


def whole(export, slug):
    rule = next((own for own in export["rules"] if own["id"] == f"a/{slug}"), None)
    return rule and "\n\n".join([rule["text"], *(own["text"] for own in rule["sections"])])


def one(export):
    (amendment,) = export["amendments"]
    return amendment


@pytest.mark.parametrize(
    ("instruction", "old", "new"),
    [
        (
            "Change the second sentence to:\n\n‘It may run once per battle.’",
            "It cannot run.",
            "It may run once per battle.",
        ),
        ("Replace the 2nd sentence with: It may run twice.", "It cannot run.", "It may run twice."),
        ('The second sentence should read: "It may run at night."', "It cannot run.", "It may run at night."),
        ("Sentence 2 now reads “It may run at night.”", "It cannot run.", "It may run at night."),
        ("Change the sentence beginning ‘It cannot’ to ‘Roll a die.’", "It cannot run.", "Roll a die."),
        ("Change the last sentence of the second paragraph to read:\n\n> That penalty ends at dawn.", "dusk", "dawn"),
        ("In the second paragraph, change the last sentence to ‘That penalty ends at dawn.’", "dusk", "dawn"),
        (
            "Change the first two sentences to:\n\n‘This model crosses bog at half speed, and cannot run.’",
            "full speed. It cannot",
            "half speed, and cannot",
        ),
        (
            'Change the second paragraph to:\n\n‘Enemies within 9" of it suffer a penalty.’',
            SECOND,
            'Enemies within 9" of it suffer a penalty.',
        ),
        ("Change the second bullet point to:\n\n‘• It leaves no tracks in snow.’", "in mud", "in snow"),
        ("Replace the last bullet with:\n\n- It may hide under moss.", "lilies", "moss"),
        ("Change ‘knee’ to ‘waist’.", "knee", "waist"),
        ("Change “knee” to “waist.”", "knee", "waist"),
        ('Replace "within 6" of" with "within 8" of".', '6"', '8"'),
        ('Change ‘6"’ to ‘9"’ in the second paragraph.', '6"', '9"'),
        ("In the first paragraph, replace the word 'full' with 'half'.", "full", "half"),
        ("‘knee’ should be ‘hip’.", "knee", "hip"),
        ("Change all instances of ‘penalty’ to ‘malus’.", "penalty", "malus"),
        ("Old: It cannot run.\n\nNew: It must run.", "cannot", "must"),
        ("Should read: That penalty ends at noon.", "dusk", "noon"),
        ("The second paragraph now ends with this sentence: “Fire dispels it.”", "dusk.", "dusk. Fire dispels it."),
        (
            "The following sentence has been added to the end of the second paragraph: “Fire dispels it.”",
            "dusk.",
            "dusk. Fire dispels it.",
        ),
        ("In the first sentence, “full” is now “half.”", "full", "half"),
        ("The second sentence is now two sentences: “It cannot run. It hops.”", "run.", "run. It hops."),
        ("Delete the second sentence.", "It cannot run. ", ""),
        ("The last sentence of the second paragraph is deleted.", " That penalty ends at dusk.", ""),
        ("Remove the second paragraph.", f"{SECOND}\n\n", ""),
        ("Remove the first bullet point.", "• It ignores reeds.\n", ""),
        ("Delete ‘no deeper than its knee’.", " no deeper than its knee", ""),
        ("Delete the words ‘at full speed’ from the first sentence.", " at full speed", ""),
        (
            "Add the following to the end of the second paragraph:\n\n‘Fire dispels it.’",
            "dusk.",
            "dusk. Fire dispels it.",
        ),
        ("Add the following to the beginning of the second paragraph: ‘Mist rises.’", "Enemies", "Mist rises. Enemies"),
        ("Add the following after the first sentence:\n\n“Ice counts too.”", "speed. ", "speed. Ice counts too. "),
        ("After the first sentence, add: “Ice counts too.”", "speed. ", "speed. Ice counts too. "),
        ("Insert a new paragraph after the first paragraph:\n\nFrogs follow.", "knee.", "knee.\n\nFrogs follow."),
        ("Add the following bullet point:\n\n‘• It smells of peat.’", "lilies.", "lilies.\n• It smells of peat."),
        ("Add ‘or ice’ after ‘bog’.", "bog", "bog or ice"),
        ("Add ‘, or hop’ to the end of the second sentence.", "run.", "run, or hop."),
        ("Add:\n\n‘Frogs follow this model around.’", "lilies.", "lilies.\n\nFrogs follow this model around."),
        ("Change ‘knee’ to ‘hip’. Change ‘full speed’ to ‘full speed’.", "knee", "hip"),
        ("Change ‘knee’ to ‘hip’.\n\nDesigner’s Note: Remove the second sentence if you like.", "knee", "hip"),
        ("Change ‘cannot’ to ‘cannot ever’.", "cannot", "cannot ever"),
        ("Delete ‘its knee’ and replace it with ‘a hip’.", "its knee", "a hip"),
        ("Delete the second sentence and replace it with ‘It may run once.’", "cannot run", "may run once"),
        ("Delete ‘its knee’.\n\nReplace with: ‘a hip’", "its knee", "a hip"),
        ("Change the second sentence to: ‘It may run.’ (Added 3 March)", "cannot", "may"),
        ("The second sentence now reads, “It may run.”", "cannot", "may"),
        ("Old: It cannot run.\nNew: It must run.", "cannot", "must"),
        ("Old: It cannot run.\nNew: It must run.\nReason: Too slow.", "cannot", "must"),
        ("Old: at full speed\n\nNew: (deleted)", " at full speed", ""),
        ('Change 6" to 9".', '6"', '9"'),
        ('Change ‘6’ to ‘9"’.', '6"', '9"'),
        ("Change step 2 to: ‘It leaves no tracks in snow.’", "in mud", "in snow"),
        ("Delete the third sentence. Delete the first sentence.", FIRST, "It cannot run."),
    ],
)
def test_an_erratum_changes_its_passage_and_no_other(amended, instruction, old, new):
    before = whole(amended(BOOK), "mudwalk")
    export = amended(BOOK, f"# Errata\n\n## Page 12 - Mudwalk\n\n{instruction}\n")
    assert old in before
    assert (one(export)["status"], one(export)["doubt"]) == ("applied", None)
    assert whole(export, "mudwalk") == before.replace(old, new)


@pytest.mark.parametrize(
    ("heading", "instruction", "slug", "old", "new"),
    [
        ("Mudwalks", "Change ‘knee’ to ‘hip’.", "mudwalk", "knee", "hip"),
        (
            "Page 14 – Stedy Heart",
            "Change this rule to: ‘Roll a die.’",
            "steady-heart",
            "This model ignores the first wound of each battle.",
            "Roll a die.",
        ),
        (
            "Steady Heart (p. 14)",
            "Change this special rule to:\n\n**Steady Heart:** It fears nothing.",
            "steady-heart",
            "This model ignores the first wound of each battle.",
            "It fears nothing.",
        ),
        (
            "Fen Rite, Limits",
            "Change the second bullet point to ‘Carts cannot cross fords.’",
            "fen-rite",
            "bridges",
            "fords",
        ),
        (
            "Fen Rite",
            "Remove the first bullet point under Limits.",
            "fen-rite",
            "• No riders may join the warband.\n",
            "",
        ),
        (
            "Page 3, Mudwalk, second paragraph",
            "Delete the last sentence.",
            "mudwalk",
            " That penalty ends at dusk.",
            "",
        ),
        ("Bog Cart", 'Change the Range to 18".', "bog-cart", '12"', '18"'),
        ("Bog Cart", "Change the Range to 18.", "bog-cart", '12"', '18"'),
        ("Bog Cart", "Add the ‘Steady Heart’ special rule to this unit.", "bog-cart", "Guard", "Guard, Steady Heart"),
        ("Bog Cart, Special Rules", "Remove ‘Mudwalk’.", "bog-cart", "Mudwalk, ", ""),
        ("Page 77", "Change ‘four models’ to ‘six models’.", "bog-cart", "four", "six"),
        (
            "Errata",
            "Change the first sentence of Steady Heart to ‘This model ignores the last wound of each battle.’",
            "steady-heart",
            "first",
            "last",
        ),
    ],
)
def test_an_erratum_finds_its_rule_and_its_part(amended, heading, instruction, slug, old, new):
    before = whole(amended(BOOK), slug)
    export = amended(BOOK, f"## {heading}\n\n{instruction}\n")
    assert (one(export)["status"], one(export)["rules"]) == ("applied", [f"a/{slug}"])
    assert whole(export, slug) == before.replace(old, new)


@pytest.mark.parametrize(
    "instruction",
    [
        "Change the first sentence to:\n\n‘It may run once per battle.’",
        "Change the second sentence to:\n\n‘Roll two dice and keep the higher.’",
        "Change the ninth paragraph to:\n\n‘Frogs follow.’",
        "Change the second sentence to:\n\n‘It cannot run, and wades through water no deeper than its knee.’",
        "Change the first sentence to:\n\n‘This model crosses ice…’",
        "Change ‘penalty’ to ‘malus’.",
        "Change ‘elbow’ to ‘wrist’.",
        "Change ‘knee’ to ‘hip’, and delete the tenth sentence.",
        "Change ‘knee’ to ‘hip’. The same goes for its steed.",
        "Change the second sentence to:\n\n‘It may run once.",
        "Change the second sentence to:",
        "Change the text under the diagram to ‘It may run.’",
        "Change this table to: ‘It may run.’",
        "Delete ‘no deeper then its knee’.",
        "Add: ‘It wades through water no deeper than its own knee.’",
        "Delete everything after ‘speed.’",
        "Delete the space after ‘wades’.",
        "Delete the sentence after ‘It cannot run.’",
        "Delete from ‘It wades’ to the end.",
        "Delete ‘It wades’ onwards.",
        "Replace everything after ‘wades’ with ‘slowly’.",
        "Remove the reference to ‘reeds’.",
        "Change ‘knee’ to ‘hip’ if it is tall.",
        "Delete ‘its knee’ and insert ‘a hip’.",
        "Change ‘knee’ to ‘hip’, and replace it with ‘waist’.",
        "Change the second sentence to: ‘It may run.’ This brings it in line with other rules.",
        "Change the second sentence to:\n\nIt may run.\n\nThis brings it in line with other rules.",
        "Old: at full speed\n\nNew: N/A",
        "Old: at full speed\n\nNew: (no change)",
        "Delete the first sentence. Delete the third sentence.",
        "Change the third sentence to ‘It cannot run.’",
        "Change ‘cannot ever run’ to ‘run’.",
        "Change the Frog's text to ‘It hops.’",
        "Delete these rules.",
        "Add ‘At night,’ to the start of the second sentence.",
        "Add the following row: ‘7 The frog sings.’",
    ],
)
def test_what_is_in_doubt_is_shown_and_changes_nothing(amended, instruction):
    before = whole(amended(BOOK), "mudwalk")
    export = amended(BOOK, f"## Page 12 - Mudwalk\n\n{instruction}\n")
    assert (one(export)["status"], one(export)["rules"]) == ("shown", ["a/mudwalk"])
    assert whole(export, "mudwalk") == before
    assert [own.code for own in rulekb.load().check()] == ["unapplied-erratum"]


@pytest.mark.parametrize(
    "instruction",
    [
        "Change the second sentence to ‘It cannot run.’",
        "Change the fifth sentence of the ninth paragraph to ‘It cannot run.’",
        "Change ‘hip’ to ‘knee’.",
        "Change ‘speed’ to ‘full speed’.",
        "Add the following bullet point: ‘• It ignores reeds.’",
        "Delete ‘on Tuesdays’.",
        "Add ‘at dusk’ after ‘ends’.",
    ],
)
def test_what_the_source_says_already_is_not_doubled(amended, instruction):
    before = whole(amended(BOOK), "mudwalk")
    export = amended(BOOK, f"## Mudwalk\n\n{instruction}\n")
    assert (one(export)["status"], whole(export, "mudwalk")) == ("already", before)


@pytest.mark.parametrize(
    ("text", "instruction", "left"),
    [
        ("*Mud takes all.*\n\nIt wades. It cannot run.", "Delete the first sentence.", None),
        ("It wades. It cannot run.\n\nExample: Ann wades.", "Delete the last sentence.", None),
        ("It wades. It cannot run.\n\nExample: Ann wades.", "Add the following sentence: ‘Fire hurts it.’", None),
        ("It wades. Dr. Eel may not. It hops.", "Delete the second sentence.", "It wades. It hops."),
        (
            "Roll 4+, with +1 at dusk.",
            "Change ‘4’ to ‘5+’, and ‘1’ to ‘-2’.",
            "Roll 5+, with -2 at dusk.",
        ),
    ],
)
def test_it_counts_and_quotes_as_a_reader_does(amended, text, instruction, left):
    export = amended(BOOK + markdown({"Wading": text}), f"## Wading\n\n{instruction}\n")
    assert one(export)["status"] == ("applied" if left else "shown")
    assert whole(export, "wading") == (left or text.replace("*", ""))


@pytest.mark.parametrize(
    ("instruction", "last", "status"),
    [
        ("Replace this rule with the following:", "We hope that this settles the matter.", "shown"),
        ("Add the following:", "We hope that this settles the matter.", "shown"),
        ("Replace this rule with the following:", 'Enemies within 9" of it suffer a penalty to their aim.', "applied"),
        ("Add the following paragraphs:", "It sleeps in the reeds.", "applied"),
    ],
)
def test_a_last_paragraph_without_quotation_marks_may_be_a_remark(amended, instruction, last, status):
    export = amended(BOOK, f"## Mudwalk (page 4)\n\n{instruction}\n\nThis model may swim.\n\n{last}\n")
    assert (one(export)["status"], last in whole(export, "mudwalk")) == (status, status == "applied")


def test_a_later_erratum_does_not_count_in_what_an_earlier_one_left(amended):
    errata = "## Mudwalk\n\nDelete the first sentence.\n\n## Mudwalk\n\nDelete the second sentence.\n"
    assert [own["status"] for own in amended(BOOK, errata)["amendments"]] == ["applied", "shown"]


GUNS = 'Name,Range,Strength,AP,Damage\nReed Bow,24",4,-1,1\nEel Gun,18",6,-2,D3\n'


@pytest.mark.parametrize(
    ("errata", "line"),
    [
        ("| Weapon | Stat | Was | Now |\n|-|-|-|-|\n| Eel Gun | Strength | 6 | 7 |", '18" 7 -2 D3'),
        ("| Weapon | Stat | Was | Now |\n|-|-|-|-|\n| Eel Gun | Strength | 2 | 3 |", '18" 6 -2 D3'),
        ("## Eel Gun\n\nChange ‘2’ to ‘3’.", '18" 6 -2 D3'),
        ("## Eel Gun\n\nChange the Reed Bow's Strength to 5.", '18" 6 -2 D3'),
        ("## Eel Gun\n\nChange the Eel Gun's Strength to 5.", '18" 5 -2 D3'),
        ("## Eel Gun\n\nChange this weapon's AP to –3.", '18" 6 –3 D3'),
        ("## Eel Gun\n\nChange this weapon's Damage from D3 to D6+1.", '18" 6 -2 D6+1'),
        ("## Eel Gun\n\nChange Strength to 5 and AP to -3.", '18" 5 -3 D3'),
    ],
)
def test_only_the_stat_that_is_meant_is_set(amended, errata, line):
    export = amended(GUNS, errata, source="guns.csv")
    (gun,) = (own for own in export["rules"] if own["name"] == "Eel Gun")
    assert " ".join(own["value"] for own in gun["fields"]) == line
    assert one(export)["status"] == ("shown" if line == '18" 6 -2 D3' else "applied")


def test_a_name_that_is_also_a_part_of_another_rule_needs_words_to_bear_it_out(amended):
    book = BOOK + markdown({"Limits": "A warband has at most twelve models."})
    assert one(amended(book, "## Limits\n\nAdd: ‘Carts need a driver.’"))["status"] == "shown"
    assert one(amended(book, "## [New] Limits\n\nChange ‘twelve’ to ‘ten’."))["rules"] == ["a/limits"]


def test_a_later_printing_loses_no_second_sentence(amended):
    errata = "## Mudwalk\n\nDelete the second sentence.\n\n## Steady Heart\n\nChange ‘last’ to ‘first’.\n"
    assert [own["status"] for own in amended(BOOK, errata)["amendments"]] == ["shown", "already"]


def test_a_rule_is_added_and_deleted(amended):
    errata = "## Page 9 - Bog Sense\n\nAdd the following rule:\n\n‘It smells water.’\n\n"
    errata += "## Steady Heart\n\nDelete this rule.\n"
    export = amended(BOOK, errata)
    assert (whole(export, "bog-sense"), whole(export, "steady-heart")) == ("It smells water.", None)
    assert [(own.code, own.rule) for own in rulekb.load().check()] == [("broken-reference", "a/reed-guard")]


def test_documents_apply_in_turn_and_are_no_sources_for_matching_their_glob(amended):
    amended(BOOK, faq1_md="## Mudwalk\n\nChange ‘knee’ to ‘hip’.", faq2_md="## Mudwalk\n\nChange ‘hip’ to ‘neck’.")
    Path("rulekb.toml").write_text('[[edition]]\nid = "a"\nsources = ["*.md"]\namendments = ["faq*.md"]')
    assert "its neck" in rulekb.load().rule("a/mudwalk").text
    assert rulekb.load().check() == ()


def test_a_correction_names_the_rule_or_the_place(amended):
    errata = "## Page 2 - Wading\n\nChange the first sentence to ‘Roll two dice.’\n"
    assert one(amended(BOOK, errata))["status"] == "unmatched"
    assert [own.code for own in rulekb.load().check()] == ["unmatched-erratum"]
    correction = '[[amendment]]\nabout = "Wading"\nrule = "Mudwalk"\n'
    assert one(amended(BOOK, errata, corrections=correction))["status"] == "shown"
    export = amended(BOOK, errata, corrections=correction + 'at = "cannot run"')
    assert "speed. Roll two dice. It wades" in whole(export, "mudwalk")
    amended(BOOK, errata, corrections=correction.replace("Wading", "Swimming"))
    assert "stale-correction" in [own.code for own in rulekb.load().check()]


def test_a_correction_keeps_an_erratum_from_being_applied(amended):
    export = amended(
        BOOK, "## Mudwalk\n\nChange ‘knee’ to ‘hip’.", corrections='[[amendment]]\nabout = "Mudwalk"\napply = false'
    )
    assert one(export)["status"] == "shown"
    assert "knee" in whole(export, "mudwalk")


def test_the_wording_of_instructions_is_vocabulary(amended):
    errata = "## Mudwalk\n\nSwap ‘knee’ with ‘hip’."
    assert one(amended(BOOK, errata))["status"] == "shown"
    assert "hip" in whole(amended(BOOK, errata, settings='[vocabulary]\nreplacing = ["swap"]'), "mudwalk")


def test_citations_are_checked_once_and_old_words_are_not(amended):
    errata = (
        "## Reed Guard\n\nChange the ‘Stout Heart special rule’ to ‘Steady Heart special rule’.\n\n"
        "## Mudwalk\n\nAdd: ‘It has the Frog Legs special rule.’\n\n"
        "## FAQ\n\nQ: Does Mudwalk stack with the Eel Skin special rule?\n\nA: No.\n"
    )
    amended(BOOK, errata)
    found = [(own.code, own.name, own.place.file) for own in rulekb.load().check()]
    assert found == [("broken-reference", "Frog Legs", "faq.md"), ("broken-reference", "Eel Skin", "faq.md")]


WORDS = (
    "reed heron lantern ferry peat otter willow anchor ember thistle badger copper meadow quarry saddle timber "
    "violet walnut harbour jackal kettle ladder marble nettle orchard pebble raven spindle tunnel barrow cinder"
).split()
ORDINALS = "first second third fourth".split()


@pytest.mark.parametrize("seed", range(60))
def test_generated_errata_give_the_planted_text(amended, seed):
    random = Random(seed)
    pool = iter(random.sample([a + b for a in WORDS for b in WORDS], 900))

    def sentence():
        return f"The {' '.join(next(pool) for _ in range(random.randint(4, 7)))}."

    def reworded(old):
        words = old[:-1].split()
        words[random.randrange(1, len(words))] = next(pool)
        return " ".join(words) + "."

    def quoted(words):
        return random.choice(("‘{}’", "“{}”", '"{}"')).format(words)

    def erratum(name):
        # Once a passage has come or gone, only words can bear a count out.
        paragraphs, kind = rules[name], random.choice((0, 3, 5) if name in recounted else range(6))
        recounted.update([name] * (kind in (1, 2, 4)))
        p = random.randrange(len(paragraphs))
        own, place = paragraphs[p], f"the {ORDINALS[p]} paragraph"
        s = random.randrange(min(len(own), len(ORDINALS)))
        counted, lead = f"the {ORDINALS[s]} sentence of {place}", random.choice((" ", "\n\n"))
        match kind:
            case 0:
                own[s] = reworded(own[s])
                wording = random.choice(("Change {} to:", "Replace {} with:", "Amend {} to read:"))
                return wording.format(counted) + lead + quoted(own[s])
            case 1 if len(own) > 1:
                del own[s]
                return f"{random.choice(('Delete', 'Remove'))} {counted}."
            case 2:
                own.insert(s + 1, sentence())
                return f"Add the following after {counted}:{lead}{quoted(own[s + 1])}"
            case 3:
                own[:] = map(reworded, own)
                return f"Change {place} to:{lead}{quoted(' '.join(own))}"
            case 4:
                own.append(sentence())
                return f"Add the following to the end of {place}:{lead}{quoted(own[-1])}"
        old, new = random.choice(own[s][:-1].split()[1:]), next(pool)
        own[s] = own[s].replace(f" {old}", f" {new}")
        return f"Change {quoted(old)} to {quoted(new)}."

    def texts():
        return {name: "\n\n".join(map(" ".join, paragraphs)) for name, paragraphs in rules.items()}

    sizes = (range(random.randint(2, 4)) for _ in range(4))
    rules = {next(pool).title(): [[sentence() for _ in range(random.randint(1, 4))] for _ in size] for size in sizes}
    book, recounted = markdown(texts()), set()
    names = random.choices(list(rules), k=6)
    export = amended(book, "".join(f"## Page {n + 1} - {name}\n\n{erratum(name)}\n\n" for n, name in enumerate(names)))
    assert [(own["status"], own["doubt"]) for own in export["amendments"]] == [("applied", None)] * len(names)
    assert {rule["name"]: rule["text"] for rule in export["rules"]} == texts()
