"""What an export holds of army-list data, in both directions."""

from typing import Any

from rulekb.model.datasheet import PRICE, Datasheet, Fact, Home, Listing, Option


def listing_json(listing: Listing) -> dict[str, Any]:
    sheet = listing.datasheet
    prices = [fact for fact in (sheet.facts() if sheet else ()) if fact.aspect == PRICE]
    return {
        "owner": listing.owner,
        "factions": list(listing.factions),
        "options": [{"name": fact.subject, "model": fact.model, "points": fact.value} for fact in prices],
        "datasheet": sheet and _datasheet_json(sheet),
        "modes": list(listing.modes),
        "data": {"system": listing.system, "ids": list(listing.ids)} if listing.ids else None,
        "used_by": [
            {"name": user.name, "kind": "unit" if user.is_unit else "upgrade", "value": user.value}
            for user in listing.users
        ],
    }


def _datasheet_json(sheet: Datasheet) -> dict[str, Any]:
    subjects: dict[tuple[str, str | None], dict[str, str]] = {}
    for fact in sheet.facts():
        if fact.aspect != PRICE:
            subjects.setdefault((fact.subject, fact.model), {})[fact.aspect] = fact.value
    return {
        "sizes": [{"size": size, "points": points} for size, points in sheet.sizes],
        "facts": [{"name": name, "model": model, "says": says} for (name, model), says in subjects.items()],
        "fingerprint": sheet.fingerprint,
    }


def listing_from(row: dict[str, Any]) -> Listing:
    data, stored = row.get("data") or {}, row.get("datasheet") or {}
    facts = [Fact(own["name"], own["model"], PRICE, own["points"]) for own in row.get("options", ())]
    facts += (Fact(own["name"], own["model"], *said) for own in stored.get("facts", ()) for said in own["says"].items())
    sizes = tuple((own["size"], own["points"]) for own in stored.get("sizes", ()))
    for words in (*facts, *sizes):
        "".join(word for word in words if word is not None)  # raises TypeError for what is no text
    sheet = Datasheet(Option("", "unit"), sizes, True, lambda: tuple(facts), str(stored.get("fingerprint", "")))
    return Listing(
        homes=tuple(Home(faction, row.get("owner")) for faction in row.get("factions", ())),
        ids=tuple(data.get("ids", ())),
        system=data.get("system", ""),
        owner=row.get("owner"),
        datasheet=sheet if stored or facts else None,
    )
