"""An army as a tree: its forces, and their selections."""

from collections.abc import Iterator

from rulekb_ingest.model.catalogue import Catalogue

from .choices import Choice, Choices, Slot


class Node:
    """A force, or a selection in one. Until it is added to its parent, it only asks what would hold there."""

    __slots__ = (
        "army",
        "catalogue",
        "children",
        "choice",
        "groups",
        "ids",
        "is_assumed",
        "is_selection",
        "number",
        "parent",
        "sort",
    )

    def __init__(
        self, army: "Army", parent: "Node | None", slot: tuple[Choice, tuple[Choice, ...]] | None, number: float = 1
    ) -> None:
        self.army, self.parent = army, parent
        self.choice: Choice | None = slot[0] if slot else None
        self.groups: tuple[Choice, ...] = slot[1] if slot else ()
        self.sort: str = self.choice.target.sort if self.choice else "force" if parent else "roster"
        self.ids = self.choice.ids if self.choice else frozenset[str]()
        for group in self.groups:
            self.ids |= group.ids
        self.is_selection = self.sort not in ("force", "roster")
        self.number = number  # for each one of its parent
        self.children: list[Node] = []
        self.catalogue: Catalogue | None = None  # of a force
        self.is_assumed = False  # the cheapest of a choice that must be made: it is paid for, and changes nothing

    @property
    def total(self) -> float:
        return self.number * self.parent.total if self.parent else 1

    def lineage(self) -> Iterator["Node"]:
        """Itself first."""
        node: Node | None = self
        while node:
            yield node
            node = node.parent

    def subtree(self) -> list["Node"]:
        """Itself first."""
        nodes = [self]
        for node in nodes:
            nodes += node.children
        return nodes

    def at(self, choice: Choice, groups: tuple[Choice, ...] = (), number: float = 1) -> "Node":
        return Node(self.army, self, (choice, groups), number)

    def add(self, slot: Slot, number: float = 1) -> "Node":
        node = Node(self.army, self, slot, number)
        self.children.append(node)
        self.army.note(node, 1)
        return node

    def add_force(self, catalogue: Catalogue | None, entry: Choice | None = None) -> "Node":
        force = Node(self.army, self, Slot(entry) if entry else None)
        force.sort, force.is_selection, force.catalogue = "force", False, catalogue
        self.children.append(force)
        self.army.note(force, 1)
        id_ = catalogue.id if catalogue else ""
        self.army.present[id_] = self.army.present.get(id_, 0) + 1
        return force

    def remove(self) -> None:
        assert self.parent
        self.parent.children.remove(self)
        for node in self.subtree():
            self.army.note(node, -1)


class Army:
    def __init__(self, choices: Choices, cost_limits: dict[str, float] | None = None) -> None:
        self.choices, self.index = choices, choices.index
        self.cost_limits = cost_limits or {}
        self.root = Node(self, None, None)
        self.present: dict[str, int] = {}  # no selection answers to an id that is not here
        self.senders: list[Node] = []  # those with modifiers for other selections
        self.costs_so_far: dict[str, dict[Node, float]] = {}  # by type, while prices that count prices settle
        self.asking: set[object] = set()  # the questions that are open, since data may ask in a circle

    def note(self, node: Node, step: int) -> None:
        if not node.choice:
            return
        present = self.present
        for id_ in node.ids | node.choice.may_answer_to:
            if count := present.get(id_, 0) + step:
                present[id_] = count
            else:
                present.pop(id_)
        if node.choice.sends:
            (self.senders.append if step > 0 else self.senders.remove)(node)
