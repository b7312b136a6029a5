import json
import tempfile
from argparse import ArgumentParser, Namespace
from dataclasses import asdict
from pathlib import Path

from crossling_ner.commands.arguments import add_reader_options
from crossling_ner.commands.fit_options import add_fit_options, job_of
from crossling_ner.fitting.progress import shown_on_stderr
from crossling_ner.workflows.source_trials import report, try_sources


def add_arguments(parser: ArgumentParser) -> None:
    add_fit_options(parser)
    parser.add_argument("--json", action="store_true", help="rates from 0 to 1")
    add_reader_options(parser)


def run(arguments: Namespace) -> None:
    job = job_of(arguments)
    with tempfile.TemporaryDirectory() as folder, shown_on_stderr() as progress:
        trials = try_sources(job, Path(folder), progress)
    print(json.dumps([asdict(trial) for trial in trials]) if arguments.json else report(trials))
