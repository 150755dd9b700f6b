"""A loaded project: its rules, the graph between them, its diffs and its findings."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rulekb.compendium import Compendium
from rulekb.export.networkx_graph import whole_graph
from rulekb.history.timeline import RENUMBERED
from rulekb.model.edition import Edition
from rulekb.model.finding import Finding
from rulekb.model.lineage import Lineage
from rulekb.model.reference import Reference
from rulekb.model.rule import Rule as RuleRecord
from rulekb.pipeline import assemble
from rulekb.project.opening import open_project

from .copying import Copier
from .records import Diff, Event, Rule

if TYPE_CHECKING:
    import networkx


def load(
    project: str | Path = ".",
    *,
    sources: str | Path | None = None,
    allow: str | Path | Iterable[str | Path] = (),
    cache: bool = True,
) -> "KnowledgeBase":
    """Read a project: a folder with a rulekb.toml, or the name of a bundled game.

    `sources` is where its source paths start, and `allow` names other folders that they may lead to.
    Without `cache`, the user's cache folder is neither read nor written.
    Raises `InputError` for anything unusable.
    """
    allowed = [allow] if isinstance(allow, str | Path) else allow
    opened = open_project(project, sources, allowed)
    return KnowledgeBase(assemble(opened.with_cache() if cache else opened))


class KnowledgeBase:
    """Made by `rulekb.load`. Methods take a rule or its id."""

    def __init__(self, compendium: Compendium) -> None:
        self._known, self._graph, self._copy = compendium, compendium.spelt_out, Copier()
        self.title: str = compendium.title
        self.editions: tuple[Edition, ...] = compendium.editions
        self.rules: tuple[Rule, ...] = tuple(map(self._copy.rule, self._graph.rules))
        self.references: tuple[Reference, ...] = self._graph.references
        self.lineage: tuple[Lineage, ...] = compendium.lineage

    def edition(self, id: str) -> Edition:
        return self._known.edition(id)

    def rule(self, id: str) -> Rule:
        return self._copy.rule(self._graph.rule(id))

    def rules_in(self, edition: str) -> tuple[Rule, ...]:
        return tuple(map(self._copy.rule, self._graph.rules_in(edition)))

    def find(self, name: str, edition: str | None = None) -> tuple[Rule, ...]:
        """The rules that go by a name, an alias, a former name or an id, in any spelling."""
        return tuple(map(self._copy.rule, self._graph.find(name, edition)))

    def references_from(self, rule: Rule | str) -> tuple[Reference, ...]:
        return tuple(found for own in self._own(rule) for found in self._graph.references_from(own))

    def references_to(self, rule: Rule | str) -> tuple[Reference, ...]:
        return tuple(found for own in self._own(rule) for found in self._graph.references_to(own))

    def counterparts(self, rule: Rule | str) -> tuple[tuple[Rule, Lineage], ...]:
        """The rule in other editions, each with the link that says why."""
        found = (pair for own in self._own(rule) for pair in self._graph.counterparts(own))
        return tuple((self._copy.rule(other), link) for other, link in found)

    def graph(self) -> "networkx.MultiDiGraph[str]":
        """A new graph with a node for each rule id. An edge's `kind` is "reference" or "lineage"."""
        return whole_graph(self._graph)

    def diff(self, old: str, new: str) -> Diff:
        """What changed from one edition to another, in either direction. Either may be "edition@revision"."""
        return self._copy.diff(self._known.diff(old, new, outside=True))

    def diff_since(self, export: str | Path) -> tuple[Diff, ...]:
        """What changed within each edition since a JSON export. Unchanged rules are left out."""
        return tuple(map(self._copy.diff, self._known.diff_since(Path(export), outside=True)))

    def history(self, rule: Rule | str) -> tuple[Event, ...]:
        """Each revision that changed a rule or a clause, oldest first. A name or a number will do too."""
        typed = rule if isinstance(rule, str) else rule.id
        events = (event for timeline in self._known.timelines(typed) for event in timeline)
        return tuple(self._copy.event(event) for event in events if event.status != RENUMBERED)

    def check(self) -> tuple[Finding, ...]:
        """Everything that is wrong, accepted or not, in the order of the files."""
        return self._known.findings

    def export(self) -> dict[str, Any]:
        """The data that `rulekb export` prints as JSON."""
        return self._known.export()

    def _own(self, rule: Rule | str) -> list[RuleRecord]:
        """An unknown id is an error. A rule that is gone since an export only has no links."""
        if isinstance(rule, str):
            return [self._graph.rule(rule)]
        return [self._graph.by_id[rule.id]] if rule.id in self._graph.by_id else []
