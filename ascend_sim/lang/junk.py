"""Carrying junk through instructions, and reporting it where it starts to matter."""

from __future__ import annotations

import numpy as np

from ascend_sim.frontend.python import Site
from ascend_sim.machine.dtypes import DataType
from ascend_sim.machine.intervals import IntervalSet
from ascend_sim.machine.memory import Bytes
from ascend_sim.runtime.block import Block
from ascend_sim.sanitizer.undefined import Origin, junk_finding
from ascend_sim.trace.records import Instruction, Span

# Tracking bits costs the simulator far more than tracking ranges.
_MASK_STEPS = 16


def mask(block: Block, span: Span) -> Bytes:
    """The junk bits in a span of UB."""
    block.spend(_MASK_STEPS + ((span.stop - span.start) >> 8))
    return block.definedness.junk(span.start, span.stop)


def lanes(bits: Bytes, dtype: DataType) -> np.ndarray:
    """Which elements hold any junk."""
    undefined: np.ndarray = bits.view(f"u{dtype.size}") != 0
    return undefined


def bits_of(undefined: np.ndarray, dtype: DataType) -> Bytes:
    """The mask in which each spoilt element is junk throughout."""
    return (-undefined.astype(f"i{dtype.size}")).view(np.uint8)


def decided_by(op: str, values: np.ndarray, bits: np.ndarray) -> np.ndarray:
    """The bits of a result that one integer operand, with these junk bits, settles by itself."""
    if op == "mul":
        return np.asarray(-((values | bits) == 0).astype(values.dtype))
    return np.asarray((~values if op == "bitwise_and" else values) & ~bits)


def origin(block: Block, span: Span, bits: Bytes, reader: Site | None) -> Origin | None:
    """Where the first junk in a span came from, or None if it holds none."""
    if not bits.any():
        return None
    return block.definedness.origin(span.region, span.start + int(np.argmax(bits > 0)), reader)


def mask_of(block: Block, unwritten: IntervalSet, span: Span) -> Bytes:
    """The junk bits in a span of GM."""
    bits = np.zeros(span.stop - span.start, np.uint8)
    ranges = unwritten.within(span.start, span.stop)
    block.spend(_MASK_STEPS + len(ranges) + (bits.size >> 10))
    for start, stop in ranges:
        bits[start - span.start : stop - span.start] = 0xFF
    return bits


def require_defined(block: Block, use: Instruction, span: Span, dtype: DataType, goal: str) -> None:
    """Junk may sit in unused lanes, but not reach GM, a reduction, an address or a scalar."""
    if block.sanitize and block.definedness.may_hold_junk(span.start, span.stop):
        bits = mask(block, span)
        if source := origin(block, span, bits, None):
            block.report(junk_finding(use, span, bits, dtype.size, goal, source))
