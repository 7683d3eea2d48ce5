"""An R that stays alive for many small pieces of code, with no tracing of statements."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from rpy2 import rinterface
from rpy2.rinterface_lib import callbacks
from rpy2.rinterface_lib.embedded import RRuntimeError

from rparity.errors import ParityError
from rparity.trace import Trace
from rparity.values import OWN_MODELS
from rparity.values.model import Value, is_na, plain
from rparity.workers.file_log import FileLog
from rparity.workers.r.startup import our_r
from rparity.workers.r.values import fields, from_r, load_own_models, numbers


class LiveR:
    def __init__(
        self, files: Iterable[str], root: Path, script: Path, sample_kind: str, collation: str, watch: bool
    ) -> None:
        """`files` are those of on_demand/ to load. With `watch`, notes what a recording would depend on."""
        shared = our_r()
        self.r: Any = rinterface.baseenv["new.env"](parent=shared)
        for name in ("values.R", *files):
            rinterface.baseenv["sys.source"](str(Path(__file__).parent / "on_demand" / name), self.r)
        self._setting = {"sampler": sample_kind, "collation": collation}
        self._watches = watch
        self._own_models = str(root / f"{OWN_MODELS}.R")
        load_own_models(root)
        self.forget_files()
        callbacks.consoleread = lambda prompt: ""
        shared["refuse_prompts"]()
        try:
            shared["begin"](str(script), sample_kind, collation)
        except RRuntimeError as error:
            raise ParityError(str(error).strip()) from None
        if watch:
            # R holds only a pointer to the callback, so it must outlive this call.
            self._callback = rinterface.rternalize(lambda use, paths: self._note(use[0], paths))
            shared["watch_connections"](self._callback)
            shared["watch_dependencies"](self._callback)

    def _note(self, use: str, paths: Iterable[str]) -> bool:
        for path in paths:
            self._files.note(use, path)
        return True  # R needs a value back

    def forget_files(self) -> None:
        self._files = FileLog(our_r()["library_folders"](), self._watches)
        for use in ("probe", "read"):
            self._files.note(use, self._own_models)

    def provenance(self) -> Trace:
        """A trace without events: the versions, the setting and the files used so far."""
        found = fields(our_r()["end"]())
        return Trace(
            (),
            versions=dict(zip(found["packages"], found["versions"], strict=True)),
            setting={"platform": found["platform"][0], **self._setting},
            files=self._files.summary(),
        )


def value_of(description: Any) -> Value:
    """Reads what `describe_quickly` gives."""
    if description.typeof != rinterface.RTYPES.REALSXP:
        return from_r(description)
    data = numbers(description)
    return plain("number", data, is_na(data))


def error_text(error: RRuntimeError) -> str:
    return " ".join(str(error).partition(" : ")[2].split() or str(error).removeprefix("Error: ").split())
