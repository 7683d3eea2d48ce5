"""Chooses the hints for a value that differs."""

import re
from collections.abc import Callable

import numpy as np

from rparity.explain import arithmetic, arrangement, conventions, gaps_and_times
from rparity.explain.evidence import Evidence

Hint = Callable[[Evidence], str | None]

# Several hints sort or compare the value again, which past this size would take longer than it is worth.
_MOST_ELEMENTS = 5_000_000

# From the most specific to the least. The first group that finds anything speaks alone.
_GROUPS: tuple[tuple[Hint, ...], ...] = (
    (gaps_and_times.missing_values,),
    (gaps_and_times.time_zone, gaps_and_times.day_and_month),
    (conventions.information_criterion, conventions.profile_intervals, conventions.sample_odds_ratio),
    (
        conventions.mad_constant,
        conventions.single_precision,
        conventions.factor_codes,
        conventions.shifted_labels,
    ),
    (arrangement.index_base,),
    (arrangement.sign,),
    (arithmetic.degrees_of_freedom,),
    (arithmetic.residual_degrees_of_freedom,),
    (arrangement.layout,),
    (gaps_and_times.incomplete_rows,),
    (conventions.shape,),
    (arithmetic.shifted_lookup,),
    (arithmetic.quantile_type,),
    (arithmetic.constant_ratio,),
    (arithmetic.constant_offset,),
    (arrangement.case_order,),
    (arrangement.other_names, arrangement.relabelled, arrangement.row_order),
    (arithmetic.near_zero,),
    (arithmetic.last_digit,),
    (arithmetic.whole_numbers,),
)


@np.errstate(all="ignore")
def hints_for(evidence: Evidence) -> tuple[str, ...]:
    if sum(pair.r.data.size for pair in evidence.comparison.pairs) > _MOST_ELEMENTS:
        return ()
    for group in _GROUPS:
        if found := tuple(text for hint in group if (text := hint(evidence))):
            return found
    return ()


def as_keywords(hint: str) -> str:
    """For a reader who passes keywords or keys, and not flags."""
    hint = re.sub(r'--up-to .+? \(in rparity.toml, up_to = (".*?")\)', r"up_to=\1", hint)
    hint = re.sub(r"--([ra]tol) ", r"\1=", hint)
    hint = re.sub(r"--ignore '?(.+?)'?\.$", r'ignore=["\1"].', hint)
    return re.sub(r"(?<!\S)--([a-z][a-z-]+)", lambda flag: flag[1].replace("-", "_"), hint)
