"""Without the training stack, each command that needs it has its help and gives one message."""

import json
import subprocess
import sys

from crossling_ner.locations import CONFIGS

_SCRIPT = """
import contextlib, io, json, sys
absent = "torch allennlp scipy sklearn numba spacy transformers _jsonnet optuna matplotlib"
sys.modules.update(dict.fromkeys(absent.split()))
from crossling_ner.commands.main import main

def run(arguments):
    output = io.StringIO()
    with contextlib.redirect_stdout(output), contextlib.redirect_stderr(output):
        try:
            return main(arguments), output.getvalue()
        except SystemExit as stop:
            return stop.code, output.getvalue()

print(json.dumps([(run(command), run([*command, "--help"])) for command in json.load(sys.stdin)]))
"""


def test_help_and_one_message(tmp_path):
    config = str(CONFIGS / "de.jsonnet")
    commands = [
        ["fit", "--target", "europarl_de", "--no-base", "--out", "out"],
        ["export", "open", "--out", "model.tar.gz"],
        ["reproduce", "table2"],
        ["search", config, "--out", "out"],
        ["errors", "gold.txt", "open", "--filters"],
        ["vectors", "spectral", "--language", "de"],
        ["vectors", "bilbowa", "--languages", "de", "nl"],
        ["vectors", "align", "--languages", "de", "nl"],
    ]
    done = subprocess.run(
        [sys.executable, "-c", _SCRIPT],
        input=json.dumps(commands),
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    runs = json.loads(done.stdout)
    filters, *vectors = (message for (_, message), _ in runs[-4:])
    assert filters.startswith("`--filters` needs the full install")
    assert all("pip install numba scikit-learn scipy`" in message for message in vectors)
    for (status, message), (help_status, text) in runs:
        assert status == 1 and message.count("\n") == 1 and "pip install" in message
        assert help_status == 0 and text.startswith("usage:")
    assert not list(tmp_path.iterdir())
