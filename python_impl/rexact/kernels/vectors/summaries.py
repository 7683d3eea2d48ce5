"""R's sums, means and standard deviation, callable from Python."""

from rexact.kernels import sums
from rexact.kernels.arrays import Doubles, Doubles2D
from rexact.kernels.jit import kernel

SUM, PLAIN_MEAN, MEAN, SD = range(4)


@kernel
def summarise_rows(summary: int, rows: Doubles2D, out: Doubles) -> None:
    for i in range(len(rows)):
        if summary == SUM:
            out[i] = sums.total(rows[i])
        elif summary == PLAIN_MEAN:
            out[i] = sums.plain_mean(rows[i])
        elif summary == MEAN:
            out[i] = sums.mean(rows[i])
        else:
            out[i] = sums.sd(rows[i])
