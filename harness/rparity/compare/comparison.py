"""Compares two values: structure first, then every element."""

from dataclasses import dataclass

from rparity.compare.address import Address
from rparity.compare.elements import Difference, compare_elements
from rparity.compare.findings import Doubt, Mismatch, Pair, Unjudged
from rparity.compare.forgiveness import forgive
from rparity.compare.structure import align
from rparity.rules import Rule
from rparity.values.model import Array, Model, Part, Value


@dataclass(frozen=True)
class Comparison:
    pairs: tuple[Pair, ...]  # with Python's side as forgiven
    mismatches: tuple[Mismatch, ...]
    differences: tuple[Difference, ...]
    unjudged: tuple[Unjudged, ...]
    largest: float
    lenient: tuple[Part, ...] = ()  # the parts of models that agree only by a tolerance of their own
    doubts: tuple[Doubt, ...] = ()

    @property
    def differs(self) -> bool:
        return bool(self.mismatches or self.differences)

    @property
    def agrees(self) -> bool:
        return not self.differs and not self.unjudged

    @property
    def value_pairs(self) -> list[Pair]:
        return [pair for pair in self.pairs if not pair.is_row_labels]


def compare(r: Value, python: Value, rule: Rule, address: Address) -> Comparison:
    if isinstance(r, Array) and isinstance(python, Array) and _are_one_number(r, python):
        return Comparison((Pair(address, r, python),), (), (), (), 0.0)
    findings = list(align(r, python, address, rule.up_to))
    pairs = forgive([finding for finding in findings if isinstance(finding, Pair)], rule.up_to)
    measured = [compare_elements(pair, rule.tolerance) for pair in pairs]
    return Comparison(
        pairs=tuple(pairs),
        mismatches=tuple(each for each in findings if isinstance(each, Mismatch)),
        differences=tuple(difference for difference in measured if len(difference.positions)),
        unjudged=tuple(finding for finding in findings if isinstance(finding, Unjudged)),
        largest=max((difference.largest for difference in measured), default=0.0),
        lenient=tuple(
            each.pair.part
            for each in measured
            if each.pair.part and not len(each.positions) and each.largest > rule.tolerance.rtol
            if each.tolerance != rule.tolerance
        ),
        doubts=tuple(finding for finding in findings if isinstance(finding, Doubt)),
    )


def _are_one_number(r: Array, python: Array) -> bool:
    """A script may have thousands of these."""
    return all(
        each.kind == "number"
        and each.data.shape == (1,)
        and not each.missing[0]
        and each.labels[0] is None
        and each.levels is None
        for each in (r, python)
    ) and bool(r.data.item() == python.data.item())


def compare_part(part: Part, python: Value, rule: Rule, address: Address) -> Comparison:
    """One part of R's model, at `address`, against numbers that the port gives on their own."""
    r, loose = (Model("", (each,), family="part") for each in (part, Part(part.name, python)))
    return compare(r, loose, rule, address)
