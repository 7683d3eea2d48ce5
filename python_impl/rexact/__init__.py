"""R's algorithms in Python: the same seed gives the same draws, the same trees and the same numbers."""

import lazy_loader

# __init__.pyi lists the public names. Each loads on first use, so importing rexact costs next to nothing.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
