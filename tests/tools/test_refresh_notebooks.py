"""The tool that runs notebooks and cuts the answers out of solutions."""

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from notebook_files import BEGIN, END, STUB, exercise_from, read
from refresh_notebooks import main

SHOWY = """\
from IPython.display import display
from ipywidgets import IntSlider
print("一", flush=True)
display(IntSlider())
print("二")
display({"image/png": "AAAA", "text/plain": repr(object())}, raw=True)"""


def write(path, *sources):
    path.parent.mkdir(exist_ok=True)
    nbformat.write(new_notebook(cells=[new_code_cell(source) for source in sources]), path)
    return path


def test_a_second_refresh_gives_the_same_bytes_even_with_new_cell_ids(tmp_path):
    path = write(tmp_path / "solutions" / "01_x.ipynb", SHOWY, "1", "1")
    assert main([str(path)]) == 0
    first = path.read_bytes()
    text, picture = read(path).cells[0].outputs
    assert (text.text, picture.data["image/png"]) == ("一\n二\n", "AAAA")
    assert [cell.outputs for cell in read(tmp_path / "exercises" / path.name).cells] == [[]] * 3

    assert main([str(write(path, SHOWY, "1", "1"))]) == 0
    assert path.read_bytes() == first


def test_a_notebook_that_fails_is_left_as_it_was(tmp_path, capsys):
    path = write(tmp_path / "solutions" / "01_x.ipynb", "print(1)", "1 / 0")
    before = path.read_bytes()
    assert main([str(path)]) == 1
    assert "ZeroDivisionError" in capsys.readouterr().err
    assert path.read_bytes() == before
    assert not (tmp_path / "exercises").exists()


def test_answers_become_stubs_and_solution_cells_go():
    source = f"def f(x):\n    {BEGIN}\n    x += 1\n\n    {END}\n    return x"
    cells = [new_code_cell(source), new_markdown_cell("Add one.", metadata={"tags": ["solution"]})]
    (cell,) = exercise_from(new_notebook(cells=cells)).cells
    assert cell.source == f"def f(x):\n    {STUB}\n    return x"


@pytest.mark.parametrize(
    "markers", [[BEGIN], [END], [BEGIN, BEGIN, END], ["# begin solution", "# end solution"]]
)
def test_a_faulty_marker_is_refused(markers):
    with pytest.raises(ValueError, match="SOLUTION"):
        exercise_from(new_notebook(cells=[new_code_cell("\nanswer = 1\n".join(markers))]))
