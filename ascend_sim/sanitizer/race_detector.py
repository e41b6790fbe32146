"""Finding data races among pipes, in shadow memory.

Two accesses to the same bytes, one of them a write, race unless the earlier happens before the
later, whatever values this particular run happened to compute. `_share` and `_overwrite` hold that
rule; the rest are shortcuts for a loop that comes back to the same bytes.
"""

from bisect import bisect_right
from collections.abc import Hashable, Iterator

from ascend_sim.sanitizer.global_memory import GlobalShadow
from ascend_sim.sanitizer.happens_before import PipeClocks
from ascend_sim.sanitizer.races import Hazard, mode_of, modes_clash
from ascend_sim.sanitizer.shadow import Shadow, ShadowCell
from ascend_sim.sanitizer.simt.happens_before import hazards_with_threads
from ascend_sim.trace.accesses import WRITES
from ascend_sim.trace.pipes import PIPES, S, V
from ascend_sim.trace.records import Instruction
from ascend_sim.trace.regions import UB, Span, Spans

_FEW_CELLS = 16


class RaceDetector:
    """It serves one block. Without `gm` it watches UB alone, to find the compiler's waits."""

    def __init__(self, clocks: PipeClocks, gm: GlobalShadow | None) -> None:
        self.cells_visited = 0  # where memory is in many pieces, this work outweighs the rest
        self._clocks, self._gm = clocks, gm
        self._ub: Shadow[Instruction] = Shadow()
        self._shadows = {UB: self._ub} | (dict(enumerate(gm.by_range)) if gm else {})
        # The agents under which each pipe's reads, and its atomic updates, go into a cell.
        self._readers = [object() for _ in PIPES]
        self._updaters = [object() for _ in PIPES]
        self._bookmarks: dict[Span, ShadowCell[Instruction]] = {}  # for spans of one cell of UB

    def _share(self, later: Instruction, span: Span, updates: bool, found: list[Hazard]) -> None:
        """A read or an atomic update: each clashes with the other, but not with its own kind.

        Updates in different modes are of different kinds.
        """
        if (shadow := self._shadows.get(span.region.memory)) is None:
            return
        pipe, ordered = later.pipe, self._clocks.happens_before
        agent: Hashable = self._readers[pipe]
        if updates:
            mode = mode_of(later)
            agent, shadow.has_atomics = (self._updaters[pipe], mode), True
            shadow.modes.add(mode)
        mixed = updates and len(shadow.modes) > 1
        first, last = self._cover(shadow, span)
        for index in range(first, last):
            cell = shadow.cells[index]
            if cell.writer and not ordered(cell.writer, pipe):
                found.append(Hazard(cell.writer, later, True, updates, shadow.span_of(index, span)))
            if shadow.has_atomics:
                self.cells_visited += len(cell.users) >> 4
                for user in cell.users.values():
                    clash = user.atomic != updates or (mixed and modes_clash(user, later))
                    if clash and not ordered(user, pipe):
                        found.append(
                            Hazard(user, later, user.atomic, updates, shadow.span_of(index, span))
                        )
            cell.users[agent] = later
        if pipe == S:
            shadow.join_if_alike(first)
        elif shadow is self._ub and last - first == 1:
            self._bookmarks[span] = shadow.cells[first]

    def _overwrite(self, later: Instruction, span: Span, found: list[Hazard]) -> None:
        """A plain write clashes with everything, and then stands for the range's whole past."""
        if (shadow := self._shadows.get(span.region.memory)) is None:
            return
        pipe, ordered = later.pipe, self._clocks.happens_before
        first, last = self._cover(shadow, span)
        for index in range(first, last):
            cell, so_far = shadow.cells[index], len(found)
            for user in cell.users.values():
                if user is not later and not ordered(user, pipe):
                    updated = user.atomic and shadow.has_atomics
                    found.append(Hazard(user, later, updated, True, shadow.span_of(index, span)))
            # Whoever used these bytes came after the writer, and is the better clue.
            writer = cell.writer if len(found) == so_far else None
            if writer and writer is not later and not ordered(writer, pipe):
                found.append(Hazard(writer, later, True, True, shadow.span_of(index, span)))
        if last - first > 1:
            shadow.join(first, last)
        cell = shadow.cells[first]
        cell.writer = later
        cell.users.clear()
        if pipe == S:
            shadow.join_if_alike(first)
        elif shadow is self._ub:
            self._bookmarks[span] = cell

    def access(self, later: Instruction, reads: Spans, writes: Spans) -> list[Hazard]:
        """Enter an instruction in the shadows, and return what it is not ordered after."""
        hazards: list[Hazard] = []
        pipe, bookmarks = later.pipe, self._bookmarks
        clock, in_place = self._clocks.by_pipe[pipe], writes and writes[0]
        if not self._clocks.vector_in_order and pipe == V:
            hazards += self._displaced_vector_readers(later, writes)
        for span in reads:
            cell = bookmarks.get(span)
            if cell and (writer := cell.writer) and writer.serial <= clock[writer.pipe]:
                if span is not in_place:
                    cell.users[self._readers[pipe]] = later
            else:
                self._share(later, span, False, hazards)
        for span in writes:
            cell = bookmarks.get(span)
            if cell and (writer := cell.writer) and writer.serial <= clock[writer.pipe]:
                if not cell.users:
                    cell.writer = later
                    continue
                for user in cell.users.values():
                    if user.serial > clock[user.pipe]:
                        break
                else:
                    cell.writer, cell.users = later, {}
                    continue
            if later.atomic:
                self._share(later, span, True, hazards)
            else:
                self._overwrite(later, span, hazards)
        return hazards

    def with_threads(self, later: Instruction, reads: Spans, writes: Spans) -> list[Hazard]:
        """The same against what threads have done in GM, which has a shadow of its own."""
        hazards = []
        for spans, writing in ((reads, False), (writes, True)):
            for span in spans:
                shadow = self._gm and self._gm.by_element.get(span.region.memory)
                if shadow and (writing or shadow.modes & WRITES):
                    self.cells_visited += shadow.elements_in(span.start, span.stop) // 2
                    hazards += hazards_with_threads(shadow, later, span, writing, self._clocks)
        return hazards

    def continues(self, later: Instruction, span: Span, writes: bool) -> bool:
        """Enter the usual scalar access the quick way: in order, and next to the loop's last."""
        if (shadow := self._shadows.get(span.region.memory)) is None:
            return True
        edges, reader = shadow.edges, self._readers[S]
        index = bisect_right(edges, span.start) - 1
        cell = shadow.cells[index]
        if edges[index + 1] < span.stop or shadow.has_atomics:
            return False
        if (cell.writer is later and not cell.users) if writes else cell.users.get(reader) is later:
            return True  # this loop has been here already
        if edges[index] != span.start or edges[index + 1] == span.stop or not index:
            return False
        before, writer = shadow.cells[index - 1], cell.writer
        if cell.users or (writer and not self._clocks.happens_before(writer, S)):
            return False
        if writes:
            alike = before.writer is later and not before.users
        else:
            alike = before.writer is writer and before.users == {reader: later}
        if alike:
            shadow.move_edge(index, span.stop)
        return alike

    def _displaced_vector_readers(self, later: Instruction, writes: Spans) -> Iterator[Hazard]:
        """Working in place, an instruction is about to displace V's last reader of its bytes."""
        for span in writes:
            for index in range(*self._ub.cover(span.start, span.stop)):
                reader = self._ub.cells[index].users.get(self._readers[V])
                if reader and not self._clocks.happens_before(reader, V):
                    yield Hazard(reader, later, False, True, self._ub.span_of(index, span))

    def _cover(self, shadow: Shadow[Instruction], span: Span) -> tuple[int, int]:
        first, last = shadow.cover(span.start, span.stop)
        if len(shadow.cells) > _FEW_CELLS:  # a split also shifts the later cells, but quickly
            self.cells_visited += last - first + ((len(shadow.cells) - last) >> 12)
        return first, last
