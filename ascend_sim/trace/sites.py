"""Places in a kernel's source. A launch makes one object for each, so `is` compares them."""

from dataclasses import dataclass, field

from ascend_sim.i18n import N_, tr
from ascend_sim.trace.names import made_up_name


@dataclass(frozen=True, eq=False)
class Site:
    """One line of a kernel."""

    place: str  # "cell 3" or a file's bare name, never a path. `str` words it
    line: int
    text: str = field(repr=False)

    def __str__(self) -> str:
        return tr("{place}, line {line}", place=self.place, line=self.line)


def cell_place(number: object) -> str:
    return made_up_name(N_("cell {number}", number=number))


@dataclass(frozen=True, eq=False)
class Expression:
    """One call or operator in a line, which a compiler would make one instruction of."""

    site: Site
    result_used: bool  # a compiler picks a cheaper atomic if it is not
