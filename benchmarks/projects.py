"""Invented projects of any size, with texts of about 600 characters."""

import random
import re
from pathlib import Path

_SYLLABLES = "ash bar cin dor em fal gor hel ir jun kal lor mar nor os pyr quen ril sul tor um vor wyn yar zed".split()
_WHO = ["A model", "A unit", "A weapon", "A vehicle", "Each friendly model"]
_SENTENCES = [
    '{who} with this special rule may {verb} a {noun} within {n}" of any {noun} that it can see.',
    "If the {noun} is {adjective}, roll a D6 and add {n} to the result before the {noun} is resolved.",
    "On a roll of {d}+ the {noun} gains the {name} special rule until the end of the {noun} phase.",
    "{who} cannot {verb} while it is {adjective}, unless it also has the {name} special rule.",
    "The controlling player must {verb} each {adjective} {noun}, and then {verb} the nearest {noun}.",
    "This has no effect on a {noun} that is {adjective} or that has more than {n} {noun} tokens.",
]


def _word(chance: random.Random, syllables: int) -> str:
    return "".join(chance.choices(_SYLLABLES, k=syllables))


def _names(chance: random.Random, count: int) -> list[str]:
    names: set[str] = set()
    while len(names) < count:
        names.add(f"{_word(chance, 2)} {_word(chance, 3)}".title())
    return sorted(names)


def rules(count: int, seed: int = 1) -> dict[str, str]:
    chance = random.Random(seed)
    names = _names(chance, count)
    vocabulary = [_word(chance, chance.choice((2, 3))) for _ in range(3000)]

    def fill(slot: re.Match[str]) -> str:
        choices = {"who": _WHO, "name": names, "n": list("123468"), "d": list("23456")}
        # As in real text, a few words are common and most are rare.
        return chance.choice(choices[slot[1]]) if slot[1] in choices else vocabulary[int(3000 ** chance.random()) - 1]

    def paragraph(length: int) -> str:
        return " ".join(re.sub(r"\{(\w+)\}", fill, sentence) for sentence in chance.choices(_SENTENCES, k=length))

    return {name: f"{paragraph(3)}\n\n{paragraph(3)}" for name in names}


def revised(first: dict[str, str], seed: int = 2) -> dict[str, str]:
    """A next edition: half of the rules stand, four in ten change a number, and one in ten is rewritten."""
    chance = random.Random(seed)
    texts = list(first.values())

    def revise(text: str) -> str:
        roll = chance.random()
        if roll < 0.1:
            return chance.choice(texts)
        return re.sub(r"\b\d\b", "9", text, count=1) if roll < 0.5 else text

    return {name: revise(text) for name, text in first.items()}


def renamed(first: dict[str, str], seed: int = 3) -> dict[str, str]:
    """The revised texts, with no name in common with the first edition."""
    names = dict(zip(first, (f"New {name}" for name in _names(random.Random(seed), len(first))), strict=True))
    cited = re.compile(r"(?<=the )[A-Z]\w+ [A-Z]\w+")
    return {names[name]: cited.sub(lambda found: names[found[0]], text) for name, text in revised(first).items()}


def write_project(folder: Path, editions: list[dict[str, str]]) -> Path:
    folder.mkdir(parents=True)
    settings = 'title = "Benchmark"\n'
    for number, edition in enumerate(editions, 1):
        text = "".join(f"## {name}\n\n{text}\n\n" for name, text in edition.items())
        (folder / f"{number}e.md").write_text(text, encoding="utf-8")
        settings += f'[[edition]]\nid = "{number}e"\ncomplete = true\nsources = ["{number}e.md"]\n'
    (folder / "rulekb.toml").write_text(settings, encoding="utf-8")
    return folder


def write_stock_site(folder: Path, editions: list[dict[str, str]], with_navigation: bool = True) -> Path:
    """The same rules as plain Markdown pages, for MkDocs Material as it comes."""
    for number, edition in enumerate(editions, 1):
        (folder / "docs" / f"{number}e").mkdir(parents=True)
        for name, text in edition.items():
            page = folder / "docs" / f"{number}e" / f"{name.lower().replace(' ', '-')}.md"
            page.write_text(f"# {name}\n\n{text}\n", encoding="utf-8")
    (folder / "docs" / "index.md").write_text("# Rules\n", encoding="utf-8")
    # Without web fonts, which a benchmark must not fetch.
    settings = "site_name: Stock\ntheme:\n  name: material\n  font: false\n"
    settings += "" if with_navigation else "not_in_nav: /*e/\n"
    (folder / "mkdocs.yml").write_text(settings, encoding="utf-8")
    return folder


def two_editions(total: int) -> list[dict[str, str]]:
    first = rules(total // 2)
    return [first, revised(first)]
