"""Reads an edition as it stood at an earlier revision."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property

from rulekb.amending.in_force import in_force
from rulekb.corrections.file import read_corrections
from rulekb.corrections.kinds import Correction, of_edition
from rulekb.diffing.editions import Side
from rulekb.graph.rules import RuleGraph
from rulekb.linking.references import link_rules
from rulekb.model.revision import CURRENT, Revision
from rulekb.project.past import at_revision, revisions_of
from rulekb.project.sources import read_sources
from rulekb.settling.edition import Settled, evaluate_lists
from rulekb_ingest.model.errors import InputError, did_you_mean
from rulekb_ingest.model.progress import Progress


def side_of(graph: RuleGraph, edition: str, settled: Settled, revision: Revision | None = None) -> Side:
    rules, dependencies = graph.rules_in(edition), graph.dependencies(edition)
    amendments = [own.entry for own in settled.amendments]
    applied = [own.entry for own in settled.amendments if own.status == "applied"]
    introductions, furniture = settled.introductions, settled.furniture
    return Side(graph.edition(edition), rules, dependencies, revision, introductions, furniture, amendments, applied)


class States:
    """Each is read when it is first asked for. Today's corrections apply wherever they fit."""

    def __init__(self, graph: RuleGraph, edition: str, editions: Mapping[str, Settled], progress: Progress) -> None:
        self._graph, self._settled, self._progress = graph, editions[edition], progress
        self.edition = graph.edition(edition)
        self._base = editions.get(self.edition.base or "")  # as it stands today
        self._table = next(table for table in graph.project.edition_tables if table.id == edition)
        self.revisions = revisions_of(graph.project, self._table)
        self._read: dict[Revision, Side] = {}

    def named(self, id: str) -> Side:
        return self.at(self._revision(id))

    def read(self, id: str) -> tuple[RuleGraph, Settled]:
        return (self._graph, self._settled) if id == CURRENT else self._earlier(self._revision(id))

    def _revision(self, id: str) -> Revision:
        for revision in self.revisions:
            if revision.id == id:
                return revision
        ids = [revision.id for revision in self.revisions]
        settings = self._graph.project.settings_path
        raise InputError(f'{settings}: edition "{self.edition.id}" has no revision "{id}".{did_you_mean(id, ids)}')

    def at(self, revision: Revision) -> Side:
        if revision not in self._read:
            graph, settled = self.read(revision.id)
            self._read[revision] = replace(side_of(graph, self.edition.id, settled, revision), edition=self.edition)
        return self._read[revision]

    @cached_property
    def _corrections(self) -> list[Correction]:
        return list(of_edition(self.edition.id, read_corrections(self._graph.project)))

    def _earlier(self, revision: Revision) -> tuple[RuleGraph, Settled]:
        edition, table = self.edition.id, self._table.revision[self.revisions.index(revision)]
        with at_revision(self._graph.project, self._table, table) as project:
            sources = read_sources(project, lambda step: self._progress(f"{revision.id}: {step}"))[edition]
            lists = evaluate_lists({edition: sources}, project).get(edition)
            settled = in_force(edition, sources, self._base, self._corrections, project, lists)
            references, _ = link_rules({edition: settled}, project, [], self._corrections, for_comparing=True)
            return RuleGraph(project, {edition: settled.rules}, references), settled
