"""A saved army list, worked out: `rulekb army`."""

from collections.abc import Iterator, Sequence
from typing import Any

from rulekb.army_lists.saved import WorkedOut
from rulekb_ingest.model.modifiers import format_number
from rulekb_site.writers.labels import plural
from rulekb_site.writers.terminal import Pen


def army_json(edition: str, units: Sequence[WorkedOut]) -> dict[str, Any]:
    return {
        "edition": edition,
        "points": _number(sum(unit.points for unit in units)),
        "units": [
            {
                "id": unit.id,
                "name": unit.name,
                "points": _number(unit.points),
                "rules": list(unit.rules),
                "unknown": list(unit.unknown),
                "profiles": [
                    {"name": line.name, "fields": [{"name": name, "value": value} for name, value in line.cells]}
                    for line in unit.profiles
                ],
            }
            for unit in units
        ],
    }


def _number(points: float) -> float:
    return int(points) if points == int(points) else round(points, 2)


def army_text(title: str, units: Sequence[WorkedOut], pen: Pen) -> Iterator[str]:
    for unit in units:
        yield f"{pen(unit.name, 'bold', 'cyan')}  {_price(unit)}".rstrip()
        if unit.unknown:
            yield from (pen(line, "yellow") for line in pen.wrap(f"Unknown: {'; '.join(unit.unknown)}", "  "))
        parts = (f"{format_number(count)} × {name}" if count != 1 else name for name, count in unit.counts)
        lines = [f"Has: {'; '.join(parts)}" * bool(unit.counts)]
        lines += (f"{line.name}: {', '.join(' '.join(cell) for cell in line.cells)}" for line in unit.profiles)
        for line in filter(None, [*lines, f"Rules: {'; '.join(unit.rules)}" * bool(unit.rules)]):
            yield from pen.wrap(line, "  ")
        yield ""
    unknown = sum(len(unit.unknown) for unit in units)
    doubt = f", without {plural(unknown, 'thing')} unknown" * bool(unknown)
    yield pen(f"{format_number(sum(unit.points for unit in units))} points in {title}{doubt}", "bold")


def _price(unit: WorkedOut) -> str:
    if not unit.unknown:
        return f"{format_number(unit.points)} points" * bool(unit.points)
    is_missing = unit.name in unit.unknown and not unit.counts
    return "price unknown" if is_missing else f"{format_number(unit.points)} points, without what is unknown"
