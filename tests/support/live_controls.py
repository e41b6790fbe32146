"""The controls of a notebook that is open in a browser."""

from functools import partial

from lab_browser import move

PATIENT = {"timeout": 60_000}
CONTROLS = ":is(.noUi-target:not([disabled]) .noUi-handle, select, input):visible"


def live_panels(page, expect, count):
    panels = page.locator(".asc-live")
    expect(panels).to_have_count(count, **PATIENT)
    return panels.all()


def assert_each_control_redraws(panel, expect):
    """And that the reader sees one picture, in full colour."""
    panel.scroll_into_view_if_needed()
    picture = panel.locator("xpath=ancestor::*[contains(@class, 'jp-Cell-outputArea')]//img")
    picture, controls = picture.locator("visible=true"), panel.locator(CONTROLS)
    expect(controls.first).to_be_visible(**PATIENT)

    def assert_redraws(action):
        before = picture.get_attribute("src")
        action()
        expect(picture).not_to_have_attribute("src", before, **PATIENT)
        expect(picture).to_have_js_property("naturalWidth", 900, **PATIENT)

    moved = 0
    while moved < controls.count():  # zooming in enables one more
        control, moved = controls.nth(moved), moved + 1
        chosen = control.evaluate("control => control.selectedIndex")
        assert_redraws(partial(move, control))
        if chosen is not None:  # with another choice, the next control may make no difference
            assert_redraws(partial(control.select_option, index=chosen))
    expect(panel.locator(".asc-moved")).to_be_empty(**PATIENT)
    expect(picture).to_have_css("opacity", "1")
