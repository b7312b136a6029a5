"""What the user chooses for a project."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field, replace
from typing import Any

import regex

from crossling_ner.errors import UserError, shorten
from crossling_ner.limits import MAX_MODEL_TYPES
from crossling_ner.runtime.bases import BUNDLED_BASES, DEFAULT_BASE
from crossling_ner.workbench.project import Conflict, Project

LONGEST_LABEL = 40
"""Characters in the name of a language or a type."""

_TYPE = regex.compile(r"\w[\w\-./]*")
_MEANINGS = {
    "PER": regex.compile(r"pers?|persons?|people|pers(on|onal)?[_-]?names?"),
    "LOC": regex.compile(r"loc|locations?|places?|place[_-]?names?|toponyms?"),
    "ORG": regex.compile(r"orgs?|organi[sz]ations?|org[_-]?names?"),
    "DATE": regex.compile(r"dates?"),
}


@dataclass(frozen=True)
class Settings:
    language: str = ""
    """As the user calls it. The project has not started until it has one."""
    types: list[str] = field(default_factory=lambda: ["PER", "LOC", "ORG"])
    base: str = DEFAULT_BASE
    """The base model that learning starts from."""
    assist: bool = True
    """Whether sentences are chosen and pre-marked. Otherwise they come bare, in random order."""
    learn_unasked: bool = True
    """Whether training starts by itself as answers come in."""
    revision: int = 0
    """Counts the changes, so that one tab cannot overwrite another's."""


def read_settings(project: Project) -> Settings:
    return Settings(**(project.setting("choices") or {}))


def change_settings(project: Project, changes: Mapping[str, Any]) -> Settings:
    """`changes` has some of the fields of `Settings`; `revision`, if given, must be the latest."""
    with project.transaction():
        old = read_settings(project)
        defaults = asdict(Settings())
        for name, value in changes.items():
            if name not in defaults:
                raise UserError(f"{shorten(name)} is not one of {', '.join(defaults)}")
            if type(value) is not type(defaults[name]):
                raise UserError(f'"{name}" must be a {type(defaults[name]).__name__}')
        new = replace(old, **changes)
        if new.revision != old.revision:
            raise Conflict("the settings have been changed in another tab; look at them again")
        new = replace(new, language=new.language.strip(), revision=old.revision + 1)
        _check(new)
        project.set_setting("choices", asdict(new))
        return new


def adopt_types(project: Project, types: Iterable[str]) -> dict[str, str]:
    """Add those of a file's `types` that the project lacks. Returns its spelling of each."""
    spellings = {}
    with project.transaction():
        for given in dict.fromkeys(types):
            if (own := own_spelling(project, given)) is None:
                own = "_".join(_TYPE.findall(given)).upper() or given
                change_settings(project, {"types": [*read_settings(project).types, own]})
            spellings[given] = own
    return spellings


def own_spelling(project: Project, given: str) -> str | None:
    """
    The project's type that is meant by `given`, if it has one: `river` is RIVER, `person` is PER,
    and the name that a type had before it was renamed or merged is that type.
    """
    types = read_settings(project).types
    if given in types:
        return given
    names = {name: name for name in types}  # each name that a type has or had
    for old, new in project.rows("SELECT old, new FROM type_changes ORDER BY id DESC"):
        if new in names:
            names.setdefault(old, names[new])
    for key in (_plain, _meaning):
        if own := next((own for name, own in names.items() if key(name) == key(given)), None):
            return own
    return None


def _plain(name: str) -> str:
    return "_".join(_TYPE.findall(name)).casefold()


def _meaning(name: str) -> str:
    plain = _plain(name)
    return next((usual for usual, words in _MEANINGS.items() if words.fullmatch(plain)), plain)


def _check(settings: Settings) -> None:
    if len(settings.language) > LONGEST_LABEL or regex.search(r"[\p{Cc}\p{Cs}]", settings.language):
        raise UserError(f"name the language on one line, in at most {LONGEST_LABEL} characters")
    if settings.base not in BUNDLED_BASES:
        raise UserError(
            f"{shorten(settings.base)} is not a base; choose {' or '.join(BUNDLED_BASES)}"
        )
    check_types(settings.types)


def check_types(types: list[str]) -> None:
    _check_count(types)
    for name in types:
        if not isinstance(name, str) or len(name) > LONGEST_LABEL or not _TYPE.fullmatch(name):
            raise UserError(
                f"{shorten(str(name))} cannot be a type; "
                f"use up to {LONGEST_LABEL} letters, digits and _, as in RIVER"
            )
    if "O" in types:
        raise UserError("O stands for words outside any name; give the type a longer name")
    name, times = Counter(types).most_common(1)[0]
    if times > 1:
        raise UserError(f"{name} is already a type")


def _check_count(types: list[str]) -> None:
    if not 1 <= len(types) <= MAX_MODEL_TYPES:
        raise UserError(f"a project has from 1 to {MAX_MODEL_TYPES} types of name")
