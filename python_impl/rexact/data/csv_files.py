"""R's `read.csv`."""

import io
import os
from collections.abc import Sequence
from pathlib import Path
from typing import IO, Any

import numpy as np
import pandas as pd

from rexact.data.cells import Cells
from rexact.errors import RexactError, warn
from rexact.formula.syntax import syntactic_names
from rexact.formula.tables import default_names
from rexact.kernels.arrays import Ints
from rexact.keywords import checked_keywords
from rexact.vectors import count_of

_ROWS_THAT_SET_THE_WIDTH = 5


@checked_keywords(
    fill=True, comment_char="", col_classes=None, as_is=True, blank_lines_skip=True, encoding="UTF-8"
)
def read_csv(
    path: str | os.PathLike[str] | IO[str],
    strings_as_factors: bool = False,
    *,
    header: bool = True,
    sep: str = ",",
    quote: str = '"',
    dec: str = ".",
    na_strings: str | Sequence[str] = "NA",
    row_names: int | str | None = None,
    col_names: Sequence[str] | None = None,
    check_names: bool = True,
    strip_white: bool = False,
    skip: int = 0,
    nrows: int = -1,
    file_encoding: str = "utf-8",
) -> pd.DataFrame:
    """The frame that R's `read.csv` gives: its names, its types, its missing values and its last bits.

    Parameters
    ----------
    path
        A file's path, or a file that is open as text.
    strings_as_factors
        Whether strings become Categoricals, with R's order of levels.
    header
        Whether the first row holds the names. If it is one field short, the first column names the rows.
    sep, quote, dec
        The character between fields, the characters that quote, and the decimal point.
    na_strings
        The text of a missing value, or several. An empty field is missing too, but not among strings.
    row_names
        The column that becomes the index: its name, or its position from 0.
    col_names
        Names in place of the header's, or of V1, V2 and so on.
    check_names
        Whether names are made distinct and valid in R, so that "unit price" becomes "unit.price".
    strip_white
        Whether unquoted spaces around strings are dropped.
    skip, nrows
        The lines to pass over at the start, and the most rows to read, if that is positive.
    file_encoding
        The file's encoding, such as "latin1". A byte order mark is dropped.

    Returns
    -------
    pandas.DataFrame
        Whole numbers with missing values are floats, and logicals with them have the dtype "boolean".

    Examples
    --------
    >>> import io
    >>> import rexact as R
    >>> data = R.read_csv(io.StringIO("unit price,grade\\n1.5,B\\nNA,a\\n"), strings_as_factors=True)
    >>> list(data.columns), list(data["grade"].cat.categories)
    (['unit.price', 'grade'], ['a', 'B'])
    """
    skip = count_of("skip", skip)
    text = "".join(_text_of(path, file_encoding).split("\n", skip)[skip:])
    markers = [na_strings] if isinstance(na_strings, str) else na_strings
    cells = Cells(text, skip, sep, quote, dec, markers, len(text) if strip_white else int(header))
    first, widths = int(header), cells.widths
    rows = np.arange(first, len(widths) if nrows < 1 else min(first + int(nrows), len(widths)))
    width = max(int(widths[:_ROWS_THAT_SET_THE_WIDTH].max()), 0 if col_names is None else len(col_names))
    names = cells.row(0) if header else list(default_names(width))
    has_row_names = header and len(names) == width - 1
    if col_names is not None:
        names = list(col_names)
    cells.check_widths(rows, len(names) + has_row_names)
    _warn_of_odd_header(names, sep)
    names = syntactic_names(names) if check_names else names
    chosen = cells.fields_of(rows, has_row_names + len(names))
    columns = [cells.column(each, strings_as_factors) for each in chosen[int(has_row_names) :]]
    index = None
    if row_names is not None:
        index = _taken_index(names, columns, row_names, has_row_names)
    elif has_row_names:
        index = _first_fields(cells, chosen[0], columns[-1])
    if index is not None and (index.has_duplicates or index.hasnans):
        cause = (
            ""
            if row_names is not None
            else " The header is one field short, so the first column names the rows."
        )
        raise RexactError(f"Row names must be distinct, and not missing.{cause}")
    frame = pd.DataFrame(dict(enumerate(columns)), range(len(rows)), copy=False)
    frame.columns = pd.Index(names)
    return frame if index is None else frame.set_axis(index)


def _text_of(path: str | os.PathLike[str] | IO[str], encoding: str) -> str:
    try:
        text = Path(path).read_text(encoding) if isinstance(path, str | os.PathLike) else _read(path)
    except UnicodeError as error:
        raise RexactError(f"{path} is not {encoding} text: {error}. Give its file_encoding.") from None
    if not isinstance(text, str) or "\0" in text:
        raise RexactError(f"{path} is not {encoding} text. Give its path, and its file_encoding.")
    return text.removeprefix("\N{BYTE ORDER MARK}")


def _read(file: IO[str]) -> Any:
    text = file.read()
    return io.StringIO(text, newline=None).read() if isinstance(text, str) else text


def _warn_of_odd_header(names: list[str], sep: str) -> None:
    if len(names) == 1 and (others := set(names[0]) & set(",;\t|") - {sep}):
        warn(f"The file has one column, as it would in R. Did you mean sep={min(others)!r}?")
    if len(names) > 2 and not any(names[1:]):
        warn(f"The header holds only {names[0]!r}. If that is a title, pass over it with skip, in R too.")


def _taken_index(names: list[str], columns: list[Any], chosen: int | str, is_short: bool) -> Any:
    if is_short:
        raise RexactError(
            "The header is one field short, so the first column names the rows. Drop row_names."
        )
    position = names.index(chosen) if chosen in names else chosen
    if not (isinstance(position, int) and 0 <= position < len(names)):
        raise RexactError(f"row_names must be a position from 0, or one of {names[:20]}, not {chosen!r}.")
    del names[position]
    return pd.Index(columns.pop(position))


def _first_fields(cells: Cells, chosen: Ints, last_column: Any) -> Any:
    if pd.isna(last_column).all():
        warn("The rows end with a separator, but not the header. As in R, the columns move to the left.")
    return pd.Index(cells.strings(chosen))
