"""The findings' stable codes, each with its default severity, its meaning and how to mend it."""

from typing import NamedTuple

from .finding import Severity


class Code(NamedTuple):
    severity: Severity
    meaning: str
    remedy: str


CODES = {
    "broken-reference": Code(
        "error",
        "A rule cites a rule that its edition lacks.",
        "Mend the name in the source, or add the source that has the rule. If you cannot edit the source, add a "
        "[[wording]], [[alias]] or [[link]] to corrections.toml; [[unlink]] says that the words cite nothing.",
    ),
    "shifted-reference": Code(
        "error",
        "A cited number stayed as it was while the rule that it meant moved.",
        "Cite the rule's new number, in the source or with a [[wording]] in corrections.toml.",
    ),
    "ambiguous-reference": Code(
        "error",
        "A cited name fits several rules.",
        "Cite the whole name, or say which is meant with a [[link]] in corrections.toml.",
    ),
    "stale-correction": Code(
        "error",
        "A correction matches nothing, or several entries.",
        "In corrections.toml, change its rule or quote to what the source says now, or delete it.",
    ),
    "missing-file": Code(
        "error",
        "Army-list data needs a file that is not among the sources.",
        "Add that file to the edition's sources in rulekb.toml.",
    ),
    "undefined-term": Code(
        "note",
        "Army lists often name a rule that they never hold, such as a core term.",
        "Add a source that has the rule, or list the name in the edition's core_terms in rulekb.toml.",
    ),
    "conflicting-duplicate": Code(
        "warning",
        "One name has differing texts.",
        "In corrections.toml, [[drop]] the wrong text. If they are two rules, part them with a [[split]].",
    ),
    "unmatched-erratum": Code(
        "warning",
        "An erratum finds no rule.",
        "Add the source that has the rule, or name the rule with an [[amendment]] in corrections.toml.",
    ),
    "unapplied-erratum": Code(
        "warning",
        "An erratum does not fit its rule for certain, and is only shown beside it.",
        "Quote the passage that it means with an [[amendment]] in corrections.toml, or mend the source.",
    ),
    "pending-erratum": Code(
        "note",
        "Army-list data has not taken in an erratum.",
        "Make the change in the data. `rulekb errata --pending` lists them all, with the words.",
    ),
    "amendments-as-source": Code(
        "warning",
        "A file of errata or questions is listed as a source of rules.",
        "List it in the edition's amendments in rulekb.toml.",
    ),
    "unnamed-entry": Code(
        "warning",
        "An entry has no name.",
        "Give it one with a [[name]] in corrections.toml. `rulekb suggest` offers some.",
    ),
    "fused-table": Code(
        "warning",
        "A table's cells ran together, and the split is not certain.",
        "Write out its rows in a [[table]] in corrections.toml.",
    ),
    "no-rules": Code(
        "warning",
        "A source yields no rule.",
        "See what `rulekb read FILE` makes of it. Set its format, level or columns in rulekb.toml, or leave it out.",
    ),
    "dropped-rule": Code(
        "warning",
        "Text taken for an introduction or for site chrome reads like a rule.",
        "Make it a rule with a [[keep]] in corrections.toml.",
    ),
    "garbled-text": Code(
        "warning",
        "A file mixes encodings, so its accents and curly quotes are garbled.",
        "Retype the character that the finding names, and save the file as UTF-8.",
    ),
    "ragged-row": Code(
        "warning",
        "A spreadsheet row has more cells than the header.",
        "Put quotation marks round the cell that holds the separator, or give the last column a heading.",
    ),
    "unread-text": Code(
        "warning",
        "Some words of a source are in no rule, for no known reason.",
        "Check the file's format with `rulekb read FILE`. A [[keep]] in corrections.toml publishes the words.",
    ),
    "leftover-markup": Code(
        "warning",
        "A rule shows markup that its reader does not know.",
        "Set the source's format in rulekb.toml, or mend the markup in the source or with a [[wording]].",
    ),
    "unknown-symbol": Code(
        "warning",
        "A PDF or Word file does not say what a glyph stands for.",
        "Look at the page, and give the glyph's meaning in the source's symbols in rulekb.toml.",
    ),
    "mostly-dropped": Code(
        "warning",
        "Most of a file's text is in no rule.",
        "See `rulekb read FILE --format html`. Set the source's level or format in rulekb.toml.",
    ),
    "nothing-named": Code(
        "warning",
        "No entry of a file has a name.",
        "Set the source's format in rulekb.toml, or give each rule a heading.",
    ),
    "unread-numbering": Code(
        "warning",
        "A file is numbered in a style that is not understood.",
        "Number it with figures, as in 1.2, 1.2a or 1-2-3. Until then its cited numbers are not checked.",
    ),
    "oversized-rule": Code(
        "warning",
        "One rule holds most of a long file.",
        "Set the source's level in rulekb.toml to that of the rules' headings.",
    ),
    "page-without-text": Code(
        "note",
        "A page of a PDF is only a picture.",
        "If it holds rules, give the PDF a text layer, as OCRmyPDF does.",
    ),
    "unused-acceptance": Code(
        "warning",
        "An accepted finding no longer occurs.",
        "Delete its [[accept]] from corrections.toml.",
    ),
    "doubtful-reading": Code(
        "note",
        "A passage may not be read as it is printed.",
        "Compare it with the source. `rulekb read --format html` shows what became of it.",
    ),
    "page-reference": Code(
        "note",
        "A page number points into a book that is not here.",
        "Point the words at the rule on that page with a [[link]] in corrections.toml.",
    ),
    "missing-figure": Code(
        "note",
        "The text points at a diagram, a table or a picture's file that is not here.",
        "Add it to the source, or put its file where the source says.",
    ),
    "missing-list": Code(
        "note",
        "The text announces a list that is not here.",
        "Save the source again with its list, or type the list into it.",
    ),
    "unexpanded-template": Code(
        "note",
        "A wiki template is shown as typed.",
        "Save the page as HTML instead, or replace the template with a [[wording]] in corrections.toml.",
    ),
}
