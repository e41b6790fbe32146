"""HTML that is safe by construction: a plain string is always escaped."""

from __future__ import annotations

from collections.abc import Iterable
from html import escape
from itertools import compress

from ascend_sim.course.grading.outcomes import Marked, Outcome
from ascend_sim.course.grading.syllabus import Lesson, Task
from ascend_sim.course.grading.tables import without_controls

# Every rule is under .ascend, as a notebook shows these too. Each colour has a sign as well.
STYLE = """
.ascend{font:15px/1.5 system-ui,"PingFang SC","Microsoft YaHei",sans-serif}
.ascend table{border-collapse:collapse;margin:0;font-size:14px;table-layout:auto}
.ascend table.list :is(th,td){text-align:left;padding:5px 16px 5px 0;vertical-align:top;
 border-bottom:1px solid #8884;background:none;max-width:none}
.ascend table.list tr{background:none}
.ascend table.list .number{text-align:right;white-space:nowrap}
.ascend .muted{color:#707070}
.ascend .chip{display:inline-block;width:20px;height:20px;margin:1px;border-radius:3px;
 font:600 12px/20px system-ui,sans-serif;text-align:center;text-decoration:none;color:#222;
 vertical-align:middle;print-color-adjust:exact}
.ascend .chip.extra{border-radius:10px}
.ascend .passed{background:#9fdcc8}.ascend .gold{background:#f3cf45}
.ascend .silver{background:#bfd0de}.ascend .bronze{background:#dfb48c}
.ascend .chip.failed{background:#c44f00;color:#fff}
.ascend .chip.stopped{background:#7b3f8c;color:#fff}
.ascend .not-started{background:#e8e8e8}
.ascend .missing{box-shadow:inset 0 0 0 1px #ccc}
.ascend .legend{font-size:13px}.ascend .legend>span{margin-right:14px;display:inline-block}
"""
_PAGE_STYLE = """
body{color:#222;background:#fff;margin:32px auto;padding:0 24px;max-width:900px}
body.wide{max-width:1560px}
h1{font-size:26px;margin:0;overflow-wrap:anywhere}h2{font-size:19px;margin:36px 0 8px}
h3{font-size:15px;margin:0}p{margin:8px 0;max-width:860px}a{color:#0072b2}
pre{white-space:pre-wrap;overflow-wrap:anywhere;font-size:13px;margin:6px 0}
pre.call{background:#f3f3f3;padding:6px 10px;user-select:all;width:fit-content}
section{border-left:3px solid #c44f00;padding:2px 14px;margin:18px 0;break-inside:avoid}
.figures{display:flex;flex-wrap:wrap;gap:8px 44px;margin:20px 0}
.figures b{display:block;font-size:26px;line-height:1.2}
.scroll{overflow-x:auto}
.map :is(th,td){padding:0;white-space:nowrap;text-align:center;font-weight:400}
.map .first{padding-left:7px}.map thead{font-size:11px}.map tfoot td{font-size:9.5px}
.map .lesson{font-size:13px;font-weight:600;padding-left:7px}
.map .who{position:sticky;left:0;background:#fff;text-align:left;padding-right:10px;
 max-width:200px;overflow:hidden;text-overflow:ellipsis}
.map .mark{text-align:right;padding-right:6px;font-weight:600}
@media (max-width:1500px){.ascend .map .chip{width:17px}.map tfoot td{font-size:8px}}
.map tbody tr:hover>*{background:#eef5fa}
table.failures td:not(:last-child){white-space:nowrap}table.failures td:last-child{width:100%}
.bar{display:inline-block;height:10px;background:#c44f00;margin-left:8px}
"""
_SIGNS = {
    "passed": "✓", "gold": "G", "silver": "S", "bronze": "B",
    "failed": "✕", "stopped": "!", "not started": "·", "missing": "\u00a0",
}  # fmt: skip


class Html(str):
    """Markup that this module made."""


def tag(name: str, *children: object, **attributes: object) -> Html:
    """`tag("p", text, class_="muted")`. A child may also be a list or a generator of children."""
    given = {key.rstrip("_").replace("_", "-"): value for key, value in attributes.items() if value}
    spelt = "".join(f' {key}="{escape(without_controls(str(v)))}"' for key, v in given.items())
    return Html(f"<{name}{spelt}>{_joined(children)}</{name}>")


def _joined(child: object) -> str:
    if isinstance(child, Html):
        return child
    if isinstance(child, Iterable) and not isinstance(child, str):
        return "".join(map(_joined, child))
    return escape(without_controls(str(child)))


def page(title: str, *body: object, wide: bool = False) -> str:
    shown = tag("body", tag("h1", title), body, class_="ascend wide" if wide else "ascend")
    return (
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width,initial-scale=1">'
        '<meta http-equiv="Content-Security-Policy" '
        "content=\"default-src 'none'; style-src 'unsafe-inline'\">"
        f"{tag('title', title)}<style>{STYLE}{_PAGE_STYLE}</style></head>\n"
        f"{shown}</html>\n"
    )


def listing(headings: Iterable[str], rows: Iterable[Iterable[object]], kind: str = "") -> Html:
    """A plain table. A heading that starts with # stands over numbers."""
    looks = {heading.lstrip("#"): "number" * heading.startswith("#") for heading in headings}
    head = tag("tr", (tag("th", heading, class_=look) for heading, look in looks.items()))
    body = (
        tag("tr", (tag("td", c, class_=look) for c, look in zip(row, looks.values(), strict=True)))
        for row in rows
    )
    return tag("table", tag("thead", head), tag("tbody", body), class_=f"list {kind}".strip())


def figures(named: dict[str, object]) -> Html:
    shown = (tag("div", tag("b", value), name) for name, value in named.items())
    return tag("div", shown, class_="figures")


def chip(task: Task, outcome: Outcome, href: str = "") -> Html:
    kind = outcome.medal or outcome.status
    return _chip(kind, task.core, title=f"{task.id} {task.title}: {kind}", href=href)


def legend(*marked: Marked) -> Html:
    """Of the signs that are in use."""
    used = {o.medal or o.status for each in marked for o in each.outcomes.values()}
    entries = [tag("span", _chip(kind), f" {kind}") for kind in _SIGNS if kind in used]
    if not all(task.core for task in marked[0].outcomes):
        entries.append(tag("span", _chip("missing", core=False), " round: extra"))
    return tag("p", entries, class_="legend")


def lesson_table(marked: Marked, lessons: Iterable[Lesson], linked: Iterable[Task] = ()) -> Html:
    """A row for each lesson. The chips of `linked` lead to their places on the page."""
    anchors = {task: f"#{task.id}" for task in linked}
    rows = [
        (
            f"{lesson.number} {lesson.title}",
            [chip(task, marked.outcomes[task], anchors.get(task, "")) for task in lesson.tasks],
            *marked.tally(lesson),
        )
        for lesson in lessons
    ]
    headings = ("Lesson", "Exercises", "#Core", "#Extra", "Medals")
    filled = [any(column) for column in zip(*rows, strict=True)]
    return listing(compress(headings, filled), (compress(row, filled) for row in rows))


def _chip(kind: str, core: bool = True, title: str = "", href: str = "") -> Html:
    classes = f"chip {kind.replace(' ', '-')}{'' if core else ' extra'}"
    return tag("a" if href else "span", _SIGNS[kind], class_=classes, title=title, href=href)
