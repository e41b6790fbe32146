"""A lesson, its exercises and its solutions share a file name, but not a tab's title."""

from lab_browser import opened, running_lab

LABELS = """() => [...document.querySelectorAll('#jp-main-dock-panel .lm-TabBar-tabLabel')]
    .filter(label => label.textContent.endsWith('.ipynb'))
    .map(label => getComputedStyle(label, '::before').content)"""


def test_each_tab_says_which_part_of_the_course_it_shows(expect, tmp_path):
    with running_lab([str(tmp_path / "work")], tmp_path) as server, opened(server) as page:
        for part in ("exercises", "solutions"):
            page.evaluate(
                "async path => { await jupyterapp.commands.execute('docmanager:open', {path}) }",
                f"{part}/00_tour.ipynb",
            )
        page.wait_for_function(f"() => ({LABELS})().filter(label => label !== 'none').length === 3")
        assert sorted(page.evaluate(LABELS)) == ['"Exercises"', '"Lesson"', '"Solutions"']
