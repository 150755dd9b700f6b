"""The correction that brings back text which a reader left out."""

from dataclasses import replace

from rulekb_ingest import Reading
from rulekb_ingest.document import DATA, MARKUP, Dropped
from rulekb_ingest.entry import Entry
from rulekb_ingest.lines import blocks_of, source_lines
from rulekb_ingest.prose import is_name

from ..model import Finding
from .schema import Correction
from .selecting import StaleError, quote_pattern


def keep_dropped(readings: list[Reading], corrections: list[Correction]) -> tuple[list[Reading], list[Finding]]:
    readings, stale = list(readings), []
    for correction in corrections:
        if correction.kind != "keep":
            continue
        pattern = quote_pattern(correction.text("quote"))
        spots = [
            (index, piece, match.start())
            for index, reading in enumerate(readings)
            for piece in reading.dropped
            if piece.reason not in (MARKUP, DATA)
            for match in pattern.finditer(reading.source.text, piece.start, piece.end)
        ]
        if len(spots) == 1:
            index, piece, start = spots[0]
            readings[index] = _kept(readings[index], piece, start, correction.text("until"))
        else:
            stale.append(
                StaleError(f'the dropped text says "{correction.text("quote")}" {len(spots)} times, not once').finding(
                    correction
                )
            )
    return readings, stale


def _kept(reading: Reading, piece: Dropped, start: int, until: str) -> Reading:
    """From the quoted words to the end of the dropped passage, or up to `until`. A first line may be its heading."""
    source = reading.source
    stop = quote_pattern(until).search(source.text, start + 1, piece.end) if until else None
    end = stop.start() if stop else piece.end
    lines = source_lines(source, start, end)
    heading = lines.pop(0).text if len(lines) > 1 and is_name(lines[0].plain) else None
    entry = Entry(source.place(start), heading, tuple(blocks_of(lines)))
    rest = [
        part
        for part in (replace(piece, end=start), replace(piece, start=end))
        if source.text[part.start : part.end].strip()
    ]
    dropped = sorted([*(other for other in reading.dropped if other is not piece), *rest])
    return replace(reading, entries=(*reading.entries, entry), dropped=tuple(dropped))
