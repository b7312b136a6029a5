"""
Training speed against allennlp-models' crf_tagger: whole epochs of German in AllenNLP's trainer.

Both have 300-wide fine-tuned vectors straight into a BiLSTM of 200, 30 character filters of each
width from 1 to 5, IOB2 tags and batches of 32.
"""

import json
import tempfile
from collections.abc import Callable

import _jsonnet
from allennlp.common import Params
from allennlp.common.util import import_module_and_submodules
from allennlp.data import DataLoader, DatasetReader, Vocabulary
from allennlp.models import Model
from allennlp.training import Trainer
from common import describe_machine, race, report_speeds
from record import record

from crossling_ner.corpus.catalogue import CORPORA
from crossling_ner.locations import CONFIGS

_OURS = """
(import 'lib/paper.libsonnet').experiment('de', common_space=true, hidden_size=200, decoder=%s)
+ { dataset_reader+: { tag_scheme: 'iob2' }, model+: { tag_scheme: 'iob2' } }
"""
SYSTEMS = {
    "crossling_tagger, the paper's decoder": _OURS % "{ type: 'transition' }",
    "crossling_tagger, CRF": _OURS % "{ type: 'crf' }",
    "crf_tagger": "import 'baselines/crf_tagger.jsonnet'",
}


def one_epoch(snippet: str, folder: str) -> Callable[[], object]:
    params = Params(json.loads(_jsonnet.evaluate_snippet(str(CONFIGS / "snippet"), snippet)))
    reader = DatasetReader.from_params(params["dataset_reader"])
    loader = DataLoader.from_params(params["data_loader"], reader=reader, data_path="europarl_de")
    vocab = Vocabulary.from_instances(loader.iter_instances())
    loader.index_with(vocab)
    model = Model.from_params(params["model"], vocab=vocab)
    params["trainer"]["patience"] = None
    trainer = Trainer.from_params(
        params["trainer"], model=model, serialization_dir=folder, data_loader=loader
    )
    return lambda: trainer._train_epoch(0)


if __name__ == "__main__":
    for package in ("crossling_ner", "allennlp_models.tagging"):
        import_module_and_submodules(package)
    with tempfile.TemporaryDirectory() as folder:
        times = race({name: one_epoch(snippet, folder) for name, snippet in SYSTEMS.items()})
    print(describe_machine())
    record("training", report_speeds(times, CORPORA["europarl_de"].tokens["train"]))
