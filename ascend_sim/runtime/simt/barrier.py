"""`syncthreads`: the barrier between the threads of one call."""

from collections.abc import Mapping
from typing import NoReturn

from ascend_sim.diagnostics.findings import Finding, Kind
from ascend_sim.diagnostics.phrases import CALLED_FROM, HANGS, WAITS_HERE, thread_list
from ascend_sim.i18n import N_
from ascend_sim.machine.chips import WARP_THREADS
from ascend_sim.runtime.device import Device
from ascend_sim.runtime.scheduler import Task
from ascend_sim.sanitizer.simt.happens_before import CallClock, ThreadClock
from ascend_sim.trace.sites import Site
from ascend_sim.trace.threads import Access


class ThreadBarrier:
    def __init__(self, device: Device, clock: CallClock) -> None:
        self.finished: list[int] = []
        self._device, self._clock, self._call = device, clock, clock.call
        self._waiting: dict[ThreadClock, tuple[Task, Site]] = {}
        self._first_of_warp: dict[int, Access] = {}

    def wait(self, arrival: Access, clock: ThreadClock) -> None:
        """Hold a thread until all have come."""
        scheduler = self._device.scheduler
        first = self._first_of_warp.setdefault(arrival.thread.index // WARP_THREADS, arrival)
        if first.site is not arrival.site:
            self._split({a.thread.index: a.site for a in (first, arrival)})
        self._waiting[clock] = (scheduler.current, arrival.site)
        if len(self._waiting) < self._call.work.size:
            self._require_others_to_come()
            scheduler.park()
            return
        self._clock.pass_barrier(arrival.time, self._waiting)
        others = [task for task, _ in self._waiting.values()][:-1]
        self._waiting, self._first_of_warp = {}, {}
        scheduler.release(others)

    def leave(self, thread: int) -> None:
        """A thread has ended, and will come to no more barriers."""
        self.finished.append(thread)
        if self._waiting:
            self._require_others_to_come()

    def _require_others_to_come(self) -> None:
        if len(self._waiting) + len(self.finished) < self._call.work.size:
            return
        problem = N_(
            "syncthreads can never end. Waiting: {waiting}. Finished without reaching it: {gone}.",
            waiting=thread_list([clock.log.index for clock in self._waiting]),
            gone=thread_list(self.finished),
        )
        cure = N_(
            "have every thread reach every syncthreads: keep it out of any `if`, or loop, that "
            "some threads skip, and let none return early."
        )
        sites = dict.fromkeys(site for _, site in self._waiting.values())
        lines = [*((WAITS_HERE, site) for site in sites), (CALLED_FROM, self._call.site)]
        finding = Finding(Kind.DEADLOCK, self._call.block, problem, HANGS, cure, lines)
        self._device.findings.end_launch(finding)

    def _split(self, waiting: Mapping[int, Site]) -> NoReturn:
        finding = Finding(
            Kind.DEADLOCK,
            self._call.block,
            N_("{threads} are in one warp, but wait at different syncthreads."),
            N_(
                "a warp runs its branches in turn, so the first waits for the second, and the "
                "kernel hangs until it times out."
            ),
            N_("move the syncthreads out of the branches, so that all threads reach the same one."),
            [(N_("thread {index} waits here", index=i), site) for i, site in waiting.items()],
            threads=thread_list(waiting),
        )
        self._device.findings.end_launch(finding)
