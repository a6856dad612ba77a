"""∝SVM's label step, which sorts each bag (Proposition 1 of Yu et al., 2013)."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from llpbook._averaging import Vector
from llpbook.learners._proportions import Proportions

Labels: TypeAlias = NDArray[np.bool_]

_KEY_BITS = 62  # What fits safely in a signed 64-bit integer.
_GAIN_BITS = 40  # Gains that agree to this many bits differ only by floating-point error.


def best_labels(gains: Vector, known: Proportions, prices: Vector) -> Labels:
    """The labels z that maximise Σᵢ gainᵢ·zᵢ − Σⱼ priceⱼ·|kⱼ − nⱼpⱼ|, with kⱼ ones in bag j.

    A bag takes its rows as ones in order of falling gain, while the gain covers the rise in its
    penalty. That rise lies within ±price, so only rows with a gain in that range need sorting.
    """
    price = prices[known.ids]
    labels = gains > price
    unsure = np.flatnonzero(np.abs(gains) <= price)
    queue = unsure[sort_within_bags(known.ids[unsure], gains[unsure])]
    bag = known.ids[queue]

    lengths = np.bincount(bag, minlength=len(prices))  # Of each bag's part of the queue.
    ahead = np.arange(len(queue)) - (np.cumsum(lengths) - lengths)[bag]
    wanted = known.sizes * known.proportions - np.bincount(known.ids, labels)
    surplus = ahead - wanted[bag]  # kⱼ − nⱼpⱼ, once the rows ahead in the bag are taken.
    rise = np.clip(2 * surplus + 1, -1, 1)  # This is |surplus + 1| − |surplus|.
    labels[queue] = gains[queue] > prices[bag] * rise
    return labels


def sort_within_bags(ids: NDArray[np.intp], gains: Vector) -> NDArray[np.int64]:
    """A quick ``np.lexsort((-gains, ids))``: the order by bag, then falling gain, then position.

    The three keys are packed into one integer. The gain is rounded to the bits that are left, 33
    of them for 50,000 rows in 5,000 bags.
    """
    position_bits = len(ids).bit_length()
    bag_bits = int(ids.max(initial=0)).bit_length()
    gain_bits = min(_KEY_BITS - position_bits - bag_bits, _GAIN_BITS)
    largest = np.abs(gains).max(initial=0) or 1
    levels = (1 - gains / largest) * ((2**gain_bits - 1) / 2)  # 0 for the largest gain.
    keys = ids << gain_bits | levels.astype(np.int64)
    keys = keys << position_bits | np.arange(len(ids))
    return np.sort(keys) & (2**position_bits - 1)
