"""What a document's YAML header, and its Quarto project, settle before any chunk runs."""

from collections.abc import Iterator, Sequence

from rparity.scripts.assembly import NOT_UTF_8, Assembly, SourceLine, written_at
from rparity.scripts.markdown import yaml_of
from rparity.scripts.model import Position
from rparity.scripts.options import Options, r_code
from rparity.scripts.text import REPLACEMENT


def params_of(header: Options, lines: Sequence[SourceLine], assembly: Assembly) -> list[SourceLine]:
    """R code that gives `params` its default values."""
    if not isinstance(params := header.get("params"), dict):
        return []
    values = {
        name: each["value"] if isinstance(each, dict) and "value" in each else each
        for name, each in params.items()
    }
    position = next(line.position for line in lines if "params" in line.text)
    if REPLACEMENT in (code := r_code(values)):
        raise assembly.fault(position, NOT_UTF_8)
    return written_at(position, f"params <- {code}")


def chunk_defaults(own: Options, assembly: Assembly) -> Options:
    def part(options: Options, key: str) -> Options:
        return found if isinstance(found := options.get(key), dict) else {}

    defaults: Options = {"eval": True, "error": False}
    for header in (*_project_settings(assembly), own):
        formats = part(header, "format")
        for level in (header, *(part(formats, name) for name in list(formats)[:1])):
            for options in (level, part(level, "execute"), part(part(level, "knitr"), "opts_chunk")):
                defaults |= {key: options[key] for key in defaults if key in options}
    return defaults


def _project_settings(assembly: Assembly) -> Iterator[Options]:
    """Quarto's, from the project's folder down to the document's."""
    folders = list(reversed(assembly.path.absolute().parents))
    roots = [at for at, folder in enumerate(folders) if (folder / "_quarto.yml").is_file()]
    if roots and assembly.path.suffix.lower() == ".qmd":
        root, *below = folders[roots[-1] :]
        for path in (root / "_quarto.yml", *(folder / "_metadata.yml" for folder in below)):
            if path.is_file():
                yield yaml_of(assembly.read(path, Position(1)), assembly)
