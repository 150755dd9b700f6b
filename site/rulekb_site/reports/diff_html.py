"""A diff as one self-contained HTML file."""

from collections.abc import Sequence

from rulekb.compendium import Compendium
from rulekb.model.diff import Diff
from rulekb_site.pages.assets import stylesheet
from rulekb_site.pages.templating import environment
from rulekb_site.writers import labels
from rulekb_site.writers.html import RuleText

from .proofs import Proofs


def diff_html(kb: Compendium, diffs: Sequence[Diff]) -> str:
    editions = tuple(dict.fromkeys([*kb.editions, *(diff.old for diff in diffs)]))
    env = environment(editions)
    env.globals |= {"printed": Proofs(kb), "is_standalone": True}
    return env.get_template("standalone.jinja").render(
        diffs=diffs,
        title=labels.diff_title(diffs[0]) if len(diffs) == 1 else kb.title,
        css=stylesheet(("theme", "rule", "datasheet", "changes", "print")),
        text=RuleText(kb, None),
    )
