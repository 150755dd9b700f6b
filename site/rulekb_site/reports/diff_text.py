"""A diff for the terminal."""

from collections.abc import Iterator

from rulekb.model.diff import Change, Diff, Row, Value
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
        if brief := [
            labels.titled_with_kind(change.rule) for change in changes if not labels.is_worth_a_paragraph(change)
        ]:
            yield ""
            yield pen(f"{label[0].upper()}{label[1:]} ({len(brief)})", "bold")
            yield from pen.wrap("; ".join(brief), "  ")
    for cause, rules in labels.by_cause(diff).items():
        yield ""
        yield pen(f"Changed indirectly, through {cause}", "bold")
        yield from pen.wrap("; ".join(map(labels.titled_with_kind, rules)), "  ")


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
    if doubt := labels.conflict_note(change):
        yield f"  {pen(doubt, 'yellow')}"
    yield from (value_line(value, pen) + f" ({times} times)" * (times > 1) for value, times in above_texts(change))
    yield from (f"  Changed indirectly: {pen(labels.indirect_line(chain, diff))}" for chain in change.indirect)
    if change.points:
        yield from _point_by_point(change, diff, pen)
    elif any(row.stands_out for row in change.rows) and not labels.values_say_it_all(change):
        yield ""
        yield from changed_rows(change.rows, pen)
    if change.conflict_rows:
        yield f"    {pen(labels.CONFLICTING_TEXT, 'bold')}"
        yield from changed_rows(change.conflict_rows, pen)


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
        if row.stands_out:
            if heading and not row.is_heading:
                yield f"    {pen(heading, 'bold')}"
            yield f"    {pen('(moved) ', 'dim') if row.moved else ''}{_words(row, pen)}"
        if row.is_heading or row.stands_out:
            heading = None if row.stands_out else "".join(phrase.new for phrase in row.phrases)


def _words(row: Row, pen: Pen) -> str:
    """With colour, lost words are also struck and gained ones underlined; without, they are bracketed as git does."""
    parts = []
    for phrase in row.phrases:
        if not phrase.changed or phrase.is_sweeping:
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
