"""The findings' stable codes, each with its default severity and its meaning."""

from .finding import Severity

CODES: dict[str, tuple[Severity, str]] = {
    "broken-reference": ("error", "A rule cites a rule that its edition lacks."),
    "ambiguous-reference": ("error", "A cited name fits several rules."),
    "stale-correction": ("error", "A correction matches nothing, or several entries."),
    "missing-file": ("error", "Army-list data needs a file that is not among the sources."),
    "undefined-term": ("note", "Army lists often name a rule that they never hold, such as a core term."),
    "conflicting-duplicate": ("warning", "One name has differing texts."),
    "unnamed-entry": ("warning", "An entry has no name."),
    "fused-table": ("warning", "A table's cells ran together, and the split is not certain."),
    "no-rules": ("warning", "A source yields no rule."),
    "dropped-rule": ("warning", "Text left out as an introduction or as site chrome reads like a rule."),
    "ragged-row": ("warning", "A spreadsheet row has more cells than the header."),
    "unread-text": ("warning", "Some words of a source are in no rule, for no known reason."),
    "unused-acceptance": ("warning", "An accepted finding no longer occurs."),
    "page-reference": ("note", "A page number points into a book that is not here."),
    "missing-figure": ("note", "The text points at a diagram, chart or table that is not here."),
    "missing-list": ("note", "The text announces a list that is not here."),
    "unexpanded-template": ("note", "A wiki template is shown as typed."),
}
