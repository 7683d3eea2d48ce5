"""The code cells of a Jupyter notebook. Their stored outputs are never read."""

import json
import re
from pathlib import Path
from typing import Any

from rparity.errors import ParityError
from rparity.scripts.assembly import Assembly, lines_of
from rparity.scripts.ipython import add_cell
from rparity.scripts.text import read_loosely


def run_notebook(assembly: Assembly) -> None:
    kernel, cells = _read(assembly.path, assembly.label)
    if kernel and not re.fullmatch(rf"{assembly.language}\d*", kernel, re.IGNORECASE):
        raise ParityError(
            f"{assembly.label} is a notebook for {kernel}, not for {assembly.language}. "
            "Give the R original first, then the Python port."
        )
    for number, source, tags in cells:
        lines, may_fail = lines_of(source, cell=number), "raises-exception" in tags
        if "skip-execution" in tags:
            assembly.remark(lines[0].position, "this cell is tagged skip-execution, and was not run.")
        elif assembly.language == "Python":
            add_cell(assembly, lines, may_fail)
        else:
            with assembly.cell():
                assembly.add(lines, may_fail)


def _read(path: Path, label: str) -> tuple[str, list[tuple[int, str, set[str]]]]:
    """The kernel's language, and each code cell with its number among all cells and its tags."""
    try:
        notebook: Any = json.loads(read_loosely(path, label))
        metadata = notebook.get("metadata", {})
        kernel = metadata.get("kernelspec", {}).get("language") or metadata.get("language_info", {}).get(
            "name"
        )
        return str(kernel or ""), [
            (
                number,
                re.sub(r"\r\n?", "\n", "".join(cell["source"])),
                set(cell.get("metadata", {}).get("tags", ())),
            )
            for number, cell in enumerate(notebook["cells"], 1)
            if cell["cell_type"] == "code"
        ]
    except json.JSONDecodeError as error:
        raise ParityError(f"{label}:{error.lineno}: this is not a notebook's JSON: {error.msg}.") from None
    except (AttributeError, KeyError, TypeError):
        raise ParityError(f"{label} is not a notebook in format 4. Open it in Jupyter and save it.") from None
