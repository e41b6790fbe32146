"""An interleaving: who does what, in order, and what each memory and cache holds at one step."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Any

from ascend_sim.display.palette import (
    FAINT,
    FAULT,
    FILL_COLOURS,
    GREEN,
    GREY,
    INK,
    MUTED,
    PALE,
    YELLOW,
)
from ascend_sim.explorer.interleaving import HOST, Interleaving, Step
from ascend_sim.explorer.search import Exploration
from ascend_sim.i18n import N_, PYTHON, Np_, tr
from ascend_sim.trace.accesses import AccessKind
from ascend_sim.trace.names import made_up_name
from ascend_sim.viz.drawing import style
from ascend_sim.viz.drawing.arguments import up_to
from ascend_sim.viz.drawing.diagram import Diagram
from ascend_sim.viz.drawing.fallback import as_label, legible
from ascend_sim.viz.drawing.long_numbers import LongNumbers
from ascend_sim.viz.drawing.style import FONT_POINTS, LINE, MARGIN, SMALL_POINTS, Picture, tint
from ascend_sim.viz.drawing.text import MONO, cut, fit, wrap
from ascend_sim.viz.launches.line_chart import code_of

MOST_ROWS, MOST_COLUMNS, MOST_CELLS, MOST_ARRAYS = 18, 4, 16, 4
_ROW, _CELL_ROW, _LEFT, _CELLS_LEFT = 0.235, 0.3, 0.5, 2.35
_STALE, _DIRTY, _CHANGED = tint(FAULT, 0.55), tint(YELLOW, 0.8), tint(GREEN, 0.35)
_SCALAR_CACHE = made_up_name(N_("scalar cache"))
_CACHE_ON_THE_WAY: dict[str, str] = {
    AccessKind.LOAD: "Data Cache",
    AccessKind.STORE: "Data Cache",
    AccessKind.GET_VALUE: _SCALAR_CACHE,
    AccessKind.SET_VALUE: _SCALAR_CACHE,
}
_ACTORS = {"b": N_("block {block}"), "t": N_("thread {thread}"), "s": N_("shard {shard}")}


@legible
def interleaving(
    subject: Interleaving | Exploration,
    step: int | None = None,
    arrays: Sequence[str] | None = None,
    caches: bool = False,
) -> Picture:
    """Draw a replay, or an exploration's failure, as far as `step` (by default the last).

    Under the steps are the first 16 elements of `arrays`, by default those that several actors
    touch and one writes. With `caches`, each cached copy of them is drawn too.
    """
    shown = as_interleaving(subject)
    steps = numbered_steps(shown)
    at = up_to("step", step, len(steps) - 1)
    holders = _holders(steps, _choose_arrays(steps, arrays), caches)
    rows = min(len(steps) - 1, MOST_ROWS)
    outcome = wrap(_outcome(shown), 8.7, FONT_POINTS, 3)
    cells_top = 1.1 + _ROW * rows + 0.1
    cells = sum(_CELL_ROW * len(names) + 0.25 for names in holders.values())
    numbers = _long_numbers(steps, holders)
    diagram = Diagram(cells_top + cells + 0.25 + LINE * len(outcome) + 0.2 + numbers.height)
    picture, now = diagram.picture, steps[at]
    numbers.explain(picture)

    action = now.text if now.actor == HOST else repr(now)
    title = N_("Step {step} of {last}: {action}", step=at, last=len(steps) - 1, action=action)
    picture.headline(0.2, title if at else N_("Before the first step"), room=8.7)
    if now.site:
        source = cut(tr("{site}:  {code}", site=now.site, code=code_of(now.site, PYTHON)), 120)
        picture.write(MARGIN, 0.42, source, family=MONO, color=MUTED, fontsize=SMALL_POINTS)
    _draw_steps(diagram, steps, at, rows)
    down, before = cells_top, next((a for a, b in pairwise(shown.steps) if b is now), now)
    for array, names in holders.items():
        reached = _reached(now, before, names) if array == now.array else []
        down = _draw_array(diagram, down, array, names, now, steps[0], reached, numbers)
    entries = [("■", _CHANGED, Np_("an element", "changed")), ("□", INK, N_("this step"))]
    copies = [
        ("■", _STALE, Np_("an element", "stale")),
        ("■", _DIRTY, N_("dirty: not yet in GM")),
        ("·", MUTED, N_("not cached")),
    ]
    picture.key(_CELLS_LEFT, down + 0.1, entries + copies * caches)
    for number, line in enumerate(outcome if at == len(steps) - 1 else ()):
        colour = FAULT if shown.failed else INK
        picture.write(MARGIN, down + 0.42 + LINE * number, line, color=colour)
    return picture


def as_interleaving(subject: Any) -> Interleaving:
    if isinstance(subject, Exploration):
        if subject.failure is None:
            raise ValueError(tr("no schedule failed, so there is none to draw: use asc.replay"))
        return subject.failure
    if not isinstance(subject, Interleaving):
        raise TypeError(
            tr("pass what asc.explore or asc.replay gives, not {kind}", kind=type(subject).__name__)
        )
    return subject


def numbered_steps(shown: Interleaving) -> list[Step]:
    """The launch is step 0. Its end is a step only if a write-back changes memory then."""
    steps = [shown.steps[0]]
    for step in shown.steps[1:]:
        homes = [[next(iter(c.values())) for c in s.memory.values()] for s in (steps[-1], step)]
        if step.actor != HOST or any(a != b for a, b in zip(*homes, strict=False)):
            steps.append(step)
    return steps


def _outcome(shown: Interleaving) -> str:
    """It quotes the message of the scenario's assertion, which a lesson may give in Chinese."""
    quoted = str(shown.broken or "")
    return shown.outcome.replace(quoted, as_label(quoted))


def _choose_arrays(steps: list[Step], arrays: Sequence[str] | None) -> list[str]:
    known = list(dict.fromkeys(name for step in steps for name in step.memory))
    if arrays is not None:
        wanted = [arrays] if isinstance(arrays, str) else list(arrays)
        if not set(wanted) <= set(known) or len(wanted) > MOST_ARRAYS:
            raise ValueError(
                tr(
                    "arrays must name up to {most} of {known}, not {wanted}",
                    most=MOST_ARRAYS,
                    known=known,
                    wanted=wanted,
                )
            )
        return wanted
    written = [n for n in known if any(s.array == n and s.stored is not None for s in steps)]
    shared = [n for n in written if len({s.actor for s in steps if s.array == n}) > 1]
    return (shared or written or known)[:MOST_ARRAYS]


def _holders(steps: list[Step], arrays: list[str], caches: bool) -> dict[str, list[str]]:
    """Everyone who holds an array at any step, so that the picture keeps its shape."""
    holders = {}
    for array in arrays:
        home, *others = dict.fromkeys(name for step in steps for name in step.memory.get(array, ()))
        holders[array] = [home, *sorted(others)[: 6 * caches]]
    return holders


def _long_numbers(steps: list[Step], arrays: Iterable[str]) -> LongNumbers:
    copies = (copy for step in steps for a in arrays for copy in step.memory.get(a, {}).values())
    rows: set[tuple[Any, ...]] = {copy.values[:MOST_CELLS] for copy in copies}
    characters = int(_cell_width(max(map(len, rows), default=0)) / 0.075)
    return LongNumbers((v for row in rows for v in row if isinstance(v, int)), characters)


def _cell_width(cells: int) -> float:
    return min((style.WIDTH_INCHES - _CELLS_LEFT - MARGIN) / max(cells, 1), 0.8)


def _reached(now: Step, before: Step, holders: list[str]) -> list[str]:
    """The memory and the cache that a step went to. With no caches drawn, the memory."""
    home, block = holders[0], now.actor.split(".")[0] if now.actor[0] == "b" else "b0"
    cache = block + " " + _CACHE_ON_THE_WAY.get(now.op, "")  # a key: an f-string would translate it

    def is_cached(step: Step) -> bool:
        copy = step.memory.get(now.array or "", {}).get(cache)
        return copy is not None and dict(enumerate(copy.values)).get(now.index or 0) is not None

    if len(holders) == 1 or not is_cached(now):
        return [home]
    # A thread's store is written through to GM, and a read goes there only on a miss.
    stays = now.op == AccessKind.SET_VALUE or (now.op != AccessKind.STORE and is_cached(before))
    return [cache] if stays else [home, cache]


def _draw_steps(diagram: Diagram, steps: list[Step], at: int, rows: int) -> None:
    actors = sorted({step.actor for step in steps} - {HOST}, key=lambda a: (a[:2], len(a), a))
    columns = actors if len(actors) <= MOST_COLUMNS else []
    headings = [_full_name(actor) for actor in columns] or [tr("steps")]
    width = (style.WIDTH_INCHES - _LEFT - MARGIN) / len(headings)
    for column, heading in enumerate(headings):
        diagram.title(_LEFT + (column + 0.5) * width, 0.78, heading)
    first = min(max(at - rows + 3, 1), len(steps) - rows)
    corners, fills = [], []
    for number, step in enumerate(steps[first : first + rows], first):
        y, own = 1.05 + _ROW * (number - first), step.actor in columns
        left = _LEFT + width * columns.index(step.actor) if own else _LEFT
        room = width if own else width * len(headings)
        colour = FILL_COLOURS[actors.index(step.actor) % 4] if step.actor != HOST else GREY
        corners.append((left + 0.03, left + room - 0.03, y - 0.1, y + 0.1))
        fills.append(tint(colour, 0.8 if number == at else 0.3) if number <= at else PALE)
        ink = INK if number <= at else GREY
        diagram.text(_LEFT - 0.1, y, "▶" if number == at else str(number), ha="right", color=ink)
        text = step.text if own or step.actor == HOST else repr(step)
        diagram.text(left + 0.1, y, fit(text, room - 0.17, SMALL_POINTS), ha="left", color=ink)
    if corners:
        style.boxes(diagram.axes, *zip(*corners, strict=True), facecolor=fills, gid="steps")


def _full_name(actor: str) -> str:
    if actor == "main":
        return actor
    names = [
        _ACTORS[part[0]].text(dict.fromkeys(("block", "thread", "shard"), part[1:]))
        for part in actor.split(".")
    ]
    if actor[0] == "b" and "." not in actor:
        names.append("MainScalar")
    return str(Np_("between a block and its thread", ", ")).join(names)


def _row_name(array: str, holder: str, is_copy: bool) -> str:
    holder = holder.replace(_SCALAR_CACHE, str(_SCALAR_CACHE))
    if is_copy:
        return tr("{holder}'s copy", holder=holder)
    return tr("{array} in {memory}", array=cut(array, 18), memory=holder)


def _draw_array(
    diagram: Diagram,
    down: float,
    array: str,
    holders: list[str],
    now: Step,
    first: Step,
    reached: list[str],
    numbers: LongNumbers,
) -> float:
    copies = now.memory.get(array, {})
    home = copies[holders[0]].values[:MOST_CELLS] if copies else ()
    initial = first.memory[array][holders[0]].values if array in first.memory else ()
    initial += (None,) * len(home)  # a later launch may bring a new array, or a longer one
    width = _cell_width(len(home))
    for index in range(len(home)):
        diagram.text(_CELLS_LEFT + (index + 0.5) * width, down + 0.1, str(index), color=MUTED)
    cells: dict[str, list[tuple[float, ...]]] = {}
    for row, holder in enumerate(holders):
        y, copy = down + 0.34 + _CELL_ROW * row, copies.get(holder)
        name = _row_name(array, holder, is_copy=row > 0)
        diagram.text(_CELLS_LEFT - 0.12, y, name, ha="right", fontweight=None if row else "bold")
        for index, true in enumerate(home):
            value, left = copy.values[index] if copy else None, _CELLS_LEFT + index * width
            if copy is None or value is None:
                state = "absent"
            elif not row:
                state = "held" if repr(value) == repr(initial[index]) else "changed"
            elif index in copy.dirty:
                state = "dirty"
            else:
                state = "held" if repr(value) == repr(true) else "stale"
            corner = (left + 0.02, left + width - 0.02, y - 0.125, y + 0.125)
            cells.setdefault(state, []).append(corner)
            if index == now.index and holder in reached:
                cells.setdefault("touched", []).append(corner)
            diagram.text(left + width / 2, y, _cell(value, numbers) or "·?"[not row])
    looks: dict[str, dict[str, Any]] = {
        "absent": {"facecolor": PALE},
        "held": {"facecolor": FAINT},
        "changed": {"facecolor": _CHANGED},
        "stale": {"facecolor": _STALE},
        "dirty": {"facecolor": _DIRTY},
        "touched": {"facecolor": "none", "edgecolor": INK, "linewidth": 1.5, "zorder": 2},
    }
    for state, corners in cells.items():
        style.boxes(diagram.axes, *zip(*corners, strict=True), gid=state, **looks[state])
    return down + 0.25 + _CELL_ROW * len(holders)


def _cell(value: Any, numbers: LongNumbers) -> str:
    if value is None:
        return ""
    return f"{value:.3g}" if isinstance(value, float) else numbers.text(value)
