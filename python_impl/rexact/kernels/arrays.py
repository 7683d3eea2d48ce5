"""Names for array types. On a kernel's parameter, or in a NamedTuple that it takes, they declare a signature.

There an array is C-contiguous and has one dimension, unless `Annotated` adds a number of dimensions, "F"
for column order, "A" for any strides, or the dtype of records: `Annotated[Records, NODE, 2]`.
"""

from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray

Doubles = NDArray[np.float64]
Singles = NDArray[np.float32]
Ints = NDArray[np.int64]
Ints32 = NDArray[np.int32]
Words = NDArray[np.uint32]
Flags = NDArray[np.bool_]
Records = NDArray[Any]

Doubles2D = Annotated[Doubles, 2]
Doubles3D = Annotated[Doubles, 3]
Singles2D = Annotated[Singles, 2]
Ints2D = Annotated[Ints, 2]
Ints32_2D = Annotated[Ints32, 2]
Words2D = Annotated[Words, 2]
Flags2D = Annotated[Flags, 2]
