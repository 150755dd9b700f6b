"""The whole graph for other programs: the `graph()` of the Python API, and GraphML."""

from typing import TYPE_CHECKING

from rulekb.graph.rules import RuleGraph

if TYPE_CHECKING:
    import networkx


def whole_graph(kb: RuleGraph) -> "networkx.MultiDiGraph[str]":
    import networkx

    graph: networkx.MultiDiGraph[str] = networkx.MultiDiGraph()
    for rule in kb.rules:
        graph.add_node(rule.id, name=rule.name or "", edition=rule.edition, url=rule.url)
    edges = dict.fromkeys((r.source, r.target, r.section, r.value, r.broken) for r in kb.references)
    for source, target, section, value, broken in edges:
        if target:
            graph.add_edge(source, target, kind="reference", section=section or "", value=value or "", broken=broken)
    for link in kb.lineage:
        graph.add_edge(
            link.old,
            link.new,
            kind="lineage",
            basis=link.basis,
            false_friend=link.false_friend,
            debatable=link.debatable,
        )
    return graph
