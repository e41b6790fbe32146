"""`cpp.Operator`, on the projects in operator_projects/."""

import shutil
from functools import cache
from pathlib import Path

import numpy as np
import pytest

import ascend_sim as asc
from ascend_sim import cpp, viz
from tests.support.pictures import assert_nothing_is_clipped, failure

PROJECTS = Path(__file__).with_name("operator_projects")
BYTES = np.array([5, 6], np.int8)


@cache
def operator(name):
    return cpp.Operator(PROJECTS / name)


def values(shape, dtype=np.float32):
    return np.random.default_rng(0).integers(-99, 99, shape).astype(dtype)


def warning_of(op):
    (warning,) = op.last_run.warnings
    return warning


@pytest.fixture
def project(tmp_path):
    """A copy of ScaleAdd, in a folder as a learner might name it."""
    return shutil.copytree(PROJECTS / "ScaleAdd", tmp_path / "我的 算子")


def edit(path, old, new):
    text = path.read_text()
    assert old in text
    path.write_text(text.replace(old, new))


@pytest.mark.parametrize("chip", ["950", "910B", "310B"])
@pytest.mark.parametrize("shape", [(), (7,), (8, 64), (17, 59)])
@pytest.mark.parametrize("dtype", [np.float16, np.float32])
def test_rounded_up_tiling_is_right_for_any_length(chip, shape, dtype):
    op, x = operator("ScaleAdd"), values(shape, dtype)
    with asc.simulate(chip=chip) as simulation:
        y = op(x, scale=-3)
    np.testing.assert_array_equal(y, x * dtype(-3), strict=True)
    assert simulation.runs == [op.last_run]
    assert not op.last_run.warnings
    assert op.last_run.duration_us > 0


def test_an_optional_input_chooses_the_tiling_key():
    op, x = operator("ScaleAdd"), values((30, 6)).T
    np.testing.assert_array_equal(op(x, x), 3 * x)
    np.testing.assert_array_equal(op(x, bias=-x), x)
    np.testing.assert_array_equal(op(x, None), 2 * x)


def test_last_tiling_has_arrays_and_nested_structs():
    op = operator("ScaleAdd")
    op(values((3, 5)), scale=np.float32(0.5))
    share = {"isLast": 0, "length": 8}
    assert op.last_tiling == {"scale": 0.5, "dims": [3, 5, 0, 0], "share": share, "rounded": 16}
    assert op.last_run.blocks == 2


def test_going_past_the_padding_is_out_of_bounds():
    op = operator("ScaleAdd")
    error = failure(op, values(13), extra_units=1)
    assert error.kind == "bounds"
    assert "scale_add.cpp, line 23" in str(error)
    assert "13 float" in str(error)
    assert op.last_run is error.run
    assert op.last_tiling["rounded"] == 24
    assert 'chip="A2"' in warning_of(op).cure


def test_unwritten_elements_get_a_warning_and_stay_junk():
    op = operator("ScaleAdd")
    y = op(values(21), extra_units=-1)
    assert warning_of(op).kind == "unwritten"
    assert "5 of the 21 elements of y, from element 16" in warning_of(op).problem
    assert failure(op, y).kind == "uninitialised"


def test_a_call_prints_its_warnings(capsys):
    op = operator("ScaleAdd")
    op(values(21))
    assert capsys.readouterr().err == ""
    op(values(21), extra_units=-1)
    assert capsys.readouterr().err == f"Warning {warning_of(op).message}\n"


def test_out_supplies_the_outputs():
    op, x, out = operator("ScaleAdd"), values(21), np.ones((3, 7), np.float32)
    assert op(x, extra_units=-1, out=out) is out
    assert out.ravel().tolist() == [*(2 * x[:16]), *[1] * 5]
    assert not op.last_run.warnings


def test_an_empty_output_needs_no_launch():
    op = operator("ScaleAdd")
    assert op(values((0, 3))).shape == (0, 3)
    assert op.last_run is None


@pytest.mark.parametrize(("dtype", "wider"), [(np.int32, np.int64), (np.int16, np.int32)])
def test_two_outputs_a_plain_struct_and_a_workspace(dtype, wider):
    op, x = operator("SumParts"), values(50, dtype)
    sums, total = op(x, [0, 7, 30])
    np.testing.assert_array_equal(sums, np.add.reduceat(x, [0, 7, 30], dtype=wider), strict=True)
    assert total.shape == ()
    assert total == 100 + x.sum()
    assert op.last_tiling == {"parts": 3, "starts": [0, 7, 30, 50, 0]}
    assert not op.last_run.warnings


def test_an_init_value_must_be_switched_on():
    op = operator("SumParts")
    op(values(9, np.int32), [0])
    assert "SetNeedAtomic(true)" in warning_of(op).cure


def test_memcpy_s_refuses_too_many_bytes():
    assert "GRAPH_SUCCESS" in str(failure(operator("SumParts"), values(9, np.int32), range(6)))


def test_the_workspace_has_the_size_asked_for():
    error = failure(operator("SumParts"), values(50, np.int32), [0, 1, 2, 3])
    assert error.kind == "bounds"
    assert "`workspace`" in str(error)


@pytest.mark.parametrize(("dtype", "limit"), [(np.float32, 2), (np.int32, 50)])
def test_template_keys_and_a_shape_that_the_kernel_gives(dtype, limit):
    op, x = operator("KeepAbove"), values((4, 9), dtype)
    np.testing.assert_array_equal(op(x, limit=limit), x[x > limit], strict=True)
    assert not op.last_run.warnings


def test_template_arguments_must_be_listed():
    error = failure(operator("KeepAbove"), values(4), limit=50)
    assert "(0, 50, 1)" in str(error)
    assert "ASCENDC_TPL_SEL_PARAM" in str(error)


def test_a_kernel_must_give_the_shape_that_it_owes():
    error = failure(operator("KeepAbove"), values(4), limit=2, tells_shape=False)
    assert "writes no shape for y" in str(error)


def test_an_operator_that_works_in_place_leaves_its_input():
    x = BYTES.copy()
    assert operator("Echo")(x).tolist() == [7, 6]
    assert x.tolist() == [5, 6]


def test_a_kernel_that_writes_an_input(tmp_path):
    project = shutil.copytree(PROJECTS / "Echo", tmp_path / "Echo")
    edit(project / "op_host/echo.cpp", 'Output("x")', 'Output("y")')
    op, x = cpp.Operator(project), BYTES.copy()
    op(x, out=BYTES.copy())
    assert "changes its input x" in warning_of(op).problem
    assert x.tolist() == [5, 6]

    edit(project / "op_host/echo.cpp", 'Output("y")', "// ")
    edit(project / "op_kernel/echo.cpp", "GM_ADDR x_ref, ", "")
    assert op(x) is None
    assert x.tolist() == [7, 6] and not op.last_run.warnings
    with pytest.raises(TypeError, match="changes x in place"):
        op([5, 6])


def test_attributes_of_every_kind_reach_the_host():
    op = operator("Echo")
    op(BYTES)
    assert list(op.last_tiling.values())[:5] == [0, 2, 3, 0.5, True]
    op(BYTES, whole=-(2**40), list=np.arange(4), rows=[[], [9]], floats=(1, 2.5), flags=[False])
    assert list(op.last_tiling.values())[:5] == [-(2**40), 3, 9, 2.5, False]


@pytest.mark.parametrize("chip", ["950", "910B3", "A3", "310B"])
def test_the_platform_is_the_simulated_chip(chip):
    op, table = operator("Echo"), asc.CHIPS[chip]
    with asc.simulate(chip=chip):
        op(BYTES)
    assert list(op.last_tiling.values())[5:] == [table.cores, table.ub_bytes, chip == "910B3"]


@pytest.mark.parametrize(
    ("fault", "kind", "words"),
    [
        ("refuses", "operand", "GRAPH_SUCCESS"),
        ("null", "crash", "GetInputShape(5)"),
        ("null", "crash", "each counts from 0"),
        ("divides", "crash", "7 / *attrs"),
        ("loops", "step-limit", "echo.cpp"),
        ("no blocks", "operand", "SetBlockDim"),
        ("negative workspace", "operand", "B of workspace"),
        ("unsaved", "uninitialised", "SaveToBuffer"),
        ("unsized", "uninitialised", "SetDataSize"),
    ],
)
def test_a_faulty_tiling_function(fault, kind, words):
    with asc.simulate(max_steps=100_000):
        error = failure(operator("Echo"), BYTES, fault=fault)
    assert error.kind == kind
    assert words in str(error)


@pytest.mark.parametrize(("fault", "words"), [("misreads", "whole"), ("peeks", "ValueDepend")])
def test_a_doubtful_tiling_function(fault, words, capsys):
    op = operator("Echo")
    op(BYTES, fault=fault)
    assert warning_of(op).kind == "prototype"
    assert words in warning_of(op).message
    assert ("x starts with 5" in capsys.readouterr().out) == (fault == "peeks")


@pytest.mark.parametrize(
    ("name", "inputs", "attributes", "words"),
    [
        ("ScaleAdd", [], {}, "needs an array for its input x"),
        ("ScaleAdd", [BYTES, None, 2.0], {}, "Attributes go by keyword"),
        ("ScaleAdd", [values(2, np.float64)], {}, r"(?s)x: float64.*x: float16.*x: float32"),
        ("ScaleAdd", [values(2), values(2, np.float16)], {}, "x: float32, bias: float32"),
        ("ScaleAdd", ["text"], {}, "x: str"),
        ("ScaleAdd", [values(2)], {"scael": 1}, "no attribute scael.*scale, extra_units"),
        ("ScaleAdd", [values(2)], {"extra_units": 0.5}, "extra_units is declared int64_t"),
        ("ScaleAdd", [values(2)], {"out": [1, 2]}, "out= takes"),
        ("ScaleAdd", [values(2)], {"out": BYTES}, "y: int8"),
        ("KeepAbove", [values(2)], {}, "needs a value for its attribute limit"),
        ("Echo", [BYTES], {"list": 3}, "list is a ListInt"),
        ("Echo", [BYTES], {"fault": 3}, "fault takes a str"),
        ("Echo", [[300]], {}, "x: list"),
    ],
)
def test_a_wrong_call(name, inputs, attributes, words):
    with pytest.raises(TypeError, match=words):
        operator(name)(*inputs, **attributes)


def test_each_call_uses_the_files_as_they_are(project):
    op, x = cpp.Operator(str(project)), values(9)
    np.testing.assert_array_equal(op(x), 2 * x)
    edit(project / "op_kernel/scale_add.cpp", "Muls(", "Adds(")
    np.testing.assert_array_equal(op(x), 2 + x)
    edit(project / "op_host/scale_add_tiling.h", "MOST_DIMS = 4", "MOST_DIMS = 2")
    np.testing.assert_array_equal(op(x), 2 + x)
    assert op.last_tiling["dims"] == [9, 0]


@pytest.mark.parametrize("encoding", ["gbk", "utf-8-sig", "utf-16"])
def test_files_as_windows_saves_them(project, encoding):
    for path in project.glob("*/*"):
        path.write_text("// 考生自行填充，要真誠\n" + path.read_text(), encoding, newline="\r\n")
    np.testing.assert_array_equal(cpp.Operator(project)(values(9)), 2 * values(9))


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("SetInferShape(ge::InferShape);", "", "no InferShape"),
        (".Format({ge::FORMAT_ND, ", ".Format({", "one ge::FORMAT_ND for each type"),
        (
            "SetInferShape(",
            "SetInferDataType([](auto *c) { return c->SetOutputDataType(0, ge::DT_BF16); })"
            ".SetInferShape(",
            "the type bfloat16, but the prototype has float32",
        ),
    ],
)
def test_a_doubtful_prototype_runs_with_a_warning(project, old, new, words):
    edit(project / "op_host/scale_add.cpp", old, new)
    op = cpp.Operator(project)
    np.testing.assert_array_equal(op(values(9)), 2 * values(9))
    assert words in warning_of(op).message


@pytest.mark.parametrize(
    ("file", "old", "new", "words"),
    [
        ("op_host", ".SetTiling(optiling::TilingFunc)", "", "no tiling function"),
        ("op_host", "ge::DT_FLOAT});", "});", "1 for y, 2 for x"),
        ("op_host", 'Follow("x")', 'Follow("z")', "follows z"),
        ("op_host", "ParamType(OPTIONAL)", "ParamType(DYNAMIC)", "not simulated"),
        ("op_host", "*context->GetInputShape(0);", "{-1};", r"the shape \[-1\]"),
        ("op_kernel", "GM_ADDR workspace, ", "", "x, bias, y, workspace, tiling"),
    ],
)
def test_a_faulty_project(project, file, old, new, words):
    edit(project / file / "scale_add.cpp", old, new)
    with pytest.raises(asc.KernelError, match=words):
        cpp.Operator(project)(values(9))


def test_parameters_in_another_order_get_a_warning(project):
    edit(project / "op_kernel/scale_add.cpp", "GM_ADDR x, GM_ADDR bias", "GM_ADDR bias, GM_ADDR x")
    op = cpp.Operator(project)
    op(values(9), values(9))
    assert "(bias, x, y, workspace, tiling)" in warning_of(op).problem


def test_the_tiling_class_must_be_registered_for_the_operator(project):
    edit(project / "op_host/scale_add_tiling.h", "CLASS(ScaleAdd,", "CLASS(Other,")
    assert "REGISTER_TILING_DATA_CLASS(ScaleAdd, " in str(failure(cpp.Operator(project), values(9)))


def test_a_kernel_may_have_the_name_of_a_c_function(project):
    for path in project.glob("*/*"):
        text = path.read_text().replace("ScaleAdd", "Div").replace("scale_add(", "div(")
        path.write_text(text)
    edit(
        project / "op_kernel/scale_add.cpp",
        "using namespace",
        "#include <stdlib.h>\nusing namespace",
    )
    np.testing.assert_array_equal(cpp.Operator(project)(values(9)), 2 * values(9))


def test_a_compile_error_names_the_host_file(project):
    edit(project / "op_host/scale_add.cpp", "set_rounded", "set_length")
    with pytest.raises(cpp.CompileError, match=r"scale_add\.cpp, line 23"):
        cpp.Operator(project)


def test_several_operators_need_a_name(project):
    shutil.copytree(PROJECTS / "SumParts", project, dirs_exist_ok=True)
    with pytest.raises(ValueError, match="several operators: ScaleAdd, SumParts"):
        cpp.Operator(project)
    with pytest.raises(ValueError, match="no operator called Sum"):
        cpp.Operator(project, "Sum")
    np.testing.assert_array_equal(cpp.Operator(project, "ScaleAdd")(values(9)), 2 * values(9))


def test_missing_parts_are_named(project):
    with pytest.raises(FileNotFoundError, match="is not a folder"):
        cpp.Operator(project / "nothing")
    for near in (project.parent, project / "op_host"):
        with pytest.raises(FileNotFoundError, match=r"no folder op_host.*Did you mean .*算子\?"):
            cpp.Operator(near)
    (project / "op_kernel/scale_add.cpp").unlink()
    with pytest.raises(FileNotFoundError, match=r"no file scale_add\.cpp"):
        cpp.Operator(project)
    edit(project / "op_host/scale_add.cpp", "OP_ADD", "// OP_ADD")
    with pytest.raises(ValueError, match="write OP_ADD"):
        cpp.Operator(project)


@pytest.mark.filterwarnings("error")
def test_the_pictures_take_a_run_that_reaches_the_padding():
    op = operator("ScaleAdd")
    op(values(1003))
    for picture in (viz.pipeline, viz.ub_layout, viz.roofline, viz.core_load, viz.line_costs):
        assert_nothing_is_clipped(picture(op.last_run))
