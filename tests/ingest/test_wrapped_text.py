"""Plain text with a line end wherever its page or its editor had one."""

import textwrap

import pytest

from rulekb_ingest.model.document import PAGE_NUMBER, RUNNING_HEAD
from support import dropped, reading, texts

RULES = {
    "Glide": "This model may leave any roof and drift 2D6 inches with the wind. It lands safely unless it meets a wall "
    "or another model on the way down.",
    "Kite Harness": "This model has the Glide special rule while it carries no more than one load, and may stay aloft "
    "for one more turn if it passes a Lift test.",
    "Anchor": "This model cannot be pushed by the wind or by any other effect, and adds 1 to each roll that it makes "
    "to hold a rope for a friendly model.",
}


@pytest.mark.parametrize("width", range(32, 100, 3))
@pytest.mark.parametrize("layout", ["{}\n{}", "{}\n{}\n", "{}: {}"])
def test_any_width_gives_whole_rules(width, layout):
    lines = "\n".join(layout.format(*rule) for rule in RULES.items()).split("\n")
    assert texts(reading("\n".join(textwrap.fill(line, width) for line in lines))) == RULES


def test_split_words_are_mended_and_page_numbers_dropped():
    found = reading(
        "Glide\nThis model may leave a roof and then re-\nroll its drift, unless a self-\n"
        "made kite carries it over a har-\n"
        "\n17\n\nbour or a stretch of the open sea.\nAnchor\nThis model cannot be pushed by an ad-\nverse wind.\n18\n"
    )
    assert texts(found) == {
        "Glide": "This model may leave a roof and then re-roll its drift, unless a self-made kite carries it over a "
        "harbour or a stretch of the open sea.",
        "Anchor": "This model cannot be pushed by an adverse wind.",
    }
    assert dropped(found, PAGE_NUMBER) == ["17", "18"]


def test_the_results_of_a_die_are_no_page_numbers():
    result = "The wind drops and this model falls\nto the ground at the end of the\nturn.\n"
    assert dropped(reading(f"Glide\nRoll a die:\n1\n{result}2\n{result}"), PAGE_NUMBER) == []


@pytest.mark.parametrize("ending", ["7. Then it fights as usual.", "- or 8 inches, if that is more."])
def test_a_figure_or_a_dash_that_was_wrapped_to_a_lines_start_opens_no_item(ending):
    sentence = "A model that is next to a wall or a hedge may climb over it in place of moving. "
    rules = [textwrap.fill(f"{name}: {sentence * 3}", 60) for name in ("Brace", "Climb", "Vault", "Scale")]
    text = "\n\n".join([*rules, f"Charge: A model that wants to charge a foe must roll at least\n{ending}"])
    assert texts(reading(text))["Charge"].endswith(f"at least {ending}")


@pytest.mark.parametrize("head", ["Ashfall Rules {}", "Page {} of 9, spring printing\nAshfall", "{}\nAshfall"])
def test_running_heads_are_dropped_and_numbered_missions_are_not(head):
    sentence = "A model that is next to a wall or a hedge may climb over it in place of moving. "
    half = textwrap.fill(sentence * 6 + "It then has to wait for the", 60), "others to follow it over the wall."
    found = reading(
        "".join(
            f"Mission {at}\n{half[0]}\n{head.format(at)}\n{half[1]}\n{textwrap.fill(sentence * 6, 60)}\n\n"
            for at in range(1, 6)
        )
    )
    assert list(texts(found)) == [f"Mission {at}" for at in range(1, 6)]
    assert all("wait for the others" in text and "Ashfall" not in text for text in texts(found).values())


def test_a_long_text_that_splits_none_of_its_words_keeps_a_hyphen_at_a_lines_end():
    rules = "".join(
        f"Rule {at}\nA model that is next to a wall or to a hedge may\nclimb over it.\n\n" for at in range(200)
    )
    found = reading(f"{rules}Cup\nA model that drinks from this bright and thimble-\nsized cup is healed.\n")
    assert "thimble-sized" in texts(found)["Cup"]


def test_a_page_that_each_mission_cites_is_no_running_head():
    text = textwrap.fill("A model that is next to a wall or a hedge may climb over it in place of moving. " * 14, 60)
    found = reading("".join(f"Mission {at}\n{text}\nUse the map on page {at + 11}\n\n" for at in range(1, 5)))
    assert dropped(found, RUNNING_HEAD) == []
