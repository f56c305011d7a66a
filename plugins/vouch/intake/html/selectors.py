"""Match selectors with cssselect2, within a budget: `a b b b b c` or `:has()` can otherwise take hours.

The budget counts steps, not seconds, so that a page always gives the same text.
"""

from collections.abc import Callable, Iterable, Iterator
from copy import copy
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar

from cssselect2 import ElementWrapper, Matcher
from cssselect2.compiler import CompiledSelector
from cssselect2.tree import split_whitespace

from vouch.intake.html.tree import Element

Payload = TypeVar("Payload")

_STEPS_FOR_A_PAGE, _STEPS_FOR_AN_ELEMENT = 500_000, 100
_SHARE_FOR_A_SELECTOR = 0.2  # One that spends more is given up, and the others go on.


class _OverspentError(Exception):
    pass


@dataclass
class _Budget:
    left: int
    floor: float = float("-inf")  # Where the selector that is being tested must stop.

    def spend(self, steps: int) -> None:
        self.left -= steps
        if self.left < self.floor:
            raise _OverspentError


class _Siblings(list[Element]):
    """The `-of-type` selectors slice or scan this list."""

    budget: _Budget

    def __getitem__(self, index: Any) -> Any:
        return list(self)[index]

    def __iter__(self) -> Iterator[Element]:
        self.budget.spend(len(self) // 4)
        return super().__iter__()


class _Node(ElementWrapper):
    """Pays for every element that a selector visits."""

    @cached_property
    def budget(self) -> _Budget:
        return self.parent.budget

    @cached_property
    def etree_children(self) -> _Siblings:
        children = _Siblings(self.etree_element.iterchildren("*"))
        children.budget = self.budget
        return children

    @property
    def ancestors(self) -> Iterator["_Node"]:
        return self._follow("parent")

    @property
    def previous_siblings(self) -> Iterator["_Node"]:
        return self._follow("previous")

    def iter_children(self) -> Iterator["_Node"]:
        for child in super().iter_children():
            self.budget.spend(10)  # Wrapping an element takes about as long as ten comparisons.
            yield child

    def _follow(self, link: str) -> Iterator["_Node"]:
        node = self
        while (node := getattr(node, link)) is not None:
            self.budget.spend(1)
            yield node


def match(root: Element, rules: Iterable[tuple[CompiledSelector, Payload]]) -> Iterator[tuple[Element, list[Payload]]]:
    """Each element with the payloads of the rules that select it, the weakest first, until the budget is spent."""
    # Wrapping the elements is most of the work, and many pages use none of their sheet's classes and ids.
    names = {None, *(name for value in root.xpath("//@id | //@class") for name in (value, *split_whitespace(value)))}
    if not (rules := [each for each in rules if each[0].id in names and each[0].class_name in names]):
        return
    top = _Node.from_html_root(root)
    budget = top.budget = _Budget(0)
    nodes = list(top.iter_subtree())
    budget.left = _STEPS_FOR_A_PAGE + _STEPS_FOR_AN_ELEMENT * len(nodes)
    matcher = Matcher()
    for selector, payload in rules:
        metered = copy(selector)
        metered.test = _metered(selector.test, budget, int(budget.left * _SHARE_FOR_A_SELECTOR))
        matcher.add_selector(metered, payload)
    for node in nodes:
        if budget.left < 0:
            return
        yield node.etree_element, [payload for *_, payload in matcher.match(node)]


def _metered(test: Callable[[_Node], bool], budget: _Budget, allowance: int) -> Callable[[_Node], bool]:
    def metered(node: _Node) -> bool:
        nonlocal allowance
        budget.left -= 1
        if allowance <= 0 or budget.left < 0:
            return False
        before, budget.floor = budget.left, budget.left - allowance
        try:
            return test(node)
        except (_OverspentError, RecursionError, ValueError):  # The last is `:local-link` on a broken address.
            allowance = 0
            return False
        finally:
            allowance -= before - budget.left

    return metered
