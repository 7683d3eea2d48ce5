"""What libsvm is given, and the solving of the problems that it makes of that: one, or one for each pair."""

import functools
from typing import NamedTuple

import numpy as np

from rexact.kernels.arrays import Ints
from rexact.kernels.svm.folds import Folds, deal_folds
from rexact.kernels.svm.functions import KernelFunction
from rexact.kernels.svm.pairs import Cases, Problems, solve_pairs
from rexact.kernels.svm.solver import NEW_DATA, RESUME, RUNNING
from rexact.kernels.svm.workspace import Settings, new_workspace
from rexact.models.svm.options import CLASSIFIERS, REGRESSIONS
from rexact.models.svm.solver import check_state
from rexact.parallel import run_all

# Squared group sizes in one job: some milliseconds, enough to be worth a thread.
_WORK_PER_JOB = 10**6


class Task(NamedTuple):
    """Scaled rows, and how to fit them. Folds keep the scaling and the class weights of the whole."""

    cases: Cases
    kernel: KernelFunction
    settings: Settings
    cache_mb: float

    @property
    def classifies(self) -> bool:
        return self.settings.task in CLASSIFIERS

    def solved(self, order: Ints, limits: Ints) -> Folds:
        """Fold k trains on the rows of `order` but for those from `limits[k]` to `limits[k + 1]`."""
        codes = self.cases.y.astype(np.int64) if self.classifies else np.zeros(len(order), np.int64)
        classes = int(np.count_nonzero(np.bincount(codes))) if self.classifies else 0
        folds = deal_folds(codes, classes, order, limits)
        self.solve(folds.problems)
        return folds

    def solve(self, problems: Problems) -> None:
        """Fill in `problems.coefs` and `problems.rho`."""
        run_all(functools.partial(self._solve_some, problems), jobs_of(problems), "svm")

    def _solve_some(self, problems: Problems, pairs: range) -> None:
        shape = problems.most_rows, self.cases.x.shape[1]
        copies = 2 if self.settings.task in REGRESSIONS else 1
        room = new_workspace(np.empty(shape), copies, self.cache_mb, self.settings.shrinking)
        stage, pair = NEW_DATA, pairs.start
        while pair < pairs.stop:
            state, pair = solve_pairs(
                room, self.kernel, self.settings, stage, self.cases, problems, pair, pairs.stop
            )
            check_state(state)
            stage, pair = (RESUME, pair) if state == RUNNING else (NEW_DATA, pair + 1)


def jobs_of(problems: Problems) -> list[range]:
    """The pairs, in as many parts as are worth a thread each."""
    pairs, size = range(len(problems.pairs)), 1 + 4 * _WORK_PER_JOB // max(problems.most_rows, 1) ** 2
    return [pairs[start : start + size] for start in pairs[::size]]
