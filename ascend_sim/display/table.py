"""Rows that print as a table."""

from __future__ import annotations

from typing import Any

from ascend_sim.display.html import templates
from ascend_sim.display.labels import ShownLabel
from ascend_sim.i18n import columns, pad_left, tr, trn

_SHOWN_ROWS = 16


class Table(list[dict[str, Any]]):
    """A list of dicts with the same keys, which `csv.DictWriter` and pandas both take."""

    def __repr__(self) -> str:
        cells = self._cells()
        widths = [max(map(columns, column)) for column in zip(*cells, strict=True)]
        lines = ["  ".join(map(pad_left, row, widths)) for row in cells]
        return "\n".join([*lines, self._left_out()]).rstrip()

    def _repr_html_(self, headline: str = "") -> str:
        head, *body = self._cells()
        template = templates("ascend_sim.display").get_template("table.html")
        return template.render(headline=headline, head=head, body=body, left_out=self._left_out())

    def select(self, *columns: str) -> Table:
        """The same rows with only these columns."""
        if self and (unknown := [column for column in columns if column not in self[0]]):
            names = ", ".join(self[0])  # as code must spell them
            raise ValueError(
                tr("there is no column {name!r}; choose from {names}", name=unknown[0], names=names)
            )
        return Table({column: row[column] for column in columns} for row in self)

    def _cells(self) -> list[list[str]]:
        rows = [[_cell(value) for value in row.values()] for row in self[:_SHOWN_ROWS]]
        return [list(map(str, self[0])) if self else [tr("no rows")], *rows]

    def _left_out(self) -> str:
        count = len(self) - _SHOWN_ROWS
        return trn("and {count:,} more row", "and {count:,} more rows", count) if count > 0 else ""


def _cell(value: Any) -> str:
    if isinstance(value, ShownLabel):
        return value.shown
    if isinstance(value, float):
        return f"{value:,.2f}"
    return f"{value:,}" if type(value) is int else str(value)
