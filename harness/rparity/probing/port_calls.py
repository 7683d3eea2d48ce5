"""Pairs R's arguments with the port's parameters, and spells the port's calls."""

import keyword
import re
from collections.abc import Mapping, Sequence

from rparity.config.table import nearest
from rparity.errors import ConfigError
from rparity.probing.calls import Call
from rparity.probing.spelling import python_data


def _snake_case(name: str) -> str:
    snake = re.sub(r"(?<=[a-z\d])(?=[A-Z])", "_", name).replace(".", "_").lower()
    return snake + "_" * keyword.iskeyword(snake)


def _letters(name: str) -> str:
    return re.sub("[._]", "", name).lower()


class PortCalls:
    def __init__(
        self, formals: Mapping[str, bool], parameters: Sequence[tuple[str, str]], rename: Mapping[str, str]
    ) -> None:
        """`formals` says whether each is required, and `parameters` gives each one's `inspect` kind."""
        kinds = {kind for _, kind in parameters}
        self._takes_any_name, self._takes_any_number = "VAR_KEYWORD" in kinds, "VAR_POSITIONAL" in kinds
        self._named = [name for name, kind in parameters if not kind.startswith("VAR")]
        self._positional = [name for name, kind in parameters if kind.startswith("POSITIONAL")]
        self._keywordless = {name for name, kind in parameters if kind == "POSITIONAL_ONLY"}
        self._formals = formals
        self._partners = dict(rename)
        for name in rename.values():
            if name not in self._named and not self._takes_any_name:
                raise ConfigError(f"rename: the port has no parameter {name}. {nearest(name, self._named)}")
        # Exact matches go first, since R may have both x and X.
        for spell in (str, lambda name: name.replace(".", "_"), _letters):
            for formal in (each for each in formals if each not in self._partners):
                if partner := next((name for name in self._free() if spell(name) == spell(formal)), None):
                    self._partners[formal] = partner
        for formal, name in zip(formals, self._positional, strict=False):
            if formals[formal] and formal not in self._partners and name in self._free():
                self._partners[formal] = name

    def _free(self) -> list[str]:
        return [name for name in self._named if name not in self._partners.values()]

    def pair_by_position(self, call: Call) -> None:
        """An example that gives an argument by position says which parameter takes it."""
        unnamed = [each.name for each in call.arguments if not each.is_named]
        for position, (formal, name) in enumerate(zip(unnamed, self._positional, strict=False)):
            is_in_place = list(self._formals)[position : position + 1] == [formal]
            if is_in_place and formal not in self._partners and name in self._free():
                self._partners[formal] = name

    def partner(self, formal: str) -> str | None:
        if formal in self._partners:
            return self._partners[formal]
        among_dots = next((name for name in self._free() if _letters(name) == _letters(formal)), None)
        return among_dots or (_snake_case(formal) if self._takes_any_name else None)

    def lacking(self, call: Call) -> list[str]:
        return [
            each.name
            for each in call.arguments
            if each.name and self.partner(each.name) is None and (each.is_named or not self._takes_any_number)
        ]

    def spelt(self, function: str, call: Call) -> str:
        positional: list[str] = []
        keywords: list[str] = []
        for name, value, is_named in call.arguments:
            partner = self.partner(name) if name else None
            is_next = self._positional[len(positional) : len(positional) + 1] == [partner]
            is_spare = name not in self._partners and self._takes_any_number
            if (
                partner is None
                or (is_next and partner in self._keywordless)
                or (not is_named and (is_next or is_spare))
            ):
                positional.append(python_data(value))
            elif partner.isidentifier() and not keyword.iskeyword(partner):
                keywords.append(f"{partner}={python_data(value)}")
            else:
                keywords.append(f"**{{{partner!r}: {python_data(value)}}}")
        return f"{function}({', '.join([*positional, *keywords])})"
