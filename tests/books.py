"""Invented numbered books."""

MOVING = ["A model may walk up to 4 paces.", "A model may climb any ladder that it touches.", "Nobody enters lava."]
SHOOTING = ["A model needs a clear view of its target.", "Each shot hits on a roll of 4+."]
FLYING = ["A flier ignores all terrain below it.", "A flier must land when the round ends."]


def book(**chapters):
    lines = []
    for number, (name, clauses) in enumerate(chapters.items(), 1):
        lines += [f"{number}. {name}", *(f"{number}.{index}. {text}" for index, text in enumerate(clauses, 1))]
    return "\n\n".join(lines) + "\n"


def write_revisions(folder, *texts):
    """The last is the current one. The others are r1, r2 and so on."""
    settings = '[[edition]]\nid = "e"\ncomplete = true\nsources = ["now.txt"]\n'
    (folder / "now.txt").write_text(texts[-1], encoding="utf-8")
    for number, text in enumerate(texts[:-1], 1):
        (folder / f"r{number}.txt").write_text(text, encoding="utf-8")
        settings += f'[[edition.revision]]\nid = "r{number}"\ndate = 2025-0{number}-01\nsources = ["r{number}.txt"]\n'
    (folder / "rulekb.toml").write_text(settings, encoding="utf-8")
