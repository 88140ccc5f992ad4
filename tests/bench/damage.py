"""Ways in which a night's table goes wrong. Each gives a damaged copy, or None where the table offers it nothing."""

import hashlib
import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import Enum, auto
from random import Random

Column = list[str]


class Kind(Enum):
    NUMBER = auto()
    DATE = auto()
    TEXT = auto()
    SPARSE = auto()


def filled(column: Column) -> Column:
    return [cell for cell in column if cell]


def kind_of(column: Column) -> Kind:
    cells = filled(column)
    if len(cells) < 10 or 2 * len(cells) < len(column):
        return Kind.SPARSE
    if all(re.fullmatch(r"-?\d+(\.\d+)?([eE][-+]?\d+)?", cell) for cell in cells):
        return Kind.NUMBER
    return Kind.DATE if all(re.match(r"\d{4}-\d\d-\d\d|\d\d?/\d\d?/\d{4}", cell) for cell in cells) else Kind.TEXT


@dataclass(frozen=True)
class Table:
    columns: dict[str, Column]

    @property
    def rows(self) -> list[tuple[str, ...]]:
        return list(zip(*self.columns.values()))

    def with_rows(self, rows: list[tuple[str, ...]]) -> "Table":
        return Table({name: [row[place] for row in rows] for place, name in enumerate(self.columns)})


@dataclass(frozen=True)
class Night:
    table: Table
    before: Table
    random: Random

    def names(self, *kinds: Kind) -> list[str]:
        """The columns of those kinds, or all of them, shuffled."""
        found = [name for name, column in self.table.columns.items() if not kinds or kind_of(column) in kinds]
        self.random.shuffle(found)
        return found

    def replaced(self, columns: dict[str, Column]) -> Table:
        return Table(self.table.columns | columns)


Damage = Callable[[Night], Table | None]


def is_visible(changed: int, rows: int) -> bool:
    """A change of fewer cells is not counted as a bad delivery."""
    return changed >= 5 and 5 * changed >= rows


def in_column(kinds: list[Kind], rewrite: Callable[[Night, str], Column]) -> Damage:
    def damage(night: Night) -> Table | None:
        for name in night.names(*kinds):
            old, new = night.table.columns[name], rewrite(night, name)
            if is_visible(sum(a != b for a, b in zip(old, new)), len(old)):
                return night.replaced({name: new})
        return None

    return damage


def in_cells(kinds: list[Kind], share: float, change: Callable[[str], str]) -> Damage:
    def rewrite(night: Night, name: str) -> Column:
        return [change(cell) if cell and night.random.random() < share else cell for cell in night.table.columns[name]]

    return in_column(kinds, rewrite)


def in_numbers(share: float, change: Callable[[float], float]) -> Damage:
    def respell(cell: str) -> str:
        number = change(float(cell))
        return cell if number == float(cell) else f"{number:.12g}"

    return in_cells([Kind.NUMBER], share, respell)


def stuck(night: Night, name: str) -> Column:
    column = night.table.columns[name]
    first = filled(column)[0]
    return [cell and first for cell in column]


def capped(night: Night, name: str) -> Column:
    column = night.table.columns[name]
    ordered = sorted(filled(column), key=float)
    cap = ordered[len(ordered) // 2]
    return [cell and min(cell, cap, key=float) for cell in column]


def stale(night: Night, name: str) -> Column:
    column = night.table.columns[name]
    old = filled(night.before.columns[name]) or column
    return [old[row % len(old)] for row in range(len(column))]


def renamed_value(night: Night, name: str) -> Column:
    column = night.table.columns[name]
    counts = Counter(filled(column))
    favourite = counts.most_common(1)[0][0] if len(counts) <= 12 else None
    return [cell + "_v2" if cell == favourite else cell for cell in column]


def hours_later(cell: str) -> str:
    match = re.match(r"\d{4}-\d\d-\d\d([ T])\d\d", cell)
    if not match:
        return cell
    later = datetime.fromisoformat(match[0]) + timedelta(hours=9)
    return later.isoformat(match[1], "hours") + cell[match.end() :]


def lose_segment(night: Night) -> Table | None:
    def is_large(column: Column, value: str) -> bool:
        return max(32, len(column)) <= 4 * column.count(value) <= 2 * len(column)

    for name in night.names(Kind.TEXT):
        column = night.table.columns[name]
        for value, _ in Counter(filled(column)).most_common(3):
            if is_large(column, value) and is_large(night.before.columns[name], value):
                return night.table.with_rows([row for row, cell in zip(night.table.rows, column) if cell != value])
    return None


def swap_columns(night: Night) -> Table | None:
    columns = night.table.columns
    right_of = dict(zip(columns, list(columns)[1:]))
    for left in night.names(Kind.NUMBER, Kind.TEXT):
        right = right_of.get(left, left)
        ours, theirs = set(filled(columns[left])), set(filled(columns[right]))
        if kind_of(columns[left]) == kind_of(columns[right]) and 2 * len(ours & theirs) < min(len(ours), len(theirs)):
            return night.replaced({left: columns[right], right: columns[left]})
    return None


def drop_column(night: Night) -> Table:
    lost = night.names()[0]
    return Table({name: column for name, column in night.table.columns.items() if name != lost})


def rename_column(night: Night) -> Table:
    old = night.names()[0]
    return Table({name + "_new" if name == old else name: column for name, column in night.table.columns.items()})


def shift_cells(night: Night) -> Table:
    """Every fourth row has lost a delimiter."""
    lost = night.random.randrange(max(1, len(night.table.columns) - 1))
    rows = night.table.rows
    rows[::4] = [(*row[:lost], *row[lost + 1 :], "") for row in rows[::4]]
    return night.table.with_rows(rows)


def fan_out(night: Night) -> Table:
    """A join has found three partners for each row."""
    name = night.names()[0]
    column = night.table.columns[name]
    tripled = night.table.with_rows(night.table.rows * 3)
    return Table(tripled.columns | {name: column + night.random.choices(column, k=2 * len(column))})


def first_rows(night: Night, part: int) -> list[tuple[str, ...]]:
    rows = night.table.rows
    return rows[: max(3, len(rows) // part)]


DAMAGES: dict[str, Damage] = {
    "capped": in_column([Kind.NUMBER], capped),
    "category_renamed": in_column([Kind.TEXT], renamed_value),
    "column_dropped": drop_column,
    "column_renamed": rename_column,
    "columns_swapped": swap_columns,
    "cut_short": lambda night: night.table.with_rows(first_rows(night, 4)),
    "date_respelt": in_cells([Kind.DATE], 0.5, lambda cell: re.sub(r"^(\d+)\D(\d+)\D(\d+)", r"\3 \2 \1", cell)),
    "decimal_comma": in_cells([Kind.NUMBER], 1, lambda cell: cell.replace(".", ",")),
    "doubled": in_numbers(1, lambda number: 2 * number),
    "epoch_default": in_cells([Kind.DATE], 0.3, lambda cell: re.sub(r"^\d{4}-\d\d-\d\d", "1970-01-01", cell)),
    "garbled": in_cells([Kind.TEXT], 0.3, lambda cell: cell[:-1] + "é".encode().decode("latin-1")),
    "hashed": in_cells([Kind.TEXT], 0.5, lambda cell: hashlib.sha256(cell.encode()).hexdigest()[: len(cell)]),
    "join_fanout": fan_out,
    "letter_case": in_cells([Kind.TEXT], 0.5, str.swapcase),
    "loaded_twice": lambda night: night.table.with_rows(night.table.rows * 2),
    "nulls": in_cells([Kind.NUMBER, Kind.DATE, Kind.TEXT], 0.4, lambda _: ""),
    "padded": in_cells([Kind.TEXT], 0.5, lambda cell: cell + "  "),
    "placeholder": in_cells([Kind.TEXT], 0.4, lambda _: "UNKNOWN"),
    "quotes_kept": in_cells([Kind.TEXT], 0.4, lambda cell: f"'{cell}'"),
    "retried_batch": lambda night: night.table.with_rows(night.table.rows + first_rows(night, 5)),
    "rounded": in_numbers(1, round),
    "segment_lost": lose_segment,
    "sentinel": in_numbers(0.3, lambda _: -999),
    "shifted_cells": shift_cells,
    "sign": in_numbers(1, lambda number: -number),
    "stale_dates": in_column([Kind.DATE], stale),
    "stuck": in_column([Kind.NUMBER, Kind.TEXT], stuck),
    "time_zone": in_cells([Kind.DATE], 1, hours_later),
    "truncated": in_cells([Kind.TEXT], 1, lambda cell: cell[: len(cell) // 2] or cell),
    "two_days": lambda night: night.table.with_rows(night.before.rows + night.table.rows),
    "unit_down": in_numbers(1, lambda number: number / 1000),
    "unit_mixed": in_numbers(0.3, lambda number: number * 1000),
    "unit_up": in_numbers(1, lambda number: number * 100),
    "wrong_year": in_cells([Kind.DATE], 1, lambda cell: re.sub(r"\d{4}", lambda y: str(int(y[0]) - 1), cell, count=1)),
    "yesterdays_file": lambda night: night.before,
    "zeros": in_numbers(0.5, lambda _: 0),
}
