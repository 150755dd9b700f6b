"""Where each thing lives on the site. These addresses are promised to stay."""

from collections import Counter
from collections.abc import Callable

from rulekb.language.names import slug
from rulekb.model.amendment import Amendment
from rulekb.model.diff import Change, Diff
from rulekb.model.rule import Rule
from rulekb_ingest.model.blocks import plain_text
from rulekb_ingest.model.entry import RULE, Entry

HOME = "index.html"
HANDOUT = "handout.html"
NOT_FOUND = "404.html"
HEALTH = "health.html"
FAMILIES = "changes/index.html"
RECENT = "changes/recent.html"
SETTINGS_OF_AN_EXPORT = "mkdocs.yml"  # the user's to edit, so it is never replaced or deleted

_OPENING_WORDS = 5


def edition_index(edition: str) -> str:
    return f"{edition}/index.html"


def kind_index(edition: str, kind: str) -> str:
    """No entry's address starts with "index."."""
    return edition_index(edition) if kind == RULE else f"{edition}/index.kind.{slug(kind)}.html"


def faction(edition: str, name: str) -> str:
    return f"{edition}/index.faction.{slug(name)}.html"


def factions(edition: str) -> str:
    return f"{edition}/index.factions.html"


def introductions(edition: str) -> str:
    return f"{edition}/index.introduction.html"


def amendments(edition: str) -> str:
    return f"{edition}/index.amendments.html"


def amendment(own: Amendment) -> str:
    return f"{amendments(own.edition)}#{own.anchor}"


def introductions_compared(diff: Diff) -> str:
    return f"changes/{diff.old.id}/{diff.new.id}/introductions.html"


def report(diff: Diff) -> str:
    return f"changes/{diff.old.id}/{diff.new.id}/index.html"


def report_part(first_page: str, name: str) -> str:
    """Of a report or a changelog. No revision's id, and no comparison's address, has a "~"."""
    return f"{first_page.removesuffix('.html')}~{name}.html"


def families(number: int) -> str:
    return f"changes/families.{number}.html"


def comparison(change: Change) -> str:
    """Only a pair whose words differ has this page."""
    assert change.old and change.new
    folder = f"changes/{change.old.edition}/{change.new.edition}"
    pair = f"{change.old.id.partition('/')[2]}--{change.new.id.partition('/')[2]}"
    return f"{folder}/{pair}.html"


def section_anchors(entry: Entry) -> list[str]:
    """From a section's own words, so a new section moves no bookmark. The page's own ids start with "_".

    Sections that share a heading are told apart by the heading above them and by how they begin.
    """
    names = [slug(str(section.heading)) for section in entry.sections]
    if len(set(names)) == len(names):
        return names
    uses = Counter(names)
    anchors = []
    above: dict[int, str] = {}
    for section, name in zip(entry.sections, names, strict=True):
        above[section.depth] = name
        opening = " ".join(plain_text(section.body).split()[:_OPENING_WORDS])
        told_apart = ".".join(filter(None, [name, above.get(section.depth - 1), slug(opening)]))
        anchors.append(told_apart if uses[name] > 1 else name)
    return _numbered(anchors)


def counted_anchors(entry: Entry) -> list[str]:
    """Sections that share a heading also answer to "example", "example-2" and so on."""
    return _numbered([slug(str(section.heading)) for section in entry.sections])


def _numbered(names: list[str]) -> list[str]:
    anchors: dict[str, None] = {}
    for name in names:
        anchor, repeat = name, 1
        while anchor in anchors:
            repeat += 1
            anchor = f"{name}-{repeat}"
        anchors[anchor] = None
    return list(anchors)


def root_from(path: str) -> str:
    return "../" * path.count("/")


def fragment(rule: Rule, section: str | None, anchors: Callable[[Entry], list[str]] = section_anchors) -> str:
    """What follows a rule's address in a link to one of its sections."""
    if section is None:
        return ""
    return f"#{anchors(rule.entry)[[str(own.heading) for own in rule.entry.sections].index(section)]}"


def clause_fragment(rule: Rule, number: str | None) -> str:
    return f"#{number}" if number and number != rule.number else ""


def revisions(edition: str) -> str:
    return f"changes/{edition}/revisions.html"


def changelog(edition: str, revision: str) -> str:
    return f"changes/{edition}/revision.{revision}.html"


def feed(edition: str) -> str:
    return f"changes/{edition}/revisions.xml"
