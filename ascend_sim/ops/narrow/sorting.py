"""A stable sort of int64 keys with sort instructions that know only floats.

A key and its tag, the original position, are written as one long number, so that the tag breaks
ties. That number is cut into three digits of 30 bits. With a tag of 10 bits:

    top       the key's bits 63 to 50, with its sign
    middle    the key's bits 49 to 20
    bottom    the key's bits 19 to 0, and then the tag

Floats of one sign are in the same order as their bits. So a digit is not converted: `BIAS` is added
to it, and the bits are read as a float32.

- **In a tile**, sort by each digit in turn, the least significant first. `asc.sort` is stable, so
  where a digit ties, the order of the earlier ones survives. A digit that is the same in the whole
  tile is skipped, so small IDs take one sort in place of three.
- **Across tiles and cores**, take the steps of the bitonic network in `ops/network.py`. A step
  between two tiles compares lane by lane. A series of steps inside a tile would only sort that
  tile, so the tile is sorted as above.
"""

from typing import Any, NamedTuple

import ascend_sim as asc
from ascend_sim.i18n import N_, tr
from ascend_sim.ops import host
from ascend_sim.ops.narrow.halves import (
    HIGH,
    Halves,
    as_int32,
    keep_low_bits,
    shift_down,
    take_half,
)
from ascend_sim.ops.network import network, split_into_passes
from ascend_sim.ops.tiles import (
    copy,
    hand_over,
    in_gm,
    lane_offsets,
    my_tiles,
    read_elements,
    round_up,
    scratch,
)

DIGITS, DIGIT_BITS = 3, 30
# With this added, every digit is an ordinary negative float, and never NaN, an infinity or -0. The
# least digit is the greatest float, which the sort instructions put first.
BIAS = as_int32(0xB000_0000)
# In every digit. It is greater than any real one, so padding stays at the end of the last tile.
PADDING = 2**DIGIT_BITS
# The rest of the digits' bits are the key's.
MOST_KEYS = 2 ** (DIGITS * DIGIT_BITS - 64)
# Two sets of digits, the halves, two sets of records and two sets of offsets.
UB_BYTES_PER_KEY = 2 * DIGITS * 4 + 16 + 2 * 8 + 2 * 4
# One core sorts this many sooner than several, which must meet again and again.
KEYS_FOR_ONE_CORE = 2048
KEYS_PER_CORE = 512
# One repeat of sort32. A sort has at most 255, so a tile stays at or below 4,096.
GROUP, LARGEST_TILE = 32, 4096
# How many times the usual round of calls it makes for a tile in one pass, at most.
ROUNDS = 8


class Plan(NamedTuple):
    blocks: int
    tile: int
    workspace: Any  # two copies of all the digits: a pass reads one and writes the other
    rounds: int  # for the step budget


def plan_sort(n: int, cores: int | None, other_bytes_per_key: int = 0) -> Plan:
    """On the host. `other_bytes_per_key` is what another stage of the same launch needs of UB."""
    ub_bytes = max(UB_BYTES_PER_KEY, other_bytes_per_key)
    blocks, tile = host.choose_tiling(n, cores, KEYS_PER_CORE, ub_bytes, KEYS_FOR_ONE_CORE)
    tile = min(tile, LARGEST_TILE)
    if n and not host.chip_has("sort", "float32"):
        host.refuse(
            N_(
                "sort, unique and sparse_update need 64-bit vector arithmetic or asc.sort, and the "
                "{chip} has neither."
            ),
            N_('sort the IDs on the host with NumPy, or use asc.simulate(chip="A2") or "950".'),
        )
    if n > MOST_KEYS:
        raise ValueError(
            tr(
                "there are {n:,} keys, but a chip with no 64-bit vector arithmetic sorts at most "
                "{most:,}, as a key and its position must fit in three floats: split the batch",
                n=n,
                most=MOST_KEYS,
            )
        )
    workspace = asc.empty(2 * DIGITS * round_up(n, tile), asc.int32)
    return Plan(blocks, tile, workspace, ROUNDS * len(split_into_passes(network(n), tile)))


@asc.jit
def narrow_sort_kernel(
    keys: asc.GlobalAddress,
    tags: Any,  # the address of numbers below n, or None
    out_keys: asc.GlobalAddress,
    out_tags: asc.GlobalAddress,
    workspace: asc.GlobalAddress,
    n: int,
    tile: int,
) -> None:
    source, target = in_gm(workspace), in_gm(workspace + DIGITS * round_up(n, tile))
    passes = split_into_passes(network(n), tile)
    sorter = DigitSorter(asc.TPipe(), n, tile)

    for number, steps in enumerate(passes):
        if number:
            asc.sync_all()
        for start, count in my_tiles(n, tile):
            if number == 0:
                sorter.load_keys(keys, tags, start, count)
                sorter.sort_tile(count)
            else:
                sorter.load_and_meet_other_tile(source, start, steps[0])
                if steps[1:]:
                    sorter.sort_tile(count)
            if number + 1 < len(passes):
                sorter.store_digits(target, start)
            else:
                sorter.store_keys(out_keys, out_tags, start, count)
        source, target = target, source


class DigitSorter:
    """One core's buffers. A tile's digits lie one after another, from the bottom to the top."""

    def __init__(self, pipe: asc.TPipe, n: int, tile: int) -> None:
        self.n, self.tile, self.tag_bits = n, tile, max(n - 1, 1).bit_length()
        mine, partners = (scratch(pipe, asc.int32, DIGITS * tile) for _ in range(2))
        self.mine = [mine[digit * tile :] for digit in range(DIGITS)]
        self.partners = [partners[digit * tile :] for digit in range(DIGITS)]
        self.halves, self.own_offsets = Halves(pipe, tile), lane_offsets(pipe, asc.int32, tile)
        self.order = scratch(pipe, asc.uint32, tile)
        # These also hold a tile of int64 on its way in or out.
        self.records, self.spare = (scratch(pipe, asc.float32, 2 * tile) for _ in range(2))

    def sort_tile(self, count: int) -> None:
        """The sorts move only the offsets in `order`. The digits follow once, at the end."""
        bottom, *upper = (digit.reinterpret_cast(asc.float32) for digit in self.mine)
        varying = [bottom, *(digit for digit in upper if self.varies(digit, count))]
        lanes, moved = round_up(count, GROUP), self.halves.low.reinterpret_cast(asc.float32)
        scores, order = bottom, self.own_offsets
        for digit in varying:
            if digit is not bottom:
                asc.gather(moved, digit, self.order, 0, lanes)
                scores, order = moved, self.order
            asc.sort(self.records, scores, order, self.spare, lanes // GROUP, True)
            take_half(self.order, self.records, HIGH, lanes)
        for digit in varying:
            asc.gather(moved, digit, self.order, 0, lanes)
            asc.data_copy(digit, moved, lanes)

    def varies(self, digit: asc.LocalTensor, count: int) -> Any:
        asc.reduce_min(self.records, digit, self.spare, count)
        asc.reduce_max(self.records[GROUP:], digit, self.spare, count)
        least, greatest = read_elements(self.records, 0, GROUP)
        return least != greatest

    def load_and_meet_other_tile(self, source: asc.GlobalTensor, start: int, step: int) -> None:
        """Take a step whose partners all lie in one other tile. That tile does its own half."""
        tile, is_mirror = self.tile, step % self.tile != 0
        other = start ^ (step // tile * tile)
        if other < self.n:  # or it is nothing but padding, which stays where it is
            self.load_digits(self.mine if is_mirror else self.partners, source, other)
            if is_mirror:
                self.reverse_into_partners()
        self.load_digits(self.mine, source, start)
        if other < self.n:
            self.exchange(keep_smaller=start < other)

    def reverse_into_partners(self) -> None:
        backwards = self.order.reinterpret_cast(asc.int32)
        asc.muls(backwards, self.own_offsets.reinterpret_cast(asc.int32), -1, self.tile)
        asc.adds(backwards, backwards, 4 * (self.tile - 1), self.tile)
        for own, partner in zip(self.mine, self.partners, strict=True):
            asc.gather(partner, own, self.order, 0, self.tile)

    def exchange(self, keep_smaller: bool) -> None:
        """There is no comparison of int32, so subtract digit by digit, and see the last borrow."""
        borrow, difference, tile = self.halves.low, self.halves.high, self.tile
        pairs = list(zip(self.mine, self.partners, strict=True))
        asc.duplicate(borrow, 0, tile)
        for own, partner in pairs:
            asc.sub(difference, *((partner, own) if keep_smaller else (own, partner)), tile)
            asc.add(difference, difference, borrow, tile)
            asc.shift_right(borrow, difference, 31, tile)
        # It is now -1 where the partner is wanted, and 0 elsewhere.
        for own, partner in pairs:
            asc.sub(difference, own, partner, tile)
            asc.mul(difference, difference, borrow, tile)
            asc.add(own, own, difference, tile)

    def load_keys(self, keys: asc.GlobalAddress, tags: Any, start: int, count: int) -> None:
        (bottom, middle, top), low, high = self.mine, self.halves.low, self.halves.high
        key_bits = DIGIT_BITS - self.tag_bits  # of the bottom digit
        loaded_keys, loaded_tags = self.as_int64()
        hand_over(asc.HardEvent.V_MTE2)
        copy(loaded_keys, in_gm(keys + start), count)
        if tags is not None:
            copy(loaded_tags, in_gm(tags + start), count)
        hand_over(asc.HardEvent.MTE2_V)

        asc.duplicate(bottom, PADDING, DIGITS * self.tile)  # and the two digits behind it
        if tags is None:
            asc.create_vec_index(bottom, start, count)
        else:
            asc.cast(bottom, loaded_tags, asc.RoundMode.CAST_NONE, count)
        self.halves.split(loaded_keys, count)
        asc.shift_left(middle, low, self.tag_bits, count)  # `middle` is free for the moment
        asc.add(bottom, bottom, middle, count)
        keep_low_bits(bottom, bottom, DIGIT_BITS, count)
        asc.shift_right(top, high, key_bits + DIGIT_BITS - 32, count)  # it keeps the key's sign
        shift_down(low, low, key_bits, count)
        asc.shift_left(high, high, 32 - key_bits, count)
        asc.add(middle, low, high, count)
        keep_low_bits(middle, middle, DIGIT_BITS, count)
        asc.adds(bottom, bottom, BIAS, DIGITS * self.tile)

    def store_keys(
        self, keys: asc.GlobalAddress, tags: asc.GlobalAddress, start: int, count: int
    ) -> None:
        (bottom, middle, top), low, high = self.mine, self.halves.low, self.halves.high
        key_bits = DIGIT_BITS - self.tag_bits  # of the bottom digit
        joined_keys, joined_tags = self.as_int64()
        asc.adds(bottom, bottom, -BIAS, DIGITS * self.tile)
        asc.shift_left(high, top, key_bits + DIGIT_BITS - 32, count)
        shift_down(top, middle, 32 - key_bits, count)
        asc.add(high, high, top, count)
        shift_down(low, bottom, self.tag_bits, count)
        asc.shift_left(middle, middle, key_bits, count)
        asc.add(low, low, middle, count)
        self.halves.join(joined_keys, count)
        keep_low_bits(bottom, bottom, self.tag_bits, count)
        asc.cast(joined_tags, bottom, asc.RoundMode.CAST_NONE, count)
        hand_over(asc.HardEvent.V_MTE3)
        copy(in_gm(keys + start), joined_keys, count)
        copy(in_gm(tags + start), joined_tags, count)
        hand_over(asc.HardEvent.MTE3_MTE2)  # the next tile overwrites these buffers

    def load_digits(self, digits: list[asc.LocalTensor], src: asc.GlobalTensor, start: int) -> None:
        hand_over(asc.HardEvent.V_MTE2)
        copy(digits[0], src[DIGITS * start :], DIGITS * self.tile)
        hand_over(asc.HardEvent.MTE2_V)

    def store_digits(self, dst: asc.GlobalTensor, start: int) -> None:
        hand_over(asc.HardEvent.V_MTE3)
        copy(dst[DIGITS * start :], self.mine[0], DIGITS * self.tile)
        hand_over(asc.HardEvent.MTE3_MTE2)

    def as_int64(self) -> list[asc.LocalTensor]:
        return [tensor.reinterpret_cast(asc.int64) for tensor in (self.records, self.spare)]
