"""A tree in words, as R's `print`, `printcp` and `summary` give it."""

from typing import TYPE_CHECKING, Any

import numpy as np

from rexact.kernels.trees.lists import LEFT
from rexact.models.rpart.layout import level_sides, node_numbers
from rexact.summaries import Summary, formatted, summary_of, table

if TYPE_CHECKING:
    from rexact.models.rpart.model import RPart


def _number(value: float, digits: int = 7) -> str:
    return formatted([float(value)], digits)[0]


def _aligned(values: Any, digits: int = 7) -> list[str]:
    texts = formatted(values, digits)
    width = max(map(len, texts), default=0)
    return [text.rjust(width) for text in texts]


def _significant(values: Any, digits: int = 7) -> list[str]:
    return _aligned([float(f"{value:.{digits}g}") for value in np.ravel(values)], digits)


def condition(fit: "RPart", place: int, digits: int = 7) -> str:
    """What sends a row to this node from its parent."""
    parent = fit.tree.nodes["parent"][place]
    split, side = fit.tree.splits[fit.tree.nodes["first_split"][parent]], int(place != parent + 1)
    variable = fit.design.predictors[split["column"]]
    if variable.kind in ("numeric", "logical"):
        return f"{variable.name}{'< ' if side == split['low_side'] else '>='}{split['threshold']:.{digits}g}"
    sides = level_sides(fit.tree, split, len(variable.levels))
    return f"{variable.name}={','.join(np.array(variable.levels)[sides == side])}"


def outline(fit: "RPart") -> str:
    nodes = fit.tree.nodes
    if fit.classes is None:
        heading, values = "deviance, yval", _significant(nodes["value"])
    else:
        heading, classes = "loss, yval, (yprob)", len(fit.classes.prior)
        shares = fit.yval2[:, 1 + classes : -1].ravel()
        texts = np.reshape(_aligned(shares, 7 if classes < 5 else 2), (-1, classes))
        values = [
            f"{fit.levels[int(v)]} ({' '.join(row)})" for v, row in zip(nodes["value"], texts, strict=True)
        ]
    numbers, risks = _aligned(node_numbers(nodes)), _significant(nodes["risk"])
    lines = (
        f"{'  ' * node['depth']}{numbers[place]}) {condition(fit, place) if place else 'root'} "
        f"{node['size']} {risks[place]} {values[place]}{'' if node['right'] else ' *'}"
        for place, node in enumerate(nodes)
    )
    legend = f"node), split, n, {heading}\n      * denotes terminal node"
    return str(summary_of(f"n= {len(fit.y)}", legend, "\n".join(lines)))


def _cp_table(fit: "RPart", digits: int) -> str:
    return table(dict(fit.cptable.items()), range(1, len(fit.cptable) + 1), digits)


def cp_summary(fit: "RPart") -> Summary:
    used, risk, rows = sorted(set(fit.frame["var"]) - {"<leaf>"}), fit.tree.nodes["risk"][0], len(fit.y)
    return summary_of(
        f"{'Regression' if fit.classes is None else 'Classification'} tree: {fit.design.formula or 'y ~ .'}",
        f"Variables actually used in tree construction:\n{' '.join(used) or 'none'}",
        f"Root node error: {_number(risk, 5)}/{rows} = {_number(risk / rows, 5)}",
        f"n= {rows}",
        _cp_table(fit, 5),
    )


def summary(fit: "RPart", cp: float) -> Summary:
    shares = (100 * fit.variable_importance / fit.variable_importance.sum()).round()
    importance = table({name: [share] for name, share in shares.items() if share > 0})
    numbers, parents = node_numbers(fit.tree.nodes), fit.tree.nodes["parent"]
    shown = [place for place in np.argsort(numbers) if place == 0 or fit.complexity[parents[place]] > cp]
    return summary_of(
        f"Call:\nrpart({fit.design.formula or 'x, y'})\n  n= {len(fit.y)}",
        _cp_table(fit, 7),
        importance and f"Variable importance\n{importance}",
        *("\n".join(_node_lines(fit, place, numbers[place], cp)) for place in shown),
    )


def _node_lines(fit: "RPart", place: int, number: int, cp: float) -> list[str]:
    node = fit.tree.nodes[place]
    heading = f"Node number {number}: {node['size']} observations"
    if not node["right"] or fit.complexity[place] < cp:
        return [heading, *_value_lines(fit, place)]
    splits = fit.tree.splits[node["first_split"] :]
    primaries, surrogates = (
        splits[: 1 + node["competitors"]],
        splits[1 + node["competitors"] :][: node["surrogates"]],
    )
    improvements = [
        f"improve={improve}, ({node['size'] - count} missing)"
        for improve, count in zip(_significant(primaries["improve"]), primaries["count"], strict=True)
    ]
    shares = [_aligned(surrogates[field].round(3)) for field in ("improve", "adjusted")]
    agreements = [
        f"agree={agreement}, adj={adjusted}, ({count} split)"
        for agreement, adjusted, count in zip(*shares, surrogates["count"], strict=True)
    ]
    stayed = node["size"] - node["left_size"] - node["right_size"]
    return [
        f"{heading},    complexity param={_number(fit.complexity[place])}",
        *_value_lines(fit, place),
        f"  left son={2 * number} ({node['left_size']} obs) "
        f"right son={2 * number + 1} ({node['right_size']} obs)"
        + (f", {stayed} observation{' remains' if stayed == 1 else 's remain'}" if stayed else ""),
        *_split_lines(fit, "Primary", primaries, improvements),
        *_split_lines(fit, "Surrogate", surrogates, agreements),
    ]


def _value_lines(fit: "RPart", place: int) -> list[str]:
    node = fit.tree.nodes[place]
    with np.errstate(all="ignore"):
        if fit.classes is None:
            return [f"  mean={node['value']:.7g}, MSE={node['risk'] / node['weight']:.7g}"]
        weights, shares = fit.yval2[place, 1:-1].reshape(2, -1)
        reached = fit.yval2[place, -1]
        loss = node["risk"] / (fit.classes.whole * reached)
    label = fit.levels[int(node["value"])].ljust(max(map(len, fit.levels)))
    return [
        f"  predicted class={label}  expected loss={loss:.7g}  P(node) ={reached:.7g}",
        f"    class counts: {' '.join(f'{weight:5g}' for weight in weights)}",
        f"   probabilities: {' '.join(f'{share:5.3f}' for share in shares)}",
    ]


def _split_lines(fit: "RPart", kind: str, splits: Any, remarks: list[str]) -> list[str]:
    if not len(splits):
        return []
    variables, rules = [fit.design.predictors[column] for column in splits["column"]], []
    thresholds = [f"{threshold:.7g}" for threshold in splits["threshold"]]
    is_cut = [variable.kind in ("numeric", "logical") for variable in variables]
    width = max((len(text) for text, cut in zip(thresholds, is_cut, strict=True) if cut), default=0)
    for split, variable, threshold, cut in zip(splits, variables, thresholds, is_cut, strict=True):
        if cut:
            rules.append(f"< {threshold:<{width}} to the {'left' if split['low_side'] == LEFT else 'right'},")
        else:
            sides = level_sides(fit.tree, split, len(variable.levels))
            rules.append(f"splits as  {''.join('LR-'[side] for side in sides)},")
    name_width, rule_width = max(len(variable.name) for variable in variables), max(map(len, rules))
    lines = zip(variables, rules, remarks, strict=True)
    return [
        f"  {kind} splits:",
        *(
            f"      {variable.name:<{name_width}} {rule:<{rule_width}} {remark}"
            for variable, rule, remark in lines
        ),
    ]
