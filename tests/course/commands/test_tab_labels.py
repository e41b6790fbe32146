"""A lesson, its exercises and its solutions share a file name, but not a tab's title."""

import pytest
from lab_browser import opened, running_lab

from tests.support.thorough import quick_and_thorough

WORDS = {"en": ("File", "Lesson", "Exercises", "Solutions"), "zh": ("文件", "课文", "练习", "解答")}
LABELS = """() => [...document.querySelectorAll('#jp-main-dock-panel .lm-TabBar-tabLabel')]
    .filter(label => label.textContent.endsWith('.ipynb'))
    .map(label => getComputedStyle(label, '::before').content)"""


@pytest.mark.parametrize("language", quick_and_thorough(["zh"], ["en"]))
def test_the_menus_are_in_the_language_and_each_tab_says_its_part(language, expect, tmp_path):
    menu, *parts = WORDS[language]
    words = [str(tmp_path / "work"), "--lang", language]
    with running_lab(words, tmp_path) as server, opened(server) as page:
        expect(page.locator(".lm-MenuBar-itemLabel").first).to_have_text(menu)
        for part in ("exercises", "solutions"):
            page.evaluate(
                "async path => { await jupyterapp.commands.execute('docmanager:open', {path}) }",
                f"{part}/00_tour.ipynb",
            )
        page.wait_for_function(f"() => ({LABELS})().filter(label => label !== 'none').length === 3")
        assert sorted(page.evaluate(LABELS)) == sorted(f'"{part}"' for part in parts)
