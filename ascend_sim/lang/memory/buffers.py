"""`TPipe`, which shares out UB, and `TBuf`, a plain scratch buffer."""

from __future__ import annotations

from typing import Any

from ascend_sim.diagnostics.findings import Finding, Kind, WarningKind
from ascend_sim.diagnostics.phrases import ONLY_DEBUG, list_of
from ascend_sim.i18n import N_, Np_, tr
from ascend_sim.lang.enums import HardEvent, TPosition, require_enum
from ascend_sim.lang.memory.tensors import Lease, LocalTensor, as_part
from ascend_sim.lang.operands import require_int, round_up
from ascend_sim.machine.chips import BLOCK_BYTES
from ascend_sim.machine.dtypes import as_dtype
from ascend_sim.runtime import ub_limits
from ascend_sim.runtime.block import Block, current_block
from ascend_sim.trace.names import made_up_name
from ascend_sim.trace.regions import UB, Region, Role

_SMALL_BYTES = 1024  # such a buffer says little about the tile
_ONLY_DEBUG_CHECKS = N_("a debug build may stop there. A release build does not check.")


class BufferOwner:
    """A queue or a TBuf: something that `TPipe.init_buffer` gives buffers to."""

    role: Role
    name = "?"
    is_queue = False
    pipe: TPipe | None = None
    regions: list[Region]

    def adopt(self, block: Block) -> None:
        """Start using `regions`."""
        raise NotImplementedError

    def close(self, block: Block) -> None:
        """Stop using them, as the TPipe is reset or the kernel ends."""
        raise NotImplementedError

    def ready(self, op: str, dtype: Any = None) -> Block:
        """The running block, once it is sure that the buffers exist and fit."""
        block, pipe = current_block(), self.pipe
        if pipe is None or pipe is not block.tpipe:
            name = block.device.front_end.name_of(self) or made_up_name(
                Np_("a queue with no name", "it")
            )
            block.fail(
                Kind.QUEUE,
                N_("{op} is called on `{name}`, which has no buffers.", op=op),
                N_("the call hangs or returns a meaningless address."),
                N_("call pipe.init_buffer({name}, {sizes}) first, on the kernel's one TPipe."),
                name=name,
                sizes="buffers, bytes_per_buffer" if self.is_queue else "size_in_bytes",
            )
        if pipe.used > block.chip.ub_bytes:
            pipe.overflow(block, self, dtype)
        return block


class TPipe:
    """Hands out UB, one buffer after another. A kernel has one; only `reset` takes memory back."""

    def __init__(self) -> None:
        block = current_block()
        self.used = 0
        self._owners: list[BufferOwner] = []
        self._held_ids: set[tuple[HardEvent, int]] = set()
        if block.tpipe is not None:  # as when the old one goes out of scope in C++
            block.tpipe.reset()
        block.tpipe = self
        block.exit_checks[_close_pipe] = None

    def init_buffer(
        self, que: Any = None, num: Any = None, len: Any = None, buf: Any = None
    ) -> None:
        """`init_buffer(que, num, len)` or `init_buffer(buf, len)` (InitBuffer).

        A queue gets `num` buffers, so 2 is double buffering. `len` is each buffer's size in
        **bytes**, rounded up to a multiple of 32.
        """
        block, owner = current_block(), que if buf is None else buf
        if isinstance(owner, TBuf) and (num is None) != (len is None):
            num, len = 1, len if num is None else num
        elif not getattr(owner, "is_queue", False) or num is None or len is None:
            raise TypeError(
                tr(
                    "write init_buffer(queue, buffers, bytes_per_buffer) for a TQue, "
                    "and init_buffer(scratch, size_in_bytes) for a TBuf"
                )
            )
        count, size = require_int(block, num, "num", 1), round_up(require_int(block, len, "len"))
        name = block.device.front_end.buffer_name(owner)
        name = name or f"{owner.role} {self._buffers(owner.role)}"
        self._check_counts(block, owner, name, count)
        if not size:
            block.warn(
                WarningKind.UNDOCUMENTED,
                N_("`{name}` is given buffers of 0 B.", name=name),
                _ONLY_DEBUG_CHECKS,
                N_("skip init_buffer if the buffer is not needed, or give it 32 B."),
            )
        owner.name, owner.pipe, owner.regions = name, self, []
        for slot in range(count):
            place = (self.used, self.used + size, owner.role, slot if count > 1 else None)
            owner.regions.append(Region(name, UB, *place, block.site()))
            self.used += size
        self._owners.append(owner)
        block.buffers += owner.regions
        partition = block.device.run.partition
        partition.dynamic = max(partition.dynamic, self.used)
        if partition.is_hybrid:
            ub_limits.check(block)
        if partition.dynamic_array:
            ub_limits.check_one_owner(block, block.buffers)
        owner.adopt(block)

    def alloc_event_id(self, event: HardEvent) -> int:
        """Take a free id for a hand-written flag, until `release_event_id` (AllocEventID)."""
        event_id = self.fetch_event_id(event)
        self._held_ids.add((event, event_id))
        return event_id

    def fetch_event_id(self, event: HardEvent) -> int:
        """Name a free id without taking it, so two calls give the same one (FetchEventID)."""
        block = current_block()
        require_enum(HardEvent, event, "event")
        for event_id in (ids := range(block.chip.event_ids)):
            if (event, event_id) not in self._held_ids:
                block.given_event_ids.add((event.name, event_id))
                return event_id
        block.fail(
            Kind.FLAG,
            N_("all {ids} event ids of {event} are taken.", ids=len(ids), event=event.name),
            N_("the id that comes back is invalid, and the kernel may hang."),
            N_("give ids back with release_event_id, or allocate them once, before the loop."),
        )

    def release_event_id(self, id: Any, event: HardEvent) -> None:
        """Give back an id from `alloc_event_id` (ReleaseEventID)."""
        block = current_block()
        held = (require_enum(HardEvent, event, "event"), require_int(block, id, "id"))
        if held not in self._held_ids:
            block.warn(
                WarningKind.UNDOCUMENTED,
                N_("{event} with id {id} is released, but it is not held.", event=event.name),
                N_("if a queue has that id by now, it is handed out twice, and two flags collide."),
                N_("release each id from alloc_event_id once, and none from fetch_event_id."),
                id=held[1],
            )
        self._held_ids.discard(held)

    def reset(self) -> None:
        """Wait for all pipes, then take back every buffer and event id (Reset)."""
        block = current_block()
        self.close(block)
        block.drain("reset", block.site())
        block.undefined.forget(0, self.used)
        self.used, self._owners, self._held_ids = 0, [], set()

    def close(self, block: Block) -> None:
        if self.used > block.chip.ub_bytes:
            self.overflow(block)
        for owner in self._owners:
            owner.close(block)
            owner.pipe = None

    def overflow(self, block: Block, user: BufferOwner | None = None, dtype: Any = None) -> None:
        """Reported at the first use of a buffer, by when the message can list them all."""
        capacity = block.chip.ub_bytes
        regions = [region for owner in self._owners for region in owner.regions]
        each = N_("`{name}` {count} x {size:,} B")
        listed = list_of(
            each.given(name=owner.name, count=len(owner.regions), size=owner.regions[0].size)
            for owner in self._owners
        )
        # Only that first use tells what a buffer's elements are.
        typed = user.regions[0] if user and dtype and user.regions[0].size > _SMALL_BYTES else None
        shown = typed or max(regions, key=lambda region: region.size)
        fitting = shown.size * capacity // self.used // BLOCK_BYTES * BLOCK_BYTES
        cure = N_(
            "use fewer buffers or a smaller tile. If all the buffers shrink alike, the largest "
            "tile that fits gives `{name}` {fitting:,} B per buffer, in place of {size:,} B."
        )
        if typed:
            element = as_dtype(dtype)
            cure += N_(
                "Its elements are {dtype}, so that is {count:,} of {dtype.size} B each.",
                dtype=element,
                count=fitting // element.size,
            )
        first_out = next(region for region in regions if region.stop > capacity)
        assert first_out.site is not None
        finding = Finding(
            Kind.UB_OVERFLOW,
            block.index,
            N_("the buffers need {needed:,} B, but UB has {capacity:,} B: {listed}."),
            ONLY_DEBUG,
            cure,
            [(N_("{region} is the first not to fit", region=first_out), first_out.site)],
            needed=self.used,
            capacity=capacity,
            listed=listed,
            name=shown.name,
            fitting=fitting,
            size=shown.size,
        )
        block.device.findings.end_launch(finding)

    def _buffers(self, role: Role | None = None) -> int:
        return sum(len(owner.regions) for owner in self._owners if role in (None, owner.role))

    def _check_counts(self, block: Block, owner: BufferOwner, name: str, count: int) -> None:
        if owner.pipe is self:
            block.fail(
                Kind.QUEUE,
                N_("`{name}` is given buffers a second time.", name=name),
                N_("each call takes new UB and none gives any back, so a loop soon runs out."),
                N_("call init_buffer once for each queue or TBuf, before the loop."),
            )
        at_role, in_all = self._buffers(owner.role) + count, self._buffers() + count
        if owner.is_queue and at_role > block.chip.event_ids:
            problem = N_("with `{name}` there are {total} buffers at {role}; the limit is {limit}.")
            problem = problem.given(
                total=at_role, role=owner.role.position, limit=block.chip.event_ids
            )
        elif in_all > block.chip.max_buffers:
            problem = N_("with `{name}` the kernel has {total} buffers; the limit is {limit}.")
            problem = problem.given(total=in_all, limit=block.chip.max_buffers)
        else:
            return
        on_chip = N_("the TPipe runs out of event ids or of buffer slots, and the kernel may hang.")
        cure = N_("merge queues into one with larger buffers, or keep scratch data in a TBuf.")
        block.fail(Kind.QUEUE, problem, on_chip, cure, name=name)


class TBuf(BufferOwner):
    """One buffer for scratch data. It has no queue, so nothing synchronises it between pipes."""

    role = Role.TBUF

    def __init__(self, pos: TPosition = TPosition.VECCALC) -> None:
        require_enum(TPosition, pos, "pos")

    def get(self, dtype: Any, len: Any = None) -> LocalTensor:
        """The buffer as a tensor, or its first `len` elements (Get)."""
        return self._tensor("get", dtype, 0, len)

    def get_with_offset(self, size: Any, buf_offset: Any, dtype: Any) -> LocalTensor:
        """`size` elements from byte `buf_offset` on (GetWithOffset)."""
        return as_part(self._tensor("get_with_offset", dtype, buf_offset, size))

    def adopt(self, block: Block) -> None:
        self._lease = Lease(block)

    def close(self, block: Block) -> None:
        self._lease.ended_at = block.site() if block.tpipe else None

    def _tensor(self, op: str, dtype: Any, offset: Any, count: Any) -> LocalTensor:
        block, element = self.ready(op, dtype), as_dtype(dtype)
        (region,) = self.regions
        start, stop = region.start + require_int(block, offset, "buf_offset"), region.stop
        if count is not None:
            stop = start + require_int(block, count, "len") * element.size
        if stop > region.stop or start % BLOCK_BYTES:  # only an access makes either a fault
            _warn_of_bad_part(block, op, region, start - region.start, stop - region.start)
        return LocalTensor.over(region, element, start, min(stop, region.stop), self._lease)


def _warn_of_bad_part(block: Block, op: str, region: Region, start: int, stop: int) -> None:
    problem = N_("{op} asks for the bytes up to {stop:,} of {region}, which has {region.size:,} B.")
    cure = N_("ask for fewer elements, or give init_buffer {stop:,} B.")
    if stop <= region.size:
        problem = N_("{op} starts at byte {start:,} of {region}, which is not a multiple of 32.")
        cure = N_("buf_offset counts bytes: round it up to a multiple of 32.")
    facts = {"op": op, "region": region, "start": start, "stop": stop}
    block.warn(WarningKind.UNDOCUMENTED, problem, _ONLY_DEBUG_CHECKS, cure, **facts)


def get_tpipe_ptr() -> TPipe:
    """The kernel's TPipe (GetTPipePtr)."""
    pipe = current_block().tpipe
    return pipe if isinstance(pipe, TPipe) else TPipe()


def _close_pipe(block: Block) -> None:
    pipe, block.tpipe = block.tpipe, None
    if pipe:
        pipe.close(block)
