"""Where each thing lives on the site. These addresses are promised to stay."""

from rulekb.language.names import slug
from rulekb.model.diff import Change, Diff
from rulekb.model.rule import Rule
from rulekb_ingest.model.entry import RULE, Entry

HOME = "index.html"
HANDOUT = "handout.html"
HEALTH = "health.html"
FAMILIES = "changes/index.html"
RECENT = "changes/recent.html"


def edition_index(edition: str) -> str:
    return f"{edition}/index.html"


def kind_index(edition: str, kind: str) -> str:
    """No entry's address starts with "index."."""
    return edition_index(edition) if kind == RULE else f"{edition}/index.kind.{slug(kind)}.html"


def faction(edition: str, name: str) -> str:
    return f"{edition}/index.faction.{slug(name)}.html"


def factions(edition: str) -> str:
    return f"{edition}/index.factions.html"


def report(diff: Diff) -> str:
    return f"changes/{diff.old.id}/{diff.new.id}/index.html"


def comparison(change: Change) -> str:
    """Only a pair whose words differ has this page."""
    assert change.old and change.new
    folder = f"changes/{change.old.edition}/{change.new.edition}"
    pair = f"{change.old.id.partition('/')[2]}--{change.new.id.partition('/')[2]}"
    return f"{folder}/{pair}.html"


def section_anchors(entry: Entry) -> list[str]:
    """From the headings alone, so a new section moves no bookmark. The page's own ids start with "_"."""
    anchors: list[str] = []
    for section in entry.sections:
        anchor = base = slug(str(section.heading))
        repeat = 1
        while anchor in anchors:
            repeat += 1
            anchor = f"{base}-{repeat}"
        anchors.append(anchor)
    return anchors


def root_from(path: str) -> str:
    return "../" * path.count("/")


def fragment(rule: Rule, section: str | None) -> str:
    """What follows a rule's address in a link to one of its sections."""
    if section is None:
        return ""
    return f"#{section_anchors(rule.entry)[[str(own.heading) for own in rule.entry.sections].index(section)]}"
