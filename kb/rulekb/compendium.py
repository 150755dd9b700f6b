"""All that is known of a project. The site is built from this, and `rulekb.KnowledgeBase` is its public face."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import filterfalse
from pathlib import Path
from typing import Any

from rulekb_ingest.model.catalogue import Saved
from rulekb_ingest.model.entry import Entry
from rulekb_ingest.model.errors import InputError
from rulekb_ingest.model.progress import Progress, silent

from .army_lists.joining import ArmyLists
from .army_lists.saved import WorkedOut, worked_out
from .checks.baseline import excused
from .checks.deleted import still_named
from .checks.provenance import Provenance
from .checks.running import run_checks
from .diffing.editions import Side, diff_editions
from .diffing.shaping import shaped, stale_shapes
from .export.errata import errata
from .export.rows import export_json
from .graph.dependencies import Dependencies
from .graph.inheriting import spelt_out
from .graph.rules import RuleGraph
from .history.asking import timelines
from .history.number_trail import State
from .history.states import States, side_of
from .history.timeline import Event, History, diff_states
from .language.names import sort_key
from .lineage.pairing import find_counterparts
from .lineage.stated import stated_lineage
from .lineage.within_edition import Pairing, pair_within_edition
from .model.amendment import Amendment
from .model.diff import Diff
from .model.edition import Edition
from .model.finding import Finding
from .model.lineage import Counterparts
from .model.reference import Reference
from .model.revision import CURRENT, Revision
from .model.rule import Rule
from .project.opening import Project


class Compendium(RuleGraph):
    """The graph, how it was made, and what is worked out from it on demand."""

    def __init__(
        self,
        project: Project,
        provenance: Provenance,
        references: list[Reference],
        counterparts: Callable[[], Counterparts],
        progress: Progress = silent,
    ) -> None:
        super().__init__(
            project,
            {id_: settled.rules for id_, settled in provenance.editions.items()},
            references,
            counterparts,
            [own for settled in provenance.editions.values() for own in settled.amendments],
        )
        self.title, self.provenance, self.pages = project.title, provenance, provenance.pages
        self.histories = {
            id_: History(States(self, id_, provenance.editions, progress), project) for id_ in provenance.editions
        }

    def amended_editions(self, edition: str) -> list[str]:
        """Of itself and its bases, those that have amendments."""
        line = (edition, *self.project.bases_of(edition))
        return [id_ for id_ in line if self.provenance.editions[id_].amendments]

    def graph_alone(self) -> tuple[dict[str, list[Rule]], list[Reference], Counterparts, Sequence[Amendment]]:
        """What makes a `RuleGraph` again. It holds no catalogue, and so is quick to load."""
        return self.by_edition, self.all_references, self.paired, self.amendments

    @cached_property
    def spelt_out(self) -> RuleGraph:
        return spelt_out(self)

    def diff(self, old: str, new: str, outside: bool = False) -> Diff:
        """What changed from one edition to another, in either direction. Either may be "edition@revision"."""
        if "@" in old or "@" in new:
            return self.shaped(self._diff_revisions(self._state(old), self._state(new), outside))
        before, after = self.side(old), self.side(new)
        if old == new:
            return self._diff(before, after, [(rule, rule, None) for rule in before.rules], outside)
        before, after = self._without_shared(before, after), self._without_shared(after, before)
        return self._diff(before, after, self._pairs(before, after), outside)

    def diff_of_own_rules(self, old: str, new: str) -> Diff:
        """As `diff`, without what either inherits: the report of its base has that."""
        if old in self.project.bases_of(new) or new in self.project.bases_of(old):
            return self.diff(old, new)
        sides = [self.side(old), self.side(new)]
        if not any(side.edition.base for side in sides):
            return self.diff(old, new)
        own = [[rule for rule in side.rules if self.original(rule).edition == side.edition.id] for side in sides]
        pairs = self._pairs(*(replace(side, rules=rules) for side, rules in zip(sides, own, strict=True)))
        paired = {rule for pair in pairs for rule in pair[:2]}
        before, after = (
            replace(side, rules=[rule for rule in rules if side.edition.base or rule in paired], introductions=())
            for side, rules in zip(sides, own, strict=True)
        )
        return self._diff(before, after, pairs, outside=False)

    def _diff(self, old: Side, new: Side, pairs: list[Pairing], outside: bool) -> Diff:
        return self.shaped(diff_editions(old, new, pairs, self.project, outside, self.paired.nearest))

    def _pairs(self, old: Side, new: Side) -> list[Pairing]:
        later = {self.original(rule): rule for rule in new.rules}
        links = ((rule, other, link) for rule in old.rules for other, link in self.counterparts(self.original(rule)))
        return [(rule, later[other], link) for rule, other, link in links if other in later]

    def _without_shared(self, side: Side, other: Side) -> Side:
        """What two editions have from one base is no news."""
        shared = set(map(self.original, other.rules))
        side = replace(side, rules=[rule for rule in side.rules if self.original(rule) not in shared])
        is_its_base = side.edition.id in self.project.bases_of(other.edition.id)
        return replace(side, introductions=(), furniture=tuple, amendments=()) if is_its_base else side

    def shaped(self, diff: Diff) -> Diff:
        """With the notes and the order that the corrections give it."""
        return shaped(diff, self.provenance.corrections)

    def diff_since(self, export: Path, outside: bool = False) -> list[Diff]:
        """What changed within each edition since a JSON export. Unchanged rules are left out."""
        return errata(export, self.spelt_out, self.export(), outside)

    def diff_from(self, earlier: "Compendium", label: str) -> list[Diff]:
        """As `diff_since`, from an earlier state of the project itself."""

        def side(kb: Compendium, edition: Edition, revision: Revision) -> Side:
            if edition.id not in kb.by_edition:
                return Side(edition, [], Dependencies(0, []), revision)
            whole = replace(kb.side(edition.id, revision), edition=edition)
            return replace(whole, rules=[rule for rule in whole.rules if not is_inherited_by_both(rule, edition.id)])

        def is_inherited_by_both(rule: Rule, edition: str) -> bool:
            """Then its base's changelog has it."""
            own = (kb.by_id.get(f"{edition}/{rule.slug}") for kb in (earlier, self))
            removed = (
                kb.by_id[rule.id]
                for kb in (earlier, self)
                if rule.id in kb.by_id and not kb.in_force(kb.by_id[rule.id], edition)
            )
            return (
                bool(self.project.bases_of(edition))
                and all(not r or r.inherited_from for r in own)
                and not any(removed)
            )

        then, now = Revision(label, label), Revision(CURRENT, "Now")
        editions = {edition.id: edition for edition in (*earlier.editions, *self.editions)}.values()
        sides = ((side(earlier, edition, then), side(self, edition, now)) for edition in editions)
        diffs = (diff_states(old, new, self.project, outside=True).without_unchanged() for old, new in sides)
        return [_without_false_additions(diff, earlier.project.without_past) for diff in diffs]

    def side(self, edition: str, revision: Revision | None = None) -> Side:
        return side_of(self, edition, self.provenance.editions[self.edition(edition).id], revision)

    def introductions(self, edition: str) -> Sequence[Entry]:
        return self.provenance.editions[edition].introductions

    def export(self) -> dict[str, Any]:
        return export_json(self.spelt_out, self.provenance.editions)

    def army_lists(self, edition: str) -> ArmyLists:
        return self.provenance.editions[edition].army_lists

    def worked_out(self, roster: Saved, name: str) -> list[WorkedOut]:
        """Against an edition, or "edition@revision"."""
        id_, _, revision = name.partition("@")
        edition = self.edition(id_).id
        graph, settled = self.histories[edition].states.read(revision or CURRENT)
        if not settled.army_lists.index.catalogues:
            raise InputError(f'{self.project.settings_path}: edition "{name}" has no army-list data.')

        def listed_in(data_id: str) -> list[str]:
            line = graph.by_data_id.get((edition, data_id))
            return [own.text for own in (graph.references_from(line) if line else ()) if own.field and own.target]

        return worked_out(roster, settled.army_lists.choices, listed_in)

    def edition_of_system(self, system: str, file: str) -> str:
        """The one edition whose army-list data is of this game system."""
        systems = {id_: {own.system for own in self.army_lists(id_).index.catalogues} for id_ in self.by_edition}
        fitting = [id_ for id_, own in systems.items() if system in own]
        fitting = [id_ for id_ in fitting if self.edition(id_).base not in fitting]  # house rules are asked for by name
        if len(fitting) == 1:
            return fitting[0]
        if choices := ", ".join(fitting or [id_ for id_, own in systems.items() if own]):
            cause = "several editions have" if fitting else "no edition has"
            raise InputError(f"{file}: {cause} this list's game system. Pass --edition with one of: {choices}.")
        raise InputError(f"{file}: this project has no army-list data to work the list out with.")

    def factions(self, edition: str) -> dict[str, list[Rule]]:
        """By name, in A-Z order: each one's own entries, and the other units that it can take."""
        members: dict[str, dict[Rule, None]] = defaultdict(dict)
        for rule in self.rules_in(edition):
            for name in rule.listing.factions:
                members[name][rule] = None
        for faction in self.army_lists(edition).factions:
            found = (self.by_data_id.get((edition, data_id)) for data_id in faction.unit_ids)
            members[faction.name] |= dict.fromkeys(filter(None, found))
        return {name: list(members[name]) for name in sorted(members, key=sort_key)}

    @cached_property
    def findings(self) -> tuple[Finding, ...]:
        """Everything that is wrong, accepted or not, in the order of the files."""
        return run_checks(self, self._to_check(self._states))

    def findings_since(self, earlier: "Compendium", label: str) -> tuple[Finding, ...]:
        """Those that the earlier state had too count as accepted."""

        def states(edition: str) -> list[State]:
            *past, today = self._states(edition)
            entries = [*(own.entry for own in earlier.pages), *(own.entry for own in earlier.amendments)]
            return [*past, State(label, earlier.by_edition.get(edition, []), entries), today]

        now_at = {
            old.id: new.id
            for edition, rules in earlier.by_edition.items()
            for old, new, _ in pair_within_edition(rules, self.by_edition.get(edition, []), self.vocabulary)
        }
        findings = run_checks(self, self._to_check(states), still_named(self, earlier, now_at, label))
        return tuple(excused(findings, earlier.findings, now_at, f"{label} has it too"))

    @property
    def histories_with_revisions(self) -> list[History]:
        return [history for history in self.histories.values() if len(history.revisions) > 1]

    def timelines(self, typed: str) -> list[list[Event]]:
        """The history of each rule or clause that has this name or number."""
        return timelines(typed, self, list(self.histories.values()), self.amendments_of)

    def _to_check(self, states: Callable[[str], list[State]]) -> Provenance:
        def steps(edition: str) -> list[Diff]:
            return [step.diff for step in self.histories[edition].steps]

        stale = stale_shapes(self.provenance.corrections, self.by_edition, steps)
        return replace(self.provenance, states=states, stale=[*self.provenance.stale, *stale])

    def _state(self, name: str) -> Side:
        edition, _, revision = name.partition("@")
        return self.histories[self.edition(edition).id].states.named(revision or CURRENT)

    def _diff_revisions(self, old: Side, new: Side, outside: bool) -> Diff:
        if old.edition is new.edition:
            return diff_states(old, new, self.project, outside)
        sides = sorted((old, new), key=lambda side: self.editions.index(side.edition))
        rules = {side.edition.id: list(side.rules) for side in sides}
        links, nearest, _ = find_counterparts(
            rules, [], stated_lineage(rules, self.provenance.corrections), self.vocabulary
        )
        by_id = {rule.id: rule for side in sides for rule in side.rules}
        ends = ((link.old, link.new, link) if old is sides[0] else (link.new, link.old, link) for link in links)
        return diff_editions(
            old, new, [(by_id[a], by_id[b], link) for a, b, link in ends], self.project, outside, nearest
        )

    def _states(self, edition: str) -> list[State]:
        states = self.histories[edition].states
        sides = {revision: states.at(revision) for revision in states.revisions}
        return [State(revision.title, own.rules, own.amendments, revision.date) for revision, own in sides.items()]


def _without_false_additions(diff: Diff, without_past: Mapping[str, str]) -> Diff:
    """Whether a rule is new is not known if its file has no past."""
    unknown = [change for change in diff.changes if not change.old and change.rule.entry.place.file in without_past]
    causes = dict.fromkeys(without_past[change.rule.entry.place.file] for change in unknown)
    introductions, outside = (
        tuple(own for own in found if own.place.file not in without_past)
        for found in (diff.introductions, diff.outside)
    )
    changes = tuple(filterfalse(set(unknown).__contains__, diff.changes))
    return replace(diff, changes=changes, introductions=introductions, outside=outside, uncompared=tuple(causes))
