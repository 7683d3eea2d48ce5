"""Where a value is found, and how it is judged."""

from dataclasses import dataclass

UP_TO = ("sign", "row_order", "labels", "names", "index_base")


@dataclass(frozen=True)
class Selector:
    """Where to read a value: a variable, one of its assignments, or an expression."""

    text: str
    assignment: int | None = None

    @property
    def key(self) -> str:
        return self.text if self.assignment is None else f"{self.text} (assignment {self.assignment})"

    @property
    def is_name(self) -> bool:
        return self.text.replace(".", "_").isidentifier()


@dataclass(frozen=True)
class Tolerance:
    rtol: float = 1e-9
    atol: float = 0.0
    # Only an rtol that is set on the value itself applies to counts and identifiers.
    whole_numbers_exact: bool = True
    has_noise_floor: bool = True  # not for single values that only a loop's printing put in one vector

    def __str__(self) -> str:
        return f"{self.rtol:g}" + (f" or atol {self.atol:g}" if self.atol else "")


@dataclass(frozen=True)
class Margin:
    """How far apart two means over seeds may lie: the smaller of `size` and `sds` of R's seed-to-seed sds."""

    size: float | None = 0.02
    relative: bool = True
    sds: float | None = None

    def __str__(self) -> str:
        size = "" if self.size is None else f"{self.size * 100:g}%" if self.relative else f"{self.size:g}"
        return " and ".join(filter(None, [size, f"{self.sds:g} sd" if self.sds else ""]))


@dataclass(frozen=True)
class Reference:
    """Published numbers, as printed. Without a tolerance each holds to half a unit of its last digit."""

    printed: str | tuple[str, ...]
    rtol: float | None = None
    atol: float | None = None

    @property
    def texts(self) -> tuple[str, ...]:
        return (self.printed,) if isinstance(self.printed, str) else self.printed


@dataclass(frozen=True)
class Accepted:
    """A known difference."""

    reason: str
    bound: Tolerance


@dataclass(frozen=True)
class Rule:
    """How one value is judged."""

    tolerance: Tolerance = Tolerance()
    up_to: frozenset[str] = frozenset()
    margin: Margin = Margin(sds=2)
    distance_limit: float = 1.25
    reference: Reference | None = None
    accepted: Accepted | None = None
    reason: str = ""

    @property
    def spread_limit(self) -> float:
        """Over seeds, the factor by which the two sides' sds may differ."""
        return self.distance_limit**2

    @property
    def bias_limit(self) -> float:
        """Over seeds, by how many of R's sds the two sides' mean vectors may differ."""
        return 3 * (self.distance_limit - 1)


@dataclass(frozen=True)
class Request:
    """A value that the user asks to compare."""

    name: str
    r: Selector
    python: Selector
    rule: Rule
