"""The processors that kernels are built for. Each gives the same bits: only the speed differs."""

from typing import NamedTuple

_X86_64_V3 = {"+avx", "+avx2", "+bmi", "+bmi2", "+f16c", "+fma", "+lzcnt", "+movbe", "+popcnt", "+xsave"}


class Target(NamedTuple):
    """In LLVM's words."""

    triple: str
    cpu: str
    features: str

    def key(self) -> tuple[str, ...]:
        """A portable build names no features. It also serves an LLVM from another vendor."""
        return tuple(self) if self.features else (self.triple.replace("-conda-", "-unknown-"), self.cpu)


def portable_target(native: Target) -> Target | None:
    """What a wheel holds for this kind of machine, or None if this processor is too old to run that."""
    if not native.triple.startswith("x86_64"):
        return Target(native.triple, "generic", "")
    return Target(native.triple, "x86-64-v3", "") if set(native.features.split(",")) >= _X86_64_V3 else None
