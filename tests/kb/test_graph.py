import pickle

import rulekb
from support import markdown


def cites(*names):
    return " ".join(f"It has the {name} special rule." for name in names)


def test_a_family_is_all_that_undisputed_lineage_connects(compendium):
    kb = compendium(
        a=markdown({"Dazzle": "Blind.", "Flare": "Shine.", "Brace": "Dig."}),
        b=markdown({"Glare": "Stare.", "Wall": "Stand."}),
        corrections='[[lineage]]\nold = ["a/Dazzle", "a/Flare"]\nnew = "b/Glare"\n'
        '[[lineage]]\nold = "a/Brace"\nnew = "b/Wall"\ndebatable = true',
    )
    assert [[rule.name for rule in family] for family in kb.families()] == [
        ["Dazzle", "Flare", "Glare"],
        ["Brace"],
        ["Wall"],
    ]


def test_an_indirect_change_has_every_direct_cause_and_the_nearest_others(project):
    def edition(number):
        changed = dict.fromkeys(("Aim", "Bash", "Crush", "Dig", "Evade"), f"Move {number} inches.")
        standing = {"Hub": cites("Aim", "Bash", "Crush", "Dig", "Scout"), "Scout": cites("Hub", "Evade")}
        return markdown(changed | standing)

    changes = {change.rule.name: change for change in project(a=edition(1), b=edition(2)).diff("a", "b").changes}
    paths = {
        name: [[rule.name for rule in way.path[1:]] for way in changes[name].indirect] for name in ("Hub", "Scout")
    }
    assert paths == {
        "Hub": [["Aim"], ["Bash"], ["Crush"], ["Dig"]],
        "Scout": [["Evade"], ["Hub", "Aim"], ["Hub", "Bash"]],
    }


def test_a_knowledge_base_can_be_pickled(project):
    kb = pickle.loads(pickle.dumps(project(e=markdown({"Glide": "Fall.", "Brace": cites("Glide")}))))
    assert kb.references_from("e/brace") == kb.references


def test_a_used_knowledge_base_with_layers_and_revisions_can_be_pickled():
    kb = rulekb.load("example")
    kb.check()
    export = kb.export()
    assert pickle.loads(pickle.dumps(kb)).export() == export
