"""Messages are literals with named fields, so that they can be extracted and translated."""

import ast
from pathlib import Path
from string import Formatter

import ascend_sim
from ascend_sim.i18n import N_, Nn_, as_ranges


def templates():
    for path in Path(ascend_sim.__file__).parent.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Call) and getattr(node.func, "id", "") in ("N_", "Nn_"):
                for template in node.args[: 1 + (node.func.id == "Nn_")]:
                    yield f"{path.name}, line {node.lineno}", template


def test_every_template_is_a_literal_whose_fields_have_names():
    found = dict(templates())
    assert len(found) > 500
    for place, template in found.items():
        assert isinstance(template, ast.Constant), place
        fields = [
            field for _, field, _, _ in Formatter().parse(template.value) if field is not None
        ]
        assert all(field[:1].isalpha() for field in fields), place


def test_a_message_is_worded_from_its_own_fields_and_then_from_the_facts():
    message = N_("{op} fails.", op="add") + Nn_(
        "{count} lane in {op}.", "{count} lanes in {op}.", 2
    )
    assert message.text({"op": "mul"}) == "add fails. 2 lanes in mul."
    assert str(message.given(op="sub", count=1)) == "sub fails. 1 lane in sub."


def test_braces_in_a_field_stay_text():
    assert str(N_("not {given}.", given="{op} {0}")) == "not {op} {0}."


def test_ranges():
    assert as_ranges([7, 0, 2, 1]) == "0-2, 7"
    assert as_ranges(range(0, 40, 2)) == "0, 2, 4, 6, 8, 10, 12, 14, ..."
