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
        _check_unused(project, set(old.types) - set(new.types))
        project.set_setting("choices", asdict(new))
        return new


def adopt_types(project: Project, types: Iterable[str]) -> dict[str, str]:
    """
    Add those of a file's `types` that the project lacks. Returns the project's spelling of each,
    since a list that says `river` means `RIVER`.
    """
    known = read_settings(project).types
    adopted, spellings = list(known), {}
    for given in dict.fromkeys(types):
        name = "_".join(given.split())
        alike = [own for own in adopted if own.casefold() == name.casefold()]
        spellings[given] = alike[0] if alike and name not in adopted else name
        if spellings[given] not in adopted:
            adopted.append(name)
        _check_count(adopted)
    if adopted != known:
        change_settings(project, {"types": adopted})
    return spellings


def _check(settings: Settings) -> None:
    if len(settings.language) > LONGEST_LABEL or regex.search(r"[\p{Cc}\p{Cs}]", settings.language):
        raise UserError(f"name the language on one line, in at most {LONGEST_LABEL} characters")
    if settings.base not in BUNDLED_BASES:
        raise UserError(
            f"{shorten(settings.base)} is not a base; choose {' or '.join(BUNDLED_BASES)}"
        )
    _check_count(settings.types)
    for name in settings.types:
        if not isinstance(name, str) or len(name) > LONGEST_LABEL or not _TYPE.fullmatch(name):
            raise UserError(
                f"{shorten(str(name))} cannot be a type; "
                f"use up to {LONGEST_LABEL} letters, digits and _, as in RIVER"
            )
    if "O" in settings.types:
        raise UserError("O stands for words outside any name; give the type a longer name")
    name, times = Counter(settings.types).most_common(1)[0]
    if times > 1:
        raise UserError(f"{name} is already a type")


def _check_count(types: list[str]) -> None:
    if not 1 <= len(types) <= MAX_MODEL_TYPES:
        raise UserError(f"a project has from 1 to {MAX_MODEL_TYPES} types of name")


def _check_unused(project: Project, types: set[str]) -> None:
    for name in sorted(types):
        marks = project.value(
            """
            SELECT count(*) FROM sentences JOIN answers ON answers.id = answer, json_each(marks)
            WHERE json_extract(value, '$[2]') = ?
            """,
            name,
        )
        if marks:
            raise UserError(
                f"{name} is on {marks:,} of your marks; change them first, under Search"
            )
        if project.value("SELECT 1 FROM listed_names WHERE type = ?", name):
            raise UserError(f"{name} is in a name list; remove the list first")
