"""The graph as programs see it, in which an edition with a base has an id of its own for every rule."""

from dataclasses import replace
from functools import partial

from rulekb.model.reference import Reference

from .rules import RuleGraph


def spelt_out(graph: RuleGraph) -> RuleGraph:
    if not any(edition.base for edition in graph.editions):
        return graph
    rules, references = dict(graph.by_edition), list[Reference]()

    def id_in(edition: str, reference: Reference) -> str | None:
        target = None if reference.broken else graph.by_id.get(reference.target or "")
        own = target and graph.in_force(target, edition)
        return f"{edition}/{own.slug}" if own else reference.target

    for edition, members in graph.by_edition.items():
        rules[edition] = [
            rule
            if rule.edition == edition
            else replace(
                rule,
                id=f"{edition}/{rule.slug}",
                edition=edition,
                old_ids=(),
                inherited_from=rule.id,
                replaces=None,
                shares_its_page=True,
            )
            for rule in members
        ]
        for rule, own in zip(members, rules[edition], strict=True):
            found = graph.references_from(rule)
            is_a_layer = graph.edition(edition).base
            references += (replace(r, source=own.id, target=id_in(edition, r)) for r in found) if is_a_layer else found
    return RuleGraph(graph.project, rules, references, partial(getattr, graph, "paired"))  # a lambda would not pickle
