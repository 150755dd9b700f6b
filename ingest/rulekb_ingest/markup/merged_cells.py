"""Table cells that span rows or columns, laid out so that every cell stands under its own heading."""

from rulekb_ingest.model.text import Text

_WIDEST = 20
Cell = tuple[Text, object, object]  # its text, and its colspan and rowspan as written


def grid(rows: list[list[Cell]]) -> tuple[tuple[Text, ...], ...]:
    """A cell that spans rows is repeated in each. Rows without text are left out."""
    laid = []
    hanging: dict[int, tuple[Text, int]] = {}  # by column: a cell from above, and how many more rows it fills
    for cells in filter(None, rows):
        row: list[Text] = []
        waiting = cells[::-1]
        while waiting or len(row) in hanging:
            if len(row) in hanging:
                text, height = hanging.pop(len(row))
                width = 1
            else:
                text, across, down = waiting.pop()
                width, height = _span(across) if waiting else 1, _span(down)
            if height > 1:
                hanging[len(row)] = (text, height - 1)
            row += [text, *[Text()] * (width - 1)]
        laid.append(tuple(row))
    return tuple(row for row in laid if any(row))


def _span(written: object) -> int:
    digits = str(written).strip()
    return max(min(int(digits), _WIDEST), 1) if digits.isascii() and digits.isdigit() and len(digits) < 9 else 1
