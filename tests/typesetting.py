"""Small PDF and Word files, made from the example game."""

from functools import cache
from xml.sax.saxutils import escape

from reportlab.lib.pagesizes import A5
from reportlab.lib.styles import ParagraphStyle
from reportlab.platypus import BaseDocTemplate, Frame, PageTemplate, Paragraph

import rulekb

BODY = ParagraphStyle("body", fontName="Times-Roman", fontSize=10, leading=12, spaceAfter=5)
HEADING = ParagraphStyle("heading", fontName="Helvetica-Bold", fontSize=13, leading=15, spaceBefore=8, keepWithNext=1)
BOLD_HEADING = ParagraphStyle("bold", parent=BODY, fontName="Times-Bold", spaceBefore=10, spaceAfter=2, keepWithNext=1)


@cache
def example_rules():
    """Those of the first edition that are plain paragraphs."""
    rules = (rule for rule in rulekb.load("example").rules_in("1e") if not rule.sections)
    return {
        rule.name: rule.text for rule in rules if "\n" not in rule.text.replace("\n\n", "") and "\t" not in rule.text
    }


def story(rules, heading=HEADING):
    return [
        Paragraph(escape(words), style)
        for name, text in rules.items()
        for words, style in ((name, heading), *((paragraph, BODY) for paragraph in text.split("\n\n")))
    ]


def write_pdf(path, flowables, columns=1, first_page=1, **options):
    """With a running head, and a page number in the footer."""
    width, height = A5

    def furniture(canvas, document):
        canvas.setFont("Helvetica", 8)
        canvas.drawString(40, height - 30, "Ashfall Rulebook")
        canvas.drawRightString(width - 40, 25, f"Ashfall | {document.page + first_page - 1}")

    each = (width - 70) / columns
    frames = [Frame(35 + index * each, 200, each, height - 260) for index in range(columns)]
    document = BaseDocTemplate(str(path), pagesize=A5, **options)
    document.addPageTemplates([PageTemplate(frames=frames, onPage=furniture)])
    document.build(list(flowables))
    return path
