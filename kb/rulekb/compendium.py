"""All that is known of a project. The site is built from this, and `rulekb.KnowledgeBase` is its public face."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from .checks.provenance import Provenance
from .checks.running import run_checks
from .diffing.editions import Pairing, Side, diff_editions
from .errata import errata
from .graph.rules import RuleGraph, known_names
from .language.names import fold, sort_key
from .model.diff import Change, Diff
from .model.finding import Finding
from .model.lineage import Lineage
from .model.reference import Reference
from .model.rule import Rule
from .project.opening import Project


class Compendium(RuleGraph):
    """The graph, how it was made, and what is worked out from it on demand."""

    def __init__(
        self,
        project: Project,
        provenance: Provenance,
        references: list[Reference],
        lineage: list[Lineage],
    ) -> None:
        super().__init__(
            project, {id_: settled.rules for id_, settled in provenance.editions.items()}, references, lineage
        )
        self.title, self.provenance, self.pages = project.title, provenance, provenance.pages

    def diff(self, old: str, new: str) -> Diff:
        """What changed from one edition to another, in either direction."""
        before, after = self._side(old), self._side(new)
        pairs: list[Pairing]
        if old == new:
            pairs = [(rule, rule, None) for rule in before.rules]
        else:
            links = ((rule, other, link) for rule in before.rules for other, link in self.counterparts(rule))
            pairs = [(rule, other, link) for rule, other, link in links if other.edition == new]
        return diff_editions(before, after, pairs, self.project)

    def diff_since(self, export: Path) -> list[Diff]:
        """What changed within each edition since a JSON export. Unchanged rules are left out."""
        return errata(export, self)

    def narrowed(self, diffs: Sequence[Diff], names: Iterable[str]) -> list[Diff]:
        """Only the changes of the rules with these names."""
        editions = [edition.id for diff in diffs for edition in (diff.old, diff.new)]
        # A rule that is gone since an export is only in the diff.
        earlier = (change.old for diff in diffs if diff.old is diff.new for change in diff.changes)
        stored = {fold(rule.name): rule for rule in earlier if rule and rule.name}
        wanted: set[str] = set()
        for name in names:
            rules = [stored[fold(name)]] if fold(name) in stored else self.rules_named(name, editions)
            wanted.update(rule.id for rule in rules)

        def is_wanted(change: Change) -> bool:
            return any(rule and rule.id in wanted for rule in (change.old, change.new))

        return [replace(diff, changes=tuple(filter(is_wanted, diff.changes))) for diff in diffs]

    def filtered(self, diffs: Sequence[Diff], kinds: Sequence[str], factions: Sequence[str]) -> list[Diff]:
        """Only the changes of these kinds and factions, where any are given."""
        rules = [rule for diff in diffs for change in diff.changes for rule in (change.old, change.new) if rule]
        rules += self.rules
        wanted_kinds = known_names("kind", kinds, {rule.kind for rule in rules})
        wanted_factions = known_names("faction", factions, {name for rule in rules for name in rule.factions})

        def is_wanted(change: Change) -> bool:
            sides = [rule for rule in (change.old, change.new) if rule]
            has_kind = not kinds or any(rule.kind in wanted_kinds for rule in sides)
            return has_kind and (not factions or any(wanted_factions.intersection(rule.factions) for rule in sides))

        return [replace(diff, changes=tuple(filter(is_wanted, diff.changes))) for diff in diffs]

    def factions(self, edition: str) -> dict[str, list[Rule]]:
        """By name, in A-Z order: each one's own entries, and the other units that it can take."""
        members: dict[str, dict[Rule, None]] = defaultdict(dict)
        for rule in self.rules_in(edition):
            for name in rule.factions:
                members[name][rule] = None
        with_units = self.provenance.editions[edition].army_lists.factions
        for faction in with_units:
            units = (self.by_data_id.get((edition, data_id)) for data_id in faction.unit_ids)
            members[faction.name] |= dict.fromkeys(filter(None, units))
        return {name: list(members[name]) for name in sorted(members, key=sort_key)}

    @cached_property
    def findings(self) -> tuple[Finding, ...]:
        """Everything that is wrong, accepted or not, in the order of the files."""
        return run_checks(self, self.provenance)

    def reads(self, path: Path) -> bool:
        """Whether a file is one of the project's own."""
        sources = (self.project.locate(reading.source.name) for reading in self.provenance.readings)
        inputs = (self.project.settings_path, self.project.corrections_path, *sources)
        return path.is_file() and any(other.exists() and other.samefile(path) for other in inputs)

    def _side(self, edition: str) -> Side:
        return Side(self.edition(edition), self.rules_in(edition), self.dependencies(edition))
