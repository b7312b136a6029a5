"""The Jsonnet file that `fit` writes and runs."""

import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

_WIDTH = 100
_HEADING = """\
// Written by `crossling-ner fit`. To change it and train again:
//   allennlp train THIS_FILE -s OUT --include-package crossling_ner
local recipe = import 'lib/recipe.libsonnet';
local here = recipe.folderOf(std.thisFile);
"""


def as_jsonnet(arguments: Mapping[str, Any], folder: Path, changes: str | None = None) -> str:
    """
    arguments: those of `recipe.experiment`; empty ones are left to its defaults.
    folder: where the file will lie. Paths inside it are written so that it can be moved.
    changes: a Jsonnet object to add.
    """
    lines = [
        f"  {name}={_value(value, f'{folder}{os.sep}', '  ')},\n"
        for name, value in arguments.items()
        if value not in (None, {})
    ]
    addition = f" + {changes}" if changes else ""
    return f"{_HEADING}\nrecipe.experiment(\n{''.join(lines)}){addition}\n"


def _value(value: Any, here: str, indent: str) -> str:
    inner = indent + "  "
    if isinstance(value, dict):
        brackets = "{}"
        items = [f"{json.dumps(key)}: {_value(item, here, inner)}" for key, item in value.items()]
    elif isinstance(value, list):
        brackets, items = "[]", [_value(item, here, inner) for item in value]
    elif isinstance(value, str) and value.startswith(here):
        return "here + " + json.dumps(value.removeprefix(here), ensure_ascii=False)
    else:
        return json.dumps(value, ensure_ascii=False)
    text = ", ".join(items)
    if len(indent + text) > _WIDTH:
        text = "".join(f"\n{inner}{item}," for item in items) + f"\n{indent}"
    return brackets[0] + text + brackets[1]
