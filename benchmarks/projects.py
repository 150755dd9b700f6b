"""Invented projects of any size, with texts of about 600 characters."""

import random
import re
import shutil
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
        (folder / f"{number}e.md").write_text(_markdown(edition), encoding="utf-8")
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


def write_revisions(folder: Path, count: int) -> Path:
    """Of 200 rules. Each revision changes a figure in a tenth of them."""
    chance, texts = random.Random(4), rules(200)
    write_project(folder, [texts])
    with (folder / "rulekb.toml").open("a", encoding="utf-8") as settings:
        for number in range(count - 1):
            (folder / f"r{number}.md").write_text(_markdown(texts), encoding="utf-8")
            settings.write(f'[[edition.revision]]\nid = "r{number}"\nsources = ["r{number}.md"]\n')
            for name in chance.sample(sorted(texts), 20):
                texts[name] = re.sub(r"\b\d\b", str(10 + number), texts[name], count=1)
    (folder / "1e.md").write_text(_markdown(texts), encoding="utf-8")
    return folder


def write_conflicts(folder: Path, count: int) -> Path:
    """So many texts under one name."""
    write_project(folder, [{}])
    texts = (_markdown({"Leader": text}) for text in rules(count).values())
    (folder / "1e.md").write_text("".join(texts), encoding="utf-8")
    return folder


def write_quoted_corrections(folder: Path, count: int) -> Path:
    """So many rules, each selected by a quote."""
    write_project(
        folder, [{name: f"{text} It bears the mark {n}." for n, (name, text) in enumerate(rules(count).items())}]
    )
    table = '[[wording]]\nedition = "1e"\nquote = "bears the mark {}."\nold = "bears"\nnew = "has"\n'
    (folder / "corrections.toml").write_text("".join(map(table.format, range(count))), encoding="utf-8")
    return folder


def copy_editions(folder: Path, **editions: list[Path]) -> Path:
    """A project of real files, which the benchmark may edit."""
    for edition, files in editions.items():
        (folder / edition).mkdir(parents=True)
        for file in files:
            shutil.copyfile(file, folder / edition / file.name)
    table = '[[edition]]\nid = "{0}"\ncomplete = true\nsources = ["{0}/*"]\n'
    (folder / "rulekb.toml").write_text("".join(map(table.format, editions)), encoding="utf-8")
    (folder / "corrections.toml").write_text("# None yet.\n", encoding="utf-8")
    return folder


def _markdown(texts: dict[str, str]) -> str:
    return "".join(f"## {name}\n\n{text}\n\n" for name, text in texts.items())
