"""How `tune` resamples."""

from typing import NamedTuple

import numpy as np

from rexact.arithmetic import mean, sd
from rexact.draws import sample
from rexact.errors import RexactError, check_choice
from rexact.kernels.arrays import Ints
from rexact.keywords import checked_keywords
from rexact.models.svm.options import positive
from rexact.stream import Rng
from rexact.vectors import count_of


class TuneControl(NamedTuple):
    sampling: str
    cross: int
    fix: float
    nboot: int
    boot_size: float


@checked_keywords(
    random=False,
    nrepeat=1,
    repeat_aggregate=mean,
    sampling_aggregate=mean,
    sampling_dispersion=sd,
    best_model=True,
    performances=True,
    error_fun=None,
)
def tune_control(
    *,
    sampling: str = "cross",
    cross: int = 10,
    fix: float = 2 / 3,
    nboot: int = 10,
    boot_size: float = 9 / 10,
) -> TuneControl:
    """How `tune` resamples: e1071's `tune.control`.

    Parameters
    ----------
    sampling
        "cross" for cross-validation, "fix" for one split, or "bootstrap".
    cross
        The number of folds.
    fix
        The share of the rows that the one split trains on.
    nboot
        The number of bootstrap samples.
    boot_size
        The size of each, as a share of the rows.

    Returns
    -------
    TuneControl
        For the `tunecontrol` of `tune` and `tune_svm`.

    Examples
    --------
    >>> import rexact as R
    >>> R.tune_control(sampling="fix", fix=0.8)
    TuneControl(sampling='fix', cross=10, fix=0.8, nboot=10, boot_size=0.9)
    """
    sampling = "bootstrap" if sampling == "boot" else sampling
    check_choice("sampling", sampling, ("cross", "fix", "bootstrap"))
    if positive("fix", fix) >= 1:
        raise RexactError(f"fix must be below 1, not {fix!r}.")
    counts = count_of("cross", cross, 2), count_of("nboot", nboot, 1)
    return TuneControl(sampling, counts[0], fix, counts[1], positive("boot_size", boot_size))


def training_rows(rows: int, control: TuneControl, rng: Rng | None) -> list[Ints]:
    if not isinstance(control, TuneControl):
        raise RexactError(f"tunecontrol must come from tune_control(), not be a {type(control).__name__}.")
    if control.sampling == "cross" and control.cross > rows:
        raise RexactError(f"{control.cross} folds need as many rows, but there are {rows}.")
    # R draws this permutation even for the bootstrap, which does not use it.
    shuffled = sample(rows, rng=rng)
    if control.sampling == "fix":
        return [shuffled[: int(rows * control.fix)]]
    if control.sampling == "bootstrap":
        return [sample(rows, int(rows * control.boot_size), True, rng=rng) for _ in range(control.nboot)]
    ends = 1 + np.arange(1, control.cross) * ((rows - 1) / control.cross)
    folds = np.searchsorted(ends, np.arange(1, rows + 1))
    return [shuffled[folds != fold] for fold in range(control.cross)]
