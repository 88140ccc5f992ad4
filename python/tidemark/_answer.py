"""What the answers of all commands share."""

import html
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar

_MOST_ROWS_SHOWN = 200


@dataclass(frozen=True, kw_only=True)
class Result:
    """What every command gives. Printed, it is the program's own text."""

    exit_code: int
    document: dict[str, Any] = field(repr=False)
    """The whole JSON document, also the keys that have no attribute."""
    text: str = field(repr=False)
    notices: list[str] = field(default_factory=list)

    _columns: ClassVar[Sequence[str]] = ()

    def _rows(self) -> Sequence[object]:
        return [self]

    def _caption(self) -> str:
        return ""

    def __str__(self) -> str:
        return self.text

    def _repr_html_(self) -> str:
        """Notebooks show this."""
        rows = self._rows()
        notes = [self._caption(), *self.notices]
        if len(rows) > _MOST_ROWS_SHOWN:
            notes.append(f"the first {_MOST_ROWS_SHOWN} of {len(rows)} rows")
        lines = [_html_row("th", self._columns)]
        lines += [_html_row("td", [getattr(row, name) for name in self._columns]) for row in rows[:_MOST_ROWS_SHOWN]]
        below = "".join(f"<p>{html.escape(note)}</p>" for note in notes if note)
        # The classes keep a notebook from typesetting what lies between two dollar signs.
        return f'<div class="tex2jax_ignore mathjax_ignore"><table>{"".join(lines)}</table>{below}</div>'


def shown(value: object) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{key}={shown(item)}" for key, item in value.items())
    if isinstance(value, float):
        return f"{value:.10g}"
    return "" if value is None else str(value)


def _html_row(tag: str, cells: Sequence[object]) -> str:
    inner = "".join(f'<{tag} style="text-align: left">{html.escape(shown(cell))}</{tag}>' for cell in cells)
    return f"<tr>{inner}</tr>"
