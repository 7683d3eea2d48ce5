"""Hints for values that hold the same things, arranged or labelled otherwise."""

import shlex
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from rparity.compare.containers import stacked
from rparity.explain.evidence import Evidence
from rparity.values.display import some
from rparity.values.model import Array, Data, plain

_POSITIONS = (
    r"\b(which|order|match|sample|seq_along|seq_len|max\.col|grep|regexpr|findInterval|create[A-Z]|Position)"
    r"|\$(cluster|merge|index|order|nn)"
)
_DECOMPOSITIONS = (
    r"\b(prcomp|princomp|eigen|svd|qr|cmdscale|lda|factanal|cancor|poly|PCA|irlba|loadings|rotation)\b"
)
_CLUSTERINGS = r"(?i)kmeans|cutree|clust|pam\b|dbscan|membership|components|group_ind|cur_group|group_id"


def _forgivable(evidence: Evidence, kind: str, finding: str) -> str | None:
    if kind in evidence.rule.up_to or not evidence.agrees_with(up_to=evidence.rule.up_to | {kind}):
        return None
    option = shlex.quote(f"{evidence.name}={kind}")
    return f'{finding}, accept it with --up-to {option} (in rparity.toml, up_to = "{kind}").'


def index_base(evidence: Evidence) -> str | None:
    # A count that is one short is exactly 1 less too.
    is_single = sum(pair.r.data.size for pair in evidence.comparison.pairs) == 1
    if not evidence.may_come_from(_POSITIONS) or (is_single and not evidence.source):
        return None
    return _forgivable(evidence, "index_base", "Python is exactly 1 less. If these are 0-based positions")


def sign(evidence: Evidence) -> str | None:
    difference = next(iter(evidence.comparison.differences), None)
    if difference is None:
        return None
    shape = difference.pair.r.data.shape
    columns = np.unique(difference.positions % shape[1]) + 1 if len(shape) == 2 else ()
    where = f" in column {some(columns)}" if len(columns) else ""
    offer = _forgivable(
        evidence, "sign", f"The sign is flipped{where}. If it is arbitrary, as an eigenvector's is"
    )
    return offer and (offer if evidence.may_come_from(_DECOMPOSITIONS) else f"The sign is flipped{where}.")


def row_order(evidence: Evidence) -> str | None:
    if evidence.other_draws:  # any two shuffles hold the same rows
        return None
    if len(pairs := evidence.comparison.pairs) == 1 and evidence.comparison.differences:
        # Among a few classes, two wrong predictions can cancel out.
        data, displaced = pairs[0].r.data, len(evidence.comparison.differences[0].positions)
        if len(set(data.ravel().tolist())) < data.size / 2 and displaced < data.size / 4:
            return None
    return _forgivable(evidence, "row_order", "The same rows, in another order. If the order has no meaning")


def relabelled(evidence: Evidence) -> str | None:
    for difference in evidence.comparison.differences:
        # With few members to a group, any change at all looks like a new label.
        data = difference.pair.r.data.ravel().tolist()
        if not 2 <= len(set(data)) <= len(data) / 2 or len(difference.positions) < 2:
            return None
    # Weekdays that are numbered otherwise form the same groups too.
    if not evidence.comparison.differences or not evidence.may_come_from(_CLUSTERINGS):
        return None
    return _forgivable(evidence, "labels", "The same groups, under other labels. If the labels are arbitrary")


def other_names(evidence: Evidence) -> str | None:
    what = "levels" if any(each.kind == "levels" for each in evidence.comparison.mismatches) else "names"
    return _forgivable(evidence, "names", f"The values agree and only the {what} differ. If that is harmless")


def case_order(evidence: Evidence) -> str | None:
    if any(sorted(r) == list(python) and _ignores_case(r) for r, python in _text_sequences(evidence)):
        return (
            "R sorts by locale (a, B, c) and Python by code point, capitals first. "
            'Sort with key=str.casefold, or set collation = "C" in rparity.toml.'
        )
    return None


def _text_sequences(evidence: Evidence) -> Iterator[tuple[Sequence[str], Sequence[str]]]:
    for mismatch in evidence.comparison.mismatches:
        yield mismatch.r, mismatch.python
    for difference in evidence.comparison.differences:
        if difference.pair.r.kind == difference.pair.python.kind == "text":
            yield difference.pair.r.data.ravel().tolist(), difference.pair.python.data.ravel().tolist()


def _ignores_case(texts: Sequence[str]) -> bool:
    folded = [text.casefold() for text in texts]
    return folded == sorted(folded) and list(texts) != sorted(texts)


def layout(evidence: Evidence) -> str | None:
    r, python = evidence.r, stacked(evidence.python)
    if not isinstance(r, Array) or python is None or r.data.size != python.data.size:
        return None

    def agrees_after(order: Data) -> bool:
        moved = plain(python.kind, python.data.ravel()[order], python.missing.ravel()[order])
        return evidence.agrees_with(replace(moved, unit=python.unit))

    positions = np.arange(python.data.size).reshape(python.data.shape)
    by_row = 'R fills and flattens by column, numpy by row. Pass order="F" to reshape() or ravel()'
    if python.data.ndim > 1 and agrees_after(positions.T):
        is_square = r.data.shape == python.data.shape
        return "Python's is the transpose of R's. Use .T" + (
            f"; or note that {by_row}." if is_square else "."
        )
    if r.data.ndim > 1 and r.data.shape == python.data.shape:
        return f"{by_row}." if agrees_after(positions.ravel().reshape(r.data.shape, order="F")) else None
    if r.data.shape != python.data.shape and agrees_after(positions.reshape(r.data.shape)):
        return f"The same elements in another shape. Use reshape{r.data.shape}."
    shapes = {value.data.shape for value in evidence.inputs.values() if isinstance(value, Array)}
    matrices = (shape for shape in shapes if len(shape) > 1 and np.prod(shape) == r.data.size)
    return (
        f"{by_row}." if any(agrees_after(positions.reshape(shape).ravel("F")) for shape in matrices) else None
    )
