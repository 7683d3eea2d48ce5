"""Does this Python port compute what that R script computes? If not, where and why?"""

from typing import TYPE_CHECKING

from rparity.errors import RError, RWarning

__version__ = "0.1.0"
__all__ = ["RError", "RWarning", "assert_parity"]

if TYPE_CHECKING:
    from rparity.testing.assertion import assert_parity
else:

    def __getattr__(name):
        # pytest imports this package on every run, so nothing heavy may load until it is used.
        if name != "assert_parity":
            raise AttributeError(f"module 'rparity' has no attribute {name!r}")
        from rparity.testing.assertion import assert_parity

        return assert_parity
