"""The mean of each bag."""

from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse

Vector: TypeAlias = NDArray[np.float64]
Matrix: TypeAlias = NDArray[np.float64] | sparse.csr_array


def bag_means(values: ArrayLike | Matrix, ids: ArrayLike, weights: Vector | None = None) -> Matrix:
    """Σ weight·value / Σ weight over each bag, of a vector's entries or of a matrix's rows.

    ``ids`` numbers each row's bag from 0. A sparse matrix stays sparse. A bag with no weight has
    no mean: it gets NaN in a vector, and a row of zeros in a matrix.

    >>> bag_means([1, 0, 1], ids=[0, 0, 1], weights=np.array([3, 1, 2])).tolist()
    [0.75, 1.0]
    """
    ids = np.asarray(ids)
    sizes = np.bincount(ids, weights)
    if np.ndim(values) == 1:
        totals = np.bincount(ids, values if weights is None else weights * np.asarray(values))
        return totals / np.where(sizes > 0, sizes, np.nan)
    shares = (1 if weights is None else weights) / np.where(sizes > 0, sizes, 1)[ids]
    # Column i holds row i's share of its bag. 64-bit indices would make scipy copy those of values.
    starts = np.arange(len(ids) + 1, dtype=np.int32)
    return sparse.csc_array((shares, ids.astype(np.int32), starts)).tocsr() @ values
