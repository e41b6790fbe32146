"""What a launch does with a finding: keep it, raise it, or wait for a better one."""

from typing import NoReturn

from ascend_sim.diagnostics.findings import Finding, KernelError, Kind, WarningKind
from ascend_sim.runtime.run import Run
from ascend_sim.runtime.scheduler import Scheduler
from ascend_sim.runtime.wraps import WrapWatch
from ascend_sim.trace.sites import Site


class Findings:
    """It keeps one for each kind and set of lines, in `run.findings` or `run.warnings`."""

    def __init__(self, run: Run, strict: bool, scheduler: Scheduler) -> None:
        self.postponed: Finding | None = None
        self.warned: set[tuple[WarningKind, Site]] = set()
        self.wraps = WrapWatch(run)
        self._run, self._strict, self._scheduler = run, strict, scheduler
        self._seen: set[tuple[Kind | WarningKind, frozenset[Site]]] = set()

    def add(self, finding: Finding) -> None:
        """A warning, or a fault after which the chip would carry on. Only a strict launch stops."""
        if isinstance(finding.kind, WarningKind):
            self._keep(finding)
        elif not self._strict:
            self._keep(self.wraps.explained(finding))
        elif finding.tentative and (self._run.blocks > 1 or self._run.partition.first_simt_call):
            self._let_the_others_run(finding)
        else:
            self.end_launch(finding)

    def end_launch(self, finding: Finding) -> NoReturn:
        if self.postponed and finding.kind is not Kind.RACE:
            finding = self.postponed
        finding = self.wraps.explained(finding)
        self._keep(finding)
        raise KernelError(finding) from None

    def has(self, kind: Kind | WarningKind, *sites: Site) -> bool:
        return (kind, frozenset(sites)) in self._seen

    def _keep(self, finding: Finding) -> None:
        finding.spelling = self._run.spelling
        if not self.has(finding.kind, *finding.sites):
            self._seen.add((finding.kind, finding.sites))
            warns = isinstance(finding.kind, WarningKind)
            (self._run.warnings if warns else self._run.findings).append(finding)

    def _let_the_others_run(self, finding: Finding) -> NoReturn:
        """Junk was read. If another then writes those bytes, that race is the better diagnosis.

        The running task sleeps for good, so the launch ends with one finding or the other.
        """
        self.postponed = self.postponed or finding
        while True:
            self._scheduler.sleep()
