"""What stands in a kernel's place after its cell has failed."""

from typing import Any, NoReturn

from ascend_sim.cpp.compile_errors import CompileError
from ascend_sim.cpp.setup_errors import SetupError
from ascend_sim.i18n import N_, fold
from ascend_sim.runtime.launch import Kernel


class UnbuiltKernel(Kernel):
    """Any use of it raises. `error` is the cell's own, or None if the cell held no kernel."""

    cell = ""  # as for `CppKernel`

    def __init__(self, name: str, place: str, error: BaseException | None) -> None:
        self.__name__, self._place, self.error = name, place, error

    def refuse(self, *_: object, **__: object) -> NoReturn:
        if isinstance(self.error, SetupError):  # the code may well be right
            raise self.error.with_traceback(None)
        problem = N_("{kernel} cannot be launched, because {place} did not compile.")
        if self.error is None:
            problem = N_("{kernel} cannot be launched, because {place} defines no kernel.")
        elif isinstance(self.error, KeyboardInterrupt):
            problem = N_("{kernel} cannot be launched, because {place} was interrupted.")
        message = fold(str(problem.given(kernel=self.__name__, place=self._place)))
        output = getattr(self.error, "output", "")
        raise CompileError(f"{message}\n{self.error or ''}".rstrip(), output) from None

    __call__ = __getitem__ = of = refuse

    def __get__(self, instance: object, owner: type | None = None) -> Any:
        return self

    def __repr__(self) -> str:
        text = N_("Ascend C kernel {kernel}, not compiled: see {place}", place=self._place)
        return f"<{text.given(kernel=self.__name__)}>"
