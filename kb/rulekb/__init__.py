"""What rule texts mean: names, rules, references, lineage, diffs and checks.

The names here, and their members without a leading underscore, are the public API. All modules are internal.
"""

from rulekb_ingest.errors import InputError
from rulekb_ingest.source import Place

from .diffing.model import Change, Diff, Indirect, Value
from .knowledge import KnowledgeBase
from .model import Finding, Lineage, Reference, Rule
from .pipeline import load
from .project import Edition

__all__ = [
    "Change",
    "Diff",
    "Edition",
    "Finding",
    "Indirect",
    "InputError",
    "KnowledgeBase",
    "Lineage",
    "Place",
    "Reference",
    "Rule",
    "Value",
    "load",
]
