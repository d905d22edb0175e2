"""Maps that come without a world file: plain text, spreadsheet text and FrozenLake lists."""

import csv
import re
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from mcdesk.errors import InputError, located
from mcdesk.i18n import tr
from mcdesk.worlds.grid import LETTERS, MAX_SIDE, GridWorld, check_size, from_kinds
from mcdesk.worlds.map_text import check_rectangle, map_row, plain, read_kinds
from mcdesk.worlds.world_file import REWARD

Rows = list[list[str]]

_LAKE = {"S": "S", "F": ".", "H": "H", "G": "T"}
_NUMBER = re.compile(r"[+-]?((\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?|inf|infinity|nan)", re.IGNORECASE)
_THOUSANDS_OR_DECIMALS = re.compile(r"[+-]?[1-9]\d{0,2},\d{3}")
_PYTHON_LIST = re.compile(r"""\[\s*(#[^\n]*\n\s*)*\[?\s*b?['"]""")
_STRING_OR_COMMENT = re.compile(r"""'([^'\n]*)'|"([^"\n]*)"|#[^\n]*""")


class LegendNeededError(InputError):
    """A map has letters whose meaning only the user knows. `guesses` maps each to the likeliest of ours."""

    def __init__(self, letters: list[str], row: int) -> None:
        self.guesses = {letter: _guess(letter) for letter in letters}
        example = ",".join(f"{letter}={guess}" for letter, guess in list(self.guesses.items())[:8])
        if letters == ["#"]:
            cause = tr("'#' may be a wall or a forbidden cell; say which with --legend '#=#' or --legend '#=X'")
        else:
            cause = tr(
                "the meaning of {letters} is unknown; give it with --legend, such as --legend '{example}'",
                letters=" ".join(letters[:8]),
                example=example,
            )
        super().__init__(cause, map_row(row))


def parse_legend(text: str) -> dict[str, str]:
    """'#=X,g=T' as a mapping."""
    legend = {}
    for entry in filter(str.strip, plain(text).split(",")):
        letter, _, meaning = entry.rpartition("=")
        legend[letter.strip()] = meaning.strip()
    return legend


def read_bare_map(text: str, legend: Mapping[str, str]) -> GridWorld:
    for letter, meaning in legend.items():
        if not letter or meaning.upper() not in list(LETTERS):
            raise InputError(
                tr("write it like '#=X,g=T', each meaning one of {letters}", letters=" ".join(LETTERS)), "legend"
            )
    title, rows = _split(plain(text))
    check_rectangle(rows)
    tokens = list(dict.fromkeys(token for row in rows for token in row))
    used = {token.upper() for token in tokens}
    lake = used <= set(_LAKE) and bool(used & {"F", "G"}) and not legend
    # An exact match goes first, so that a legend can tell g from G.
    meanings = {"": "."} | (_LAKE if lake else {letter: letter for letter in LETTERS})
    meanings |= {letter.upper(): meaning for letter, meaning in legend.items()} | dict(legend)
    letters = {token: meanings.get(token, meanings.get(token.upper(), "")).upper() for token in tokens}
    if "#" in used and "#" not in legend and "X" not in letters.values():
        letters["#"] = ""

    rewards = {}
    for token in [token for token in tokens if not letters[token]]:
        if isinstance(rows, _Cells) and _NUMBER.fullmatch(token):
            letters[token], rewards[token] = ".", _number(token, rows)
    if unknown := [token for token in tokens if not letters[token]]:
        raise LegendNeededError(unknown, _row_of(unknown[0], rows))

    world = from_kinds(read_kinds(["".join(map(letters.__getitem__, row)) for row in rows]), title)
    if rewards:
        world = replace(world, own_rewards=np.array([[rewards.get(t, np.nan) for t in row] for row in rows]))
    if lake:
        return world.with_rules(gamma=0.99, stay=False, slip=2 / 3, target_ends=True).with_rewards(bump=0)
    return world


class _Cells(Rows):
    """Rows whose cells were set apart by separators, so that a cell can hold a number."""


def _split(text: str) -> tuple[str, Rows]:
    """The title, if the text has one, and the cells of each row."""
    if start := _PYTHON_LIST.search(text):
        return "", _python_rows(text[start.start() :])
    lines = [line for line in text.splitlines() if line.strip(" ")]
    if lines and re.fullmatch("sep=.", lines[0]):  # Excel's own note of the separator
        del lines[0]
    if len(filled := [line for line in lines if line.strip("\t ,;")]) > MAX_SIDE + 1:
        check_size(len(filled), len(filled[-1].split()[0]))
    if separator := _separator(lines):
        return _spreadsheet_rows(lines, separator)

    lines = [line.strip() for line in filled]
    rows = [list("".join(line.split())[: MAX_SIDE * 100]) for line in lines]
    if len(rows) > 1 and _is_title(rows[0], rows[1:]):
        return lines[0].lstrip("# "), rows[1:]
    return "", rows


def _python_rows(text: str) -> Rows:
    if text.count("\n") > 4 * MAX_SIDE or len(text) > 8 * MAX_SIDE**2:
        raise InputError(tr("the list is longer than a map at the limit of {limit}×{limit}", limit=MAX_SIDE))
    rows: Rows = []
    nested = re.match(r"\[\s*\[", text)
    for part in text.split("]") if nested else [text[: text.rfind("]")] if "]" in text else text]:
        strings = [found[found.lastindex] for found in _STRING_OR_COMMENT.finditer(part) if found.lastindex]
        rows += [strings] if nested else [list("".join(string.split())) for string in strings]
    return [row for row in rows if row]


def _separator(lines: list[str]) -> str:
    """What sets the cells apart, or nothing for plain text. The first line may be a title, so it has no say."""
    body = lines[1:] or lines
    # Tabs that only indent or trail rows of letters do not make a spreadsheet.
    indented = all("\t" not in line.strip() for line in body) and any(
        len(line.strip()) > 1 and not _NUMBER.fullmatch(line.strip()) for line in body
    )
    return next((mark for mark in "\t;,"[indented:] if any(mark in line for line in body)), "")


def _spreadsheet_rows(lines: list[str], separator: str) -> tuple[str, Rows]:
    if (widest := max(line.count(separator) for line in lines)) > 2 * MAX_SIDE:
        check_size(len(lines), widest + 1)
    try:
        reader = csv.reader(lines[: 4 * MAX_SIDE], delimiter=separator, skipinitialspace=True)
        rows = _Cells([cell.strip() for cell in row] for row in reader)
    except csv.Error as error:
        raise InputError(tr("not valid spreadsheet text: {reason}", reason=error)) from error
    if len(lines) > 4 * MAX_SIDE and "".join(lines[4 * MAX_SIDE :]).strip(separator + " "):
        check_size(len(lines), widest + 1)
    while rows and not any(rows[-1]):
        rows.pop()
    filled = [row for row in rows if any(row)]
    title = ""
    if len(filled) > 1 and _is_heading(filled[0], filled[1:]):
        title = " ".join(filter(None, filled[0])).lstrip("# ")
        del rows[: rows.index(filled.pop(0)) + 1]
    if filled and len(filled) > 1 and _counts_columns(filled[0]):
        raise InputError(
            tr("this may be column numbers or rewards; delete the row, or write rewards like 1.0"), map_row(1)
        )
    if rows and not any(rows[0]):
        if all(map(all, filled)):  # floor is spelled out in this map, so empty rows above it are a margin
            del rows[: rows.index(filled[0])]
        elif title:
            raise InputError(
                tr("this empty row may be floor or a gap under the title; delete it, or put a . in it"), map_row(1)
            )
    return title, rows


def _is_title(first: list[str], rest: Rows) -> bool:
    """Words rather than a mistyped row: of another length than the map, and with letters of their own."""
    familiar = set(LETTERS) | {letter.upper() for letter in set().union(*rest)}
    foreign = {letter.upper() for letter in first} - familiar
    return len(first) != len(rest[0]) and len(foreign) >= 2


def _is_heading(first: list[str], rest: Rows) -> bool:
    """A row with nothing but words that the map below does not use."""
    below = set().union(*rest)
    words = [cell for cell in first if cell]
    return all(
        len(word) > 1 and word.upper().strip(LETTERS) and word not in below and not _NUMBER.fullmatch(word)
        for word in words
    )


def _counts_columns(row: list[str]) -> bool:
    numbers = row if row[0] else row[1:]
    return len(numbers) > 2 and any(numbers == [str(start + i) for i in range(len(numbers))] for start in (0, 1))


def _number(token: str, rows: Rows) -> float:
    try:
        if _THOUSANDS_OR_DECIMALS.fullmatch(token):
            raise InputError(tr("the comma in {number} may mark thousands or decimals; write it without", number=token))
        return float(REWARD.check(float(token.replace(",", "."))))
    except InputError:
        with located(map_row(_row_of(token, rows))):
            raise


def _row_of(token: str, rows: Rows) -> int:
    return next(number for number, row in enumerate(rows, 1) if token in row)


def _guess(letter: str) -> str:
    return {"#": "X", "G": "T", "E": "T", "$": "T", "A": "S", "@": "S", "W": "#", "1": "#", "█": "#"}.get(
        letter.upper(), "."
    )
