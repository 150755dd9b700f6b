"""A loaded project: its rules, the graph between them, its diffs and its findings."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rulekb_ingest import Reading
from rulekb_ingest.entry import Entry
from rulekb_ingest.errors import InputError, did_you_mean

from .checks import reference_findings, rule_findings
from .corrections.accepting import mark_accepted
from .corrections.schema import Correction
from .diffing.editions import Side, diff_editions
from .diffing.errata import errata
from .diffing.model import Diff
from .export import export_json
from .model import Finding, Lineage, Reference, Rule
from .names import fold, split_qualifier
from .project import Edition, Project
from .source_checks import source_findings
from .written_pages import WrittenPage

if TYPE_CHECKING:
    import networkx


@dataclass(frozen=True)
class Provenance:
    """How the knowledge base was made, for the health page and the checks."""

    project: Project
    readings: dict[str, list[Reading]]
    corrections: list[Correction]
    dropped: list[tuple[Entry, str]]
    stale: list[Finding]


class KnowledgeBase:
    """Made by `rulekb.load`. Methods take a rule or its id."""

    def __init__(
        self,
        provenance: Provenance,
        rules: dict[str, list[Rule]],
        references: list[Reference],
        lineage: list[Lineage],
        pages: list[WrittenPage],
    ) -> None:
        self.title: str = provenance.project.title
        self.editions: tuple[Edition, ...] = provenance.project.editions
        self.rules: tuple[Rule, ...] = tuple(rule for members in rules.values() for rule in members)
        self._by_id = {rule.id: rule for rule in self.rules}
        self.references: tuple[Reference, ...] = tuple(r for r in references if r.source in self._by_id)
        self.lineage: tuple[Lineage, ...] = tuple(lineage)
        self._provenance, self._by_edition, self._pages, self._all_references = provenance, rules, pages, references
        self._outgoing: dict[str, list[Reference]] = defaultdict(list)
        self._incoming: dict[str | None, list[Reference]] = defaultdict(list)
        self._links: dict[str, list[Lineage]] = defaultdict(list)
        for reference in references:
            self._outgoing[reference.source].append(reference)
        for reference in self.references:
            self._incoming[reference.target].append(reference)
        for link in lineage:
            self._links[link.old].append(link)
            self._links[link.new].append(link)

    def edition(self, id: str) -> Edition:
        for edition in self.editions:
            if edition.id == id:
                return edition
        path = self._provenance.project.folder / "rulekb.toml"
        raise InputError(f'{path}: there is no edition "{id}".{did_you_mean(id, self._by_edition)}')

    def rule(self, id: str) -> Rule:
        if id not in self._by_id:
            raise InputError(f'There is no rule with the id "{id}".{did_you_mean(id, self._by_id)}')
        return self._by_id[id]

    def rules_in(self, edition: str) -> tuple[Rule, ...]:
        return tuple(self._by_edition[self.edition(edition).id])

    def find(self, name: str, edition: str | None = None) -> tuple[Rule, ...]:
        """The rules that go by a name, an alias, a former name or an id, in any spelling."""
        found = self._by_name.get(fold(name)) or self._by_name.get(fold(split_qualifier(name)[0]), [])
        found = [self._by_id[name]] if name in self._by_id else found
        wanted = self.editions if edition is None else [self.edition(edition)]
        return tuple(rule for rule in found if any(rule.edition == chosen.id for chosen in wanted))

    def references_from(self, rule: Rule | str) -> tuple[Reference, ...]:
        return tuple(self._outgoing.get(self._id(rule), ()))

    def references_to(self, rule: Rule | str) -> tuple[Reference, ...]:
        return tuple(self._incoming.get(self._id(rule), ()))

    def counterparts(self, rule: Rule | str) -> tuple[tuple[Rule, Lineage], ...]:
        """The rule in other editions, each with the link that says why."""
        own = self._id(rule)
        found = [(self._by_id[link.new if link.old == own else link.old], link) for link in self._links.get(own, ())]
        return tuple(sorted(found, key=lambda pair: (list(self._by_edition).index(pair[0].edition), pair[1].debatable)))

    def graph(self) -> "networkx.MultiDiGraph[str]":
        """A new graph with a node for each rule id. An edge's `kind` is "reference" or "lineage"."""
        import networkx

        graph: networkx.MultiDiGraph[str] = networkx.MultiDiGraph()
        for rule in self.rules:
            graph.add_node(rule.id, name=rule.name or "", edition=rule.edition, url=rule.url)
        edges = dict.fromkeys((r.source, r.target, r.section, r.value, r.broken) for r in self.references)
        for source, target, section, value, broken in edges:
            if target:
                graph.add_edge(
                    source, target, kind="reference", section=section or "", value=value or "", broken=broken
                )
        for link in self.lineage:
            graph.add_edge(
                link.old,
                link.new,
                kind="lineage",
                basis=link.basis,
                false_friend=link.false_friend,
                debatable=link.debatable,
            )
        return graph

    def diff(self, old: str, new: str) -> Diff:
        """What changed from one edition to another, in either direction."""
        before, after = self._side(old), self._side(new)
        if old == new:
            return diff_editions(before, after, ((rule, rule, None) for rule in before.rules))
        pairs = [
            (rule, other, link)
            for rule in before.rules
            for other, link in self.counterparts(rule)
            if other.edition == new
        ]
        return diff_editions(before, after, pairs)

    def diff_since(self, export: str | Path) -> tuple[Diff, ...]:
        """What changed within each edition since a JSON export. Unchanged rules are left out."""
        return tuple(errata(Path(export), self.export(), self.editions, self._by_id))

    def check(self) -> tuple[Finding, ...]:
        """Everything that is wrong, accepted or not, in the order of the files."""
        return self._findings

    def export(self) -> dict[str, Any]:
        """The data that `rulekb export` prints as JSON."""
        return export_json(self.title, self.editions, self.rules, self.references, self.lineage)

    def _id(self, rule: Rule | str) -> str:
        return self.rule(rule).id if isinstance(rule, str) else rule.id

    def _side(self, edition: str) -> Side:
        rules = self.rules_in(edition)
        return Side(self.edition(edition), list(rules), [r for rule in rules for r in self.references_from(rule)])

    @cached_property
    def _by_name(self) -> dict[str, list[Rule]]:
        found: dict[str, list[Rule]] = defaultdict(list)
        for rule in self.rules:
            own = [rule.name, rule.title, split_qualifier(rule.name)[0]] if rule.name else []
            for key in dict.fromkeys(map(fold, (*own, *rule.aliases, *rule.formerly, *rule._replaced_names))):
                found[key].append(rule)
        return found

    @cached_property
    def _findings(self) -> tuple[Finding, ...]:
        made = self._provenance
        readings = [reading for group in made.readings.values() for reading in group]
        wiki_files = {reading.source.name for reading in readings if reading.format == "wikitext"}
        edition_of = {owner.id: owner.edition for owner in self.rules} | {page.id: page.edition for page in self._pages}
        findings = [
            *made.stale,
            *reference_findings(self._all_references, self._by_id, self.lineage, list(self._by_edition), edition_of),
            *(finding for rules in self._by_edition.values() for finding in rule_findings(rules, wiki_files)),
            *(finding for edition in self.editions for finding in source_findings(edition, made.readings[edition.id])),
        ]
        pages = {page.id for page in self._pages}
        findings = [replace(f, rule=None, _page=f.rule) if f.rule in pages else f for f in findings]
        marked = mark_accepted(findings, self._by_edition, made.corrections)
        return tuple(sorted(_with_severities(marked, made.project), key=lambda finding: (finding.place, finding.code)))


def _with_severities(findings: Iterable[Finding], project: Project) -> Iterable[Finding]:
    for finding in findings:
        if severity := project.severities.get(finding.code, finding.severity):
            yield replace(finding, severity=severity)
