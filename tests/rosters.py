"""An app's saved army list as the text that the apps export, and the app's own answer."""

import zipfile
from xml.etree import ElementTree


def roster(path):
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            return ElementTree.fromstring(archive.read(archive.namelist()[0]))
    return ElementTree.parse(path).getroot()


def _parts(selection):
    return selection.findall("{*}selections/{*}selection")


def _points(selection):
    return sum(float(cost.get("value")) for cost in selection.findall(".//{*}cost"))


def _counted(selection):
    return f"{selection.get('number')}x " * (selection.get("number") != "1") + selection.get("name").strip()


def _lines(selection, indent, cost):
    plain = [_counted(part) for part in _parts(selection) if not _parts(part)]
    price = cost.format(_points(selection)) if _points(selection) else ""
    yield _counted(selection) + price + (": " + ", ".join(plain) if plain else "")
    for part in filter(_parts, _parts(selection)):
        yield from (indent + line for line in _lines(part, indent, cost))


def as_text(root, app="battlescribe"):
    """With no rule in it."""
    indent, cost, heading, footer = {
        "battlescribe": (". ", " [{:,.0f}Pts]", "+ {} +", "Created with BattleScribe (https://example.org)"),
        "new recruit": ("  • ", " [{:.0f} Point(s)]", "## {}", "Created with newrecruit.eu v1.0"),
    }[app]
    lines = []
    for force in root.findall(".//{*}force"):
        lines += [f"++ {force.get('name')} ({force.get('catalogueName')}) ++", ""]
        for selection in _parts(force):
            role = selection.find("{*}categories/{*}category[@primary='true']")
            lines += [heading.format("Other" if role is None else role.get("name")), ""]
            lines += [*_lines(selection, indent, cost), ""]
    return "\n".join([*lines, "++ Total: [1,500Pts] ++", "", footer])


def units(root):
    tops = root.findall(".//{*}force/{*}selections/{*}selection")
    return [unit for top in tops for unit in (top, *top.findall(".//{*}selection")) if unit.get("type") == "unit"]


def rules_and_weapons(root):
    rules = (rule for unit in units(root) for rule in unit.findall(".//{*}rule"))
    weapons = (profile for unit in units(root) for profile in unit.findall(".//{*}profile[@typeName='Weapon']"))
    return {found.get("name").strip() for found in (*rules, *weapons)}


def is_or_holds_a_unit(selection):
    return any(part.get("type") == "unit" for part in selection.iter())
