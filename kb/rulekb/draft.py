"""An entry on its way to being a rule."""

from dataclasses import dataclass, field

from rulekb_ingest.entry import Entry
from rulekb_ingest.source import Place

from .model import NamedBy
from .names import Name, digest, fold, parse_heading, slug
from .wording import cosmetic_key


@dataclass(eq=False)
class Draft:
    entry: Entry
    name: Name | None
    named_by: NamedBy | None
    sources: list[Place]
    qualifier: str | None = None
    replaced_names: list[str] = field(default_factory=list)
    old_slugs: list[str] = field(default_factory=list)
    unnamed_slug: str = ""  # from the source's own words, so that correcting them keeps the address
    cut_from: "Draft | None" = None

    @classmethod
    def of(cls, entry: Entry) -> "Draft":
        if entry.heading:
            return cls(entry, parse_heading(entry.heading.plain), "heading", [entry.place])
        words = "".join(cosmetic_key(text.plain) for text in entry.rule_passages())
        return cls(entry, None, None, [entry.place], unnamed_slug=f"unnamed-{digest(words)}")

    @property
    def key(self) -> str | None:
        """Drafts with one key are one rule."""
        return fold(self.name.text) + (f"[{fold(self.qualifier)}" if self.qualifier else "") if self.name else None

    @property
    def slug(self) -> str:
        return slug(f"{self.name.text} {self.qualifier or ''}".strip()) if self.name else self.unnamed_slug
