"""An operator project that a notebook's `%%writefile` cells fill."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from ascend_sim.course import cpp_cells
from ascend_sim.decoding import decode_text
from ascend_sim.i18n import tr

if TYPE_CHECKING:
    from ascend_sim.cpp import Operator
    from ascend_sim.runtime.run import Run

_PARTS = ("op_host", "op_kernel")


class OperatorProject:
    """Make the folders of the project `folder`. Call it like a `cpp.Operator`.

    Nothing is compiled before the first call, so the files may be missing or unfinished until then.
    """

    def __init__(self, folder: str) -> None:
        self._named, self._folder = folder, Path(folder).resolve()
        self._operator: Operator | None = None
        for part in _PARTS:
            (self._folder / part).mkdir(parents=True, exist_ok=True)

    def __repr__(self) -> str:
        return f"<{tr('operator project in {folder}', folder=self._named)}>"

    def __call__(self, /, *inputs: Any, **attributes: Any) -> Any:
        from ascend_sim.cpp import Operator

        self._operator = self._operator or Operator(self._folder)
        return self._operator(*inputs, **attributes)

    @property
    def last_run(self) -> "Run | None":
        return self._operator.last_run if self._operator else None

    @property
    def last_tiling(self) -> dict[str, Any] | None:
        return self._operator.last_tiling if self._operator else None

    def cells(self) -> list[str]:
        """Each of its sources, as the cell that would write it."""
        paths = (path for part in _PARTS for path in (self._folder / part).glob("[!.]*"))
        return [
            f"%%writefile {self._named}/{path.parent.name}/{path.name}\n"
            + decode_text(path.read_bytes())
            for path in paths
            if path.suffix in cpp_cells.SUFFIXES and path.is_file()
        ]
