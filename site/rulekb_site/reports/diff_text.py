"""A diff for the terminal. It shows every word that changed."""

import re
from collections.abc import Iterator
from itertools import filterfalse

from rulekb.model.diff import Change, Diff, Phrase, Row, Value
from rulekb.model.rule import Rule
from rulekb_ingest.model.source import file_and_position
from rulekb_site.writers import labels, renumbering
from rulekb_site.writers.changes import SWEEPING, above_texts, arranged, old_beside_new, sweep_line
from rulekb_site.writers.columns import TWO_COLUMNS_FROM, side_by_side
from rulekb_site.writers.terminal import Pen


def diff_text(diff: Diff, pen: Pen) -> Iterator[str]:
    yield pen(labels.diff_title(diff), "bold")
    yield pen(labels.count_line(diff))
    if diff.renumbered:
        yield from ("", pen("Renumbered", "bold"), *pen.wrap(renumbering.summary(diff), "  "))
    yield from _sweeping(diff, pen)
    yield from _points(diff, pen)
    for status, changes in labels.by_status(diff):
        label = labels.status_label(status, diff)
        for change in filter(labels.is_worth_a_paragraph, changes):
            yield ""
            yield from _change(change, diff, pen)
        if brief := list(filterfalse(labels.is_worth_a_paragraph, changes)):
            yield ""
            yield pen(f"{label[0].upper()}{label[1:]} ({len(brief)})", "bold")
            yield from (pen(f"  {own}", "dim") for own in filter(None, [labels.caveat(status, diff)]))
            yield from _listed(brief, pen)
    for cause, rules in labels.by_cause(diff).items():
        yield ""
        yield pen(f"Changed indirectly, through {cause}", "bold")
        yield from pen.wrap("; ".join(map(labels.titled_with_kind, rules)), "  ")
    for introduction in diff.introductions:
        yield ""
        yield pen(labels.difference_title(introduction), "bold", "cyan")
        yield from changed_rows(introduction.rows, pen)
    if diff.outside:
        yield ""
        yield pen(f"{labels.OUTSIDE} ({len(diff.outside)})", "bold")
    for own in diff.outside:
        yield pen(f"  {labels.difference_title(own)}, {file_and_position(own.place)}", "dim")
        yield from (f"    {_words(row, pen)}" for row in own.rows)


def _listed(changes: list[Change], pen: Pen) -> Iterator[str]:
    """By name alone, unless there are words that the reader has not seen."""
    plain = [change for change in changes if change.old and change.new and not change.respelt]
    yield from pen.wrap("; ".join(labels.titled_with_kind(change.rule) for change in plain), "  ") if plain else ()
    for change in changes:
        if change.respelt:
            yield from pen.wrap(f"{labels.titled_with_kind(change.rule)}: {labels.respelling(change)}", "  ")
        elif not (change.old and change.new):
            yield f"  {pen(labels.titled_with_kind(change.rule), 'cyan')}  {pen(labels.nearest_line(change))}".rstrip()
            yield from _whole(change.rule, pen)


def _whole(rule: Rule, pen: Pen) -> Iterator[str]:
    for entry in rule.entries:
        yield from pen.wrap(re.sub(r"\n\n+", "\n", entry.whole_text()), "    ") if entry.whole_text() else ()


def _sweeping(diff: Diff, pen: Pen) -> Iterator[str]:
    if diff.sweeping:
        yield ""
        yield pen(SWEEPING, "bold")
    yield from (pen(f"  {labels.plural(sweep.rules, 'rule'):>10}  {sweep_line(sweep)}") for sweep in diff.sweeping)


def _points(diff: Diff, pen: Pen) -> Iterator[str]:
    if costs := labels.cost_changes(diff):
        yield ""
        yield pen(f"Points ({len(costs)})", "bold")
    for change, value in costs:
        what = ": ".join(filter(None, (change.rule.title, labels.priced_thing(value))))
        yield pen(f"  {value.old or '–':>5} → {value.new or '–':<5} {labels.cost_step(value):>5}  {what}")


def _change(change: Change, diff: Diff, pen: Pen) -> Iterator[str]:
    link = change.lineage
    kind = f"{note}; " if (note := labels.kind_note(change)) else ""
    basis = f"; {labels.basis_label(link)}" if link else ""
    yield f"{pen(labels.change_title(change), 'bold', 'cyan')}  {pen(f'[{kind}{change.status}{basis}]', 'dim')}"
    if link and link.false_friend:
        yield f"  {pen(labels.FALSE_FRIEND + '.', 'bold', 'yellow')} {pen(link.note or '')}".rstrip()
    elif link and link.note:
        yield f"  {pen(link.note)}"
    yield from (f"  {pen(line)}" for line in (change.note, labels.nearest_line(change)) if line)
    yield from (f"  {pen(doubt, 'yellow')}" for doubt in labels.doubts(change))
    yield from (value_line(value, pen) + f" ({times} times)" * (times > 1) for value, times in above_texts(change))
    yield from (f"  Changed indirectly: {pen(labels.indirect_line(chain, diff))}" for chain in change.indirect)
    if change.points:
        yield from _point_by_point(change, diff, pen)
    elif any(map(_is_shown, change.rows)) and not labels.values_say_it_all(change):
        yield ""
        yield from changed_rows(change.rows, pen)
    for heading, rows in change.besides:
        yield f"    {pen(heading, 'bold')}"
        yield from changed_rows(rows, pen)
    if change.respelt:
        yield from pen.wrap(f"Respelt: {labels.respelling(change)}", "  ")
    if not (change.old and change.new):
        yield from _whole(change.rule, pen)


def value_line(value: Value, pen: Pen) -> str:
    old, new = pen(value.old or "", "bold", "red"), pen(value.new or "", "bold", "green")
    sides = old_beside_new(old, new)
    subject = pen(f"{value.field}: " if value.field else "")
    if labels.is_whole_field(value):
        return f"  * {subject}{sides}"
    return f"  * {subject}{sides}   {pen(f'{value.before}{value.new or value.old}{value.after}', 'dim')}"


def changed_rows(rows: tuple[Row, ...], pen: Pen) -> Iterator[str]:
    heading = None
    for row in rows:
        if row.is_clause_number:
            heading = None
            yield f"    {pen(row.phrases[0].new, 'bold')}"
            continue
        if _is_shown(row):
            if heading and not row.is_heading:
                yield f"    {pen(heading, 'bold')}"
            yield f"    {pen('(moved) ', 'dim') if row.moved else ''}{_words(row, pen)}"
        if row.is_heading or _is_shown(row):
            heading = None if _is_shown(row) else "".join(phrase.new for phrase in row.phrases)


def _is_shown(row: Row) -> bool:
    return row.moved or any(map(_is_news, row.phrases))


def _is_news(phrase: Phrase) -> bool:
    """What changed throughout is told once, but a stock sentence has figures of its own in each rule."""
    return phrase.changed and (not phrase.is_sweeping or any(map(str.isdigit, phrase.old + phrase.new)))


def _words(row: Row, pen: Pen) -> str:
    """With colour, lost words are also struck and gained ones underlined; without, they are bracketed as git does."""
    parts = []
    for phrase in row.phrases:
        if not _is_news(phrase):
            parts.append(pen(phrase.new))
            continue
        for words, marks, styles in (
            (phrase.old, "[-%s-]", ("red", "struck")),
            (phrase.new, "{+%s+}", ("green", "underline")),
        ):
            if words:
                lead, trail = " " * words.startswith(" "), " " * words.endswith(" ")
                parts.append(lead + (pen(words.strip(), *styles) if pen.colour else marks % pen(words.strip())) + trail)
    return "".join(parts)


def _point_by_point(change: Change, diff: Diff, pen: Pen) -> Iterator[str]:
    points = arranged(change, diff)
    if points.shared:
        yield ""
    for index, point in enumerate(points.shared):
        sides = zip(labels.side_names(diff), (point.old, point.new), strict=True)
        is_named = not index or pen.width < TWO_COLUMNS_FROM
        yield from side_by_side(
            [f"{name}:\n" * is_named + " ".join(own.text for own in side) for name, side in sides], pen
        )
    for heading, passages in (*points.alone, *points.examples):
        yield ""
        yield f"    {pen(heading, 'bold')}"
        yield from pen.wrap(" ".join(passage.text for passage in passages), "    ")
