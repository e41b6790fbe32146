"""Judging a drill: a few lines on tensors that the check provides, with a picture of each run."""

import inspect
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from ascend_sim.course.checks import judging
from ascend_sim.course.checks.drill_frame import Contents, Launch, Layout
from ascend_sim.course.checks.exercise import Answer, Cause, CheckFailed, Judge, Passed, Text
from ascend_sim.course.checks.forbidden import AnswerKind, refuse_forbidden
from ascend_sim.course.checks.kernels import Trial, Trials, summary_of
from ascend_sim.course.checks.launches import broken_rule
from ascend_sim.i18n import N_, Message
from ascend_sim.runtime.settings import Settings, using
from ascend_sim.trace.accesses import AccessKind
from ascend_sim.trace.regions import Region

RETURNED = "returned"  # among a trial's expected results, the number that the answer returns

_MAX_STEPS = 200_000

# Looks at a launch. It names what is missing from a right one, or the likely bug in a wrong one.
Remark = Callable[[Launch], Text | None]


class WrongWriter(NamedTuple):
    region: Region
    element: int
    thread: int
    owner: int


@dataclass(frozen=True)
class Drill:
    """A trial's `expected` array may be shorter than its tensor. The rest may then hold anything.

    calls      the answer must make one of these at least
    rule       what else a right answer must do
    explain    sees a launch with a wrong result or a fault
    settle     where several results are right: the nearest of them to what the launch gave
    writers    for a tensor, the thread that must write each element
    """

    layout: Layout
    calls: tuple[str, ...] = ()
    rule: Remark = lambda _: None
    explain: Remark = lambda _: None
    settle: Callable[[Launch], dict[str, list[Any]]] | None = None
    writers: Callable[[Launch], dict[str, dict[int, int]]] = lambda _: {}

    def __call__(self, make: Callable[[np.random.Generator], Trials]) -> Judge:
        """Make a judge of the function below, which gives the trials from the smallest up."""
        return lambda answer, seed: check_drill(
            answer, list(make(np.random.default_rng(seed))), seed, self
        )

    def mistakes(self, launch: Launch) -> dict[Region, dict[int, Any]]:
        """For each tensor, its wrong elements, with the value that each should have."""
        trial = launch.trial
        wanted = {name: array.tolist() for name, array in trial.expected.items()}
        wanted |= self.settle(launch) if self.settle else {}
        found = {}
        for tensor in launch.tensors:
            if tensor.name not in trial.workspaces:
                pairs = zip(wanted.get(tensor.name, tensor.before), tensor.after, strict=False)
                wrong = {i: v for i, (v, got) in enumerate(pairs) if v is not None and v != got}
                found[tensor.region] = {i: +value for i, value in wrong.items()}  # a bool is a bit
        return found

    def wrong_writers(self, launch: Launch) -> Iterator[WrongWriter]:
        owners = self.writers(launch)
        for touch in launch.touches:
            region, thread = touch.elements.region, touch.thread
            if touch.writes and thread is not None and region.name in owners:
                for index in touch.elements.indices(launch[region.name].bits):
                    if (owner := owners[region.name].get(index, thread)) != thread:
                        yield WrongWriter(region, index, thread, owner)


def check_drill(answer: Answer, trials: Sequence[Trial], seed: int, drill: Drill) -> Passed:
    """The picture shows the first trial that fails, or else the first of all."""
    refuse_forbidden(answer, AnswerKind.KERNEL)
    _require_signature(answer, trials[0])
    launches, schedules = [], 0
    for number, trial in enumerate(trials):
        launches.append(launch := Launch(answer, drill.layout, trial))
        # It continues after a fault where it can, so that the picture shows what follows from it.
        settings = Settings(seed=seed + number, strict=False, max_steps=_MAX_STEPS)
        with judging.trying(str(trial)), using(settings):
            _judge(launch, drill)
        judging.refuse_uncharged(launch.run)
    for launch in launches:
        _show(launch, drill)
        general = _missing_call(launch, drill) or _wrong_writer(launch, drill)
        if complaint := general or drill.rule(launch):
            raise broken_rule(complaint, launch.run)
    for trial in (trial for trial in trials if trial.explored):
        schedules += _explore(answer, drill, trial)
    _show(launches[0], drill)
    return Passed(summary_of(len(trials), schedules), launches[0].run)


def _require_signature(answer: Answer, trial: Trial) -> None:
    try:
        inspect.signature(answer).bind(*trial.arguments)
    except TypeError:
        problem = N_("Your function must take the arguments ({names}).")
        message = problem.text({"names": ", ".join(trial.arguments)})
        raise CheckFailed(message, cause=Cause.WRONG_SIGNATURE) from None


def _judge(launch: Launch, drill: Drill) -> None:
    _show(launch, drill)
    try:
        launch.start()
    except NotImplementedError:
        judging.latest.draw = None
        raise
    except Exception:
        if not launch.fault:  # an earlier fault may be its cause, and comes first
            raise
    if launch.fault:
        finding, cause = judging.for_a_check(launch.run.findings[0]), launch.fault
        if advice := _likely_cause(launch, drill):  # the general fix may lead away from the task
            finding = finding.with_cure(Message())
        lines = [finding.message, *advice]
    elif wrong := _first_mistake(launch, drill):
        lines, cause = [str(wrong[0]), *_likely_cause(launch, drill)], wrong[1]
    else:
        return
    raise CheckFailed("\n".join(lines), cause=cause, run=launch.run)


def _first_mistake(launch: Launch, drill: Drill) -> tuple[Message, Cause] | None:
    mistakes, expected = drill.mistakes(launch), launch.trial.expected
    for tensor in (tensor for tensor in launch.tensors if mistakes.get(tensor.region)):
        if tensor.name not in expected:
            problem = N_("Your function changed its input `{name}`.", name=tensor.name)
            return problem, Cause.CHANGED_INPUT
    for tensor in launch.tensors:
        if wrong := mistakes.get(tensor.region):
            return _describe(launch, tensor, wrong), Cause.WRONG_RESULT
    got = launch.returned
    if RETURNED in expected and not (isinstance(got, int) and got == expected[RETURNED]):
        problem = N_("Your function returns {got}; expected {wanted}.")
        return problem.given(got=repr(got), wanted=expected[RETURNED]), Cause.WRONG_RESULT
    return None


def _describe(launch: Launch, tensor: Contents, wrong: dict[int, Any]) -> Message:
    index = min(wrong)
    bit = N_("bit {index} of {name}", name=tensor.name, index=index)
    element = bit if tensor.bits == 1 else f"{tensor.name}[{index}]"
    problem = N_("The value of {element} is {got}; expected {wanted}.")
    if index not in launch.written(tensor.name):
        problem = N_("Your code never wrote {element}; expected {wanted}.")
    elif tensor.after[index] is None:
        problem = N_("There is junk in {element}; expected {wanted}.")
    problem = problem.given(element=element, got=tensor.after[index], wanted=wrong[index])
    return problem + N_("Wrong elements: {count}.", count=len(wrong))


def _likely_cause(launch: Launch, drill: Drill) -> list[str]:
    if launch.fault or any(touch.writes or touch.atomic for touch in launch.touches):
        advice = drill.explain(launch)
    else:
        advice = N_("it writes nothing. Store the result in the tensor that the statement names.")
    return [judging.likely_cause(advice)] if advice else []


def _missing_call(launch: Launch, drill: Drill) -> Message | None:
    if launch.called(AccessKind.GET_VALUE) or launch.called(AccessKind.SET_VALUE):
        return N_("It uses get_value or set_value. Handle all the elements with one call.")
    if drill.calls and not any(map(launch.called, drill.calls)):
        return N_("It never calls {call}, which this drill is about.", call=drill.calls[0])
    return None


def _wrong_writer(launch: Launch, drill: Drill) -> Message | None:
    if not (wrong := next(drill.wrong_writers(launch), None)):
        return None
    problem = N_("Thread {thread} writes {name}[{i}], which belongs to thread {owner}.")
    name, i = wrong.region.name, wrong.element
    return problem.given(thread=wrong.thread, name=name, i=i, owner=wrong.owner)


def _explore(answer: Answer, drill: Drill, trial: Trial) -> int:
    launches: list[Launch] = []

    def scenario() -> None:
        launches.append(launch := Launch(answer, drill.layout, trial))
        launch.start()
        if wrong := _first_mistake(launch, drill):
            raise CheckFailed("\n".join([str(wrong[0]), *_likely_cause(launch, drill)]))

    try:
        return judging.try_schedules(scenario, trial.in_full())
    except CheckFailed as failure:
        _show(next((each for each in launches if each.run is failure.run), launches[-1]), drill)
        raise


def _show(launch: Launch, drill: Drill) -> None:
    judging.latest.draw = partial(_draw, launch, drill)


def _draw(launch: Launch, drill: Drill) -> object:
    from ascend_sim.course.checks.drill_picture import picture_of  # it imports matplotlib

    owners: dict[Region, dict[int, int]] = {}
    for wrong in drill.wrong_writers(launch):
        owners.setdefault(wrong.region, {})[wrong.element] = wrong.owner
    return picture_of(launch, drill.mistakes(launch), owners)
