"""R's `terms`: a formula expanded to its variables and the products of them that enter the model."""

import functools
from collections.abc import Iterable
from typing import NamedTuple

from rexact.errors import RexactError
from rexact.formula.syntax import Expression, deparse, names_in, parse

MAX_INTERACTIONS = 100_000

_Product = frozenset[int]


class Terms(NamedTuple):
    """A term lists positions in `predictors`, which come in the order in which the terms use them."""

    response: Expression
    predictors: tuple[Expression, ...]
    unused: tuple[Expression, ...]
    """Mentioned and then removed. R still drops the rows in which these are missing."""
    terms: tuple[tuple[int, ...], ...]
    intercept: bool
    offsets: tuple[Expression, ...]
    """The calls of `offset()`."""


@functools.lru_cache(maxsize=128)
def terms_of(formula: str, columns: tuple[str, ...]) -> Terms:
    """`columns` are what `.` may stand for."""
    tree = parse(formula)
    if (tree.kind, tree.text, len(tree.arguments)) != ("operator", "~", 2):
        raise RexactError(f"A formula has a response, '~' and predictors, like 'y ~ x', not {formula!r}.")
    response, right = tree.arguments
    expansion = _Expansion(response, columns)
    products = [product for product in expansion.products(right) if product != {0}]
    offsets = {index for index, node in enumerate(expansion.nodes) if index and _is_offset(node)}
    # As in R, an offset counts wherever it is mentioned, and takes with it any term that it is part of.
    products = [product for product in products if not product & offsets]
    ordered = [sorted(product) for product in sorted(products, key=len)]
    used = dict.fromkeys(index for term in ordered for index in term)
    if 0 in used:
        raise RexactError(f"The response {deparse(response)} cannot be part of an interaction.")
    position = {index: place for place, index in enumerate(used)}
    placed = {0, *used, *offsets}
    return Terms(
        response,
        tuple(expansion.nodes[index] for index in used),
        tuple(node for index, node in enumerate(expansion.nodes) if index not in placed),
        tuple(tuple(position[index] for index in term) for term in ordered),
        expansion.intercept,
        tuple(expansion.nodes[index] for index in sorted(offsets)),
    )


def _is_offset(node: Expression) -> bool:
    return node.kind == "call" and node.text == "offset"


def _distinct(products: Iterable[_Product]) -> list[_Product]:
    return list(dict.fromkeys(products))


def _crossed(left: list[_Product], right: list[_Product]) -> list[_Product]:
    if len(left) * len(right) > MAX_INTERACTIONS:
        raise RexactError(f"The formula expands to more than {MAX_INTERACTIONS:,} interactions.")
    return _distinct(first | second for first in left for second in right)


class _Expansion:
    """Numbers the variables as they appear, from the response at 0."""

    def __init__(self, response: Expression, columns: tuple[str, ...]) -> None:
        self.nodes = [response]
        self.indexes = {deparse(response): 0}
        in_response = names_in(response)
        self.dot = [Expression("name", column) for column in columns if column not in in_response]
        self.intercept = True

    def products(self, node: Expression, adding: bool = True) -> list[_Product]:
        """A sum is walked in a loop, since it may have thousands of parts."""
        parts = []
        while node.kind == "operator" and node.text in ("+", "-") and len(node.arguments) == 2:
            parts.append((node.text == "+", node.arguments[1]))
            node = node.arguments[0]
        found = dict.fromkeys(self.part(node, adding))
        for plus, part in reversed(parts):
            for product in self.part(part, adding == plus):
                if plus:
                    found[product] = None
                else:
                    found.pop(product, None)
        return list(found)

    def part(self, node: Expression, adding: bool) -> list[_Product]:
        if node.kind == "number" and node.text in ("0", "1"):
            self.intercept = adding == (node.text == "1")
            return []
        if node.kind in ("name", "call"):
            variables = self.dot if node == Expression("name", ".") else [node]
            return [frozenset([self.index(variable)]) for variable in variables]
        if node.kind == "operator" and len(node.arguments) == 1 and node.text in ("(", "+", "-"):
            inner = self.products(node.arguments[0], adding != (node.text == "-"))
            return [] if node.text == "-" else inner
        label = deparse(node)
        if node.kind != "operator" or node.text not in (":", "*", "/", "%in%", "^"):
            raise RexactError(f"{label} is not a term of a formula. Arithmetic and comparisons go in I().")
        left = self.products(node.arguments[0], adding)
        if node.text == "^":
            return self.power(left, node.arguments[1])
        right = self.products(node.arguments[1], adding)
        if not (left and right):
            raise RexactError(f"Both sides of {node.text!r} must hold variables in {label}.")
        return self.joined(node.text, left, right)

    def index(self, variable: Expression) -> int:
        index = self.indexes.setdefault(deparse(variable), len(self.nodes))
        if index == len(self.nodes):
            self.nodes.append(variable)
        return index

    @staticmethod
    def joined(operator: str, left: list[_Product], right: list[_Product]) -> list[_Product]:
        if operator == ":":
            return _crossed(left, right)
        if operator == "*":
            return _distinct([*left, *right, *_crossed(left, right)])
        if operator == "/":
            return _distinct([*left, *_crossed([frozenset().union(*left)], right)])
        return _crossed(left, [frozenset().union(*right)])

    @staticmethod
    def power(base: list[_Product], exponent: Expression) -> list[_Product]:
        digits = exponent.text.removesuffix("L")
        if exponent.kind != "number" or not digits.isdigit() or not 2 <= float(digits) <= 100:
            raise RexactError(f"A power of terms must be from 2 to 100, not {deparse(exponent)}. Use I().")
        products = base
        for _ in range(int(digits) - 1):
            products = _crossed(base, products)
        return products
