"""R's `sample` with weights. `p` holds probabilities and `order` the position that each belongs to."""

from rexact.kernels.arrays import Doubles, Ints, Words
from rexact.kernels.generator import uniform
from rexact.kernels.jit import kernel, step
from rexact.kernels.sampling import index_below


@step
def _sink(p: Doubles, order: Ints, parent: int, size: int) -> None:
    value, position = p[parent], order[parent]
    while 2 * parent + 1 < size:
        child = 2 * parent + 1
        if child + 1 < size and p[child + 1] < p[child]:
            child += 1
        if p[child] >= value:
            break
        p[parent], order[parent] = p[child], order[child]
        parent = child
    p[parent], order[parent] = value, position


@kernel
def sort_descending(p: Doubles, order: Ints) -> None:
    """A heapsort, because the order in which it leaves equal weights decides the draws."""
    for parent in range(len(p) // 2 - 1, -1, -1):
        _sink(p, order, parent, len(p))
    for last in range(len(p) - 1, 0, -1):
        p[0], p[last] = p[last], p[0]
        order[0], order[last] = order[last], order[0]
        _sink(p, order, 0, last)


@kernel
def with_replacement(state: Words, running_sums: Doubles, order: Ints, out: Ints) -> None:
    for i in range(len(out)):
        target = uniform(state)
        chosen, candidates = 0, len(running_sums)
        while candidates > 256:
            half = candidates >> 1
            chosen += half * (running_sums[chosen + half - 1] < target)
            candidates -= half
        # Among a few, counting is faster than branches that cannot be predicted.
        nearby = running_sums[chosen : chosen + candidates - 1]
        for k in range(len(nearby)):
            chosen += nearby[k] < target
        out[i] = order[chosen]


@kernel
def without_replacement(state: Words, p: Doubles, order: Ints, mass: float, out: Ints) -> float:
    """Drawn entries leave `p` and `order`. Returns the mass that remains."""
    last = len(p) - 1
    for i in range(len(out)):
        target = mass * uniform(state)
        chosen, running = 0, p[0]
        while chosen < last and running < target:
            chosen += 1
            running += p[chosen]
        out[i] = order[chosen]
        mass -= p[chosen]
        later_p, later_order = p[chosen : last + 1], order[chosen : last + 1]
        for k in range(last - chosen):
            later_p[k] = later_p[k + 1]
        for k in range(last - chosen):
            later_order[k] = later_order[k + 1]
        last -= 1
    return mass


@step
def _build_aliases(q: Doubles, aliases: Ints, queue: Ints) -> None:
    """Small entries fill the queue from the front and large ones from the back, until the two meet."""
    first_large = len(q)
    small = 0
    for i in range(len(q)):
        aliases[i] = i
        if q[i] < 1:
            queue[small] = i
            small += 1
        else:
            first_large -= 1
            queue[first_large] = i
    for k in range(len(q)):
        if k >= first_large or first_large == len(q):
            break
        i, j = queue[k], queue[first_large]
        aliases[i] = j
        q[j] += q[i] - 1
        if q[j] < 1:
            first_large += 1


@kernel
def by_aliases(state: Words, q: Doubles, aliases: Ints, queue: Ints, out: Ints, rounding: bool) -> None:
    """Walker's method, with replacement. `q` is n times the probabilities."""
    _build_aliases(q, aliases, queue)
    for i in range(len(out)):
        if rounding:
            x = len(q) * uniform(state)
            k = int(x)
            keep = x < q[k] + k
        else:
            k = index_below(state, len(q), rounding)
            keep = uniform(state) < q[k]
        out[i] = k if keep else aliases[k]
