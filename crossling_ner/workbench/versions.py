"""Recognising a file as a corrected, grown or moved version of one that the project has."""

import json
import re
from collections import Counter
from collections.abc import Sequence, Sized
from difflib import SequenceMatcher
from pathlib import PurePosixPath
from typing import NamedTuple

from crossling_ner.workbench.carrying import words_of
from crossling_ner.workbench.project import Project

# How much of an earlier file a new one must hold to replace it. The less its name says, the more.
_AT_THE_SAME_PLACE, _OF_THE_SAME_NAME, _OF_ANOTHER_NAME = 0.6, 0.85, 0.95
_FEWEST_UNDER_ANOTHER_NAME = 3  # sentences or names
_FEW_WORDS = 300  # in which a few corrections spoil most runs of three
_MOST_COMPARED = 3
_COPY_NUMBER = re.compile(r" ?\(\d+\)$")

_ENTRIES = {
    "documents": """
        SELECT sentences.text FROM documents JOIN places ON document = documents.id
        JOIN sentences ON sentences.id = sentence WHERE file = ? ORDER BY document, start
    """,
    "names": "SELECT name FROM listed_names WHERE file = ?",
    "tagged": """
        SELECT text FROM sentences WHERE id IN (SELECT sentence FROM answers WHERE file = ?)
    """,
}
# The files that have each of the entries. A line that many have says nothing, so a few will do.
_HOLDERS = {
    "documents": """
        SELECT (
            SELECT json_group_array(DISTINCT file) FROM (
                SELECT file FROM places JOIN documents ON documents.id = document
                WHERE sentence = sentences.id LIMIT 5
            )
        ) FROM sentences WHERE text IN (SELECT value FROM json_each(?))
    """,
    "names": """
        SELECT json_group_array(DISTINCT file) FROM listed_names
        WHERE name IN (SELECT value FROM json_each(?)) GROUP BY name
    """,
    "tagged": """
        SELECT json_group_array(DISTINCT file)
        FROM sentences JOIN answers ON sentence = sentences.id
        WHERE file AND text IN (SELECT value FROM json_each(?)) GROUP BY sentence
    """,
}


class Relative(NamedTuple):
    """A file of the project that has much in common with a new one."""

    id: int
    name: str
    is_earlier_version: bool


def find_relative(
    project: Project, kind: str, name: str, entries: Sequence[str], batch: str
) -> Relative | None:
    """
    The file that a new one replaces, or else one that has at least half of its entries.

    :param kind: of the new file.
    :param name: its own, with any folders.
    :param entries: its sentences in order, or for a list its names.
    :param batch: if not "", files that were added with the same one are not considered.
    """
    holders = project.rows(_HOLDERS[kind], json.dumps(entries))
    shared = Counter(file for (files,) in holders for file in json.loads(files))
    candidates = project.rows(
        "SELECT id, name FROM files WHERE kind = ? AND (batch = '' OR batch != ?) "
        "AND (instr(name, ?) OR id IN (SELECT value FROM json_each(?)))",
        *(kind, batch, _bare_stem(name), json.dumps(list(shared))),
    )
    names: dict[int, str] = {row["id"]: row["name"] for row in candidates}
    ranked = sorted(names, key=lambda file: (_least_share(names[file], name), -shared[file]))
    namesakes = [file for file in ranked if _least_share(names[file], name) < _OF_ANOTHER_NAME]
    for file in namesakes[:_MOST_COMPARED]:
        least = _least_share(names[file], name)
        of_earlier, of_new = _shares_in_common(entries_of(project, kind, file), entries)
        is_shortened = least == _AT_THE_SAME_PLACE and of_new >= _OF_THE_SAME_NAME
        if of_earlier >= least or is_shortened:
            return Relative(file, names[file], True)
    sharing = [
        file
        for file, n in shared.most_common()
        if file in names and n >= _FEWEST_UNDER_ANOTHER_NAME
    ]
    held = [
        file
        for file in sharing[:_MOST_COMPARED]
        if shared[file] >= _OF_ANOTHER_NAME * len(set(entries_of(project, kind, file)))
    ]
    if len(held) == 1:  # with more, the new file is a collection of them
        return Relative(held[0], names[held[0]], True)
    if sharing and 2 * sum(shared[file] for file in sharing) >= len(set(entries)):
        return Relative(sharing[0], names[sharing[0]], False)
    return None


def entries_of(project: Project, kind: str, file: int) -> list[str]:
    return [entry for (entry,) in project.rows(_ENTRIES[kind], file)]


def _bare_stem(name: str) -> str:
    """Without the number that a browser gives a second download, or we a second namesake."""
    return _COPY_NUMBER.sub("", PurePosixPath(name).stem)


def _least_share(earlier: str, name: str) -> float:
    """A file is at the same place if it was added once with a folder around it and once without."""
    shorter, longer = sorted((f"/{earlier}", f"/{name}"), key=len)
    if longer.endswith(shorter):
        return _AT_THE_SAME_PLACE
    return _OF_THE_SAME_NAME if _bare_stem(earlier) == _bare_stem(name) else _OF_ANOTHER_NAME


def _shares_in_common(earlier: Sequence[str], entries: Sequence[str]) -> tuple[float, float]:
    """How much of `earlier` is in `entries`, and the reverse: by whole entries, or by words."""
    whole = _shares(len(set(earlier) & set(entries)), set(earlier), set(entries))
    if whole[0] >= _OF_THE_SAME_NAME:
        return whole
    old, new = (
        [word[0] for entry in side for word in words_of(entry)] for side in (earlier, entries)
    )
    if max(len(old), len(new)) <= _FEW_WORDS:
        blocks = SequenceMatcher(None, old, new, autojunk=False).get_matching_blocks()
        by_words = _shares(sum(block.size for block in blocks), old, new)
    else:
        runs = [set(zip(words, words[1:], words[2:], strict=False)) for words in (old, new)]
        by_words = _shares(len(runs[0] & runs[1]), *runs)
    return max(whole[0], by_words[0]), max(whole[1], by_words[1])


def _shares(common: int, old: Sized, new: Sized) -> tuple[float, float]:
    return common / max(1, len(old)), common / max(1, len(new))
