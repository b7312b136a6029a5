"""What the dataset reader makes of types and of raw text."""

import pytest
from allennlp.data import Batch, Vocabulary
from allennlp.models import load_archive

import crossling_ner
from crossling_ner import UserError
from crossling_ner.data.reader import CrosslingReader
from tests.fitting.test_raw_text import export, marked  # noqa: F401
from tests.fitting.test_types import CORRECTED, TRAIN
from tests.training_tools import config, train


def allowed_at_last_sentence(data_path, **arguments):
    """The tags that its first token may have without any loss."""
    instances = list(CrosslingReader("xx", tag_scheme="io", **arguments).read(data_path))
    vocab = Vocabulary.from_instances(instances)
    batch = Batch(instances[-1:])
    batch.index_instances(vocab)
    allowed = batch.as_tensor_dict()["tags"][0, 0].nonzero().flatten().tolist()
    return {vocab.get_token_from_index(n, "labels") for n in allowed}


def test_the_targets_files_share_their_types_and_a_sources_do_not(write):
    files = [str(write(TRAIN, "train")), str(write(CORRECTED, "corrected"))]
    assert allowed_at_last_sentence({"xx": files}) == {"O"}
    assert allowed_at_last_sentence({"yy": files}) == {"O", "I-PER", "I-ORG"}


def test_types_can_be_stated_for_the_target_or_for_one_file(write):
    train, corrected = str(write(TRAIN, "train")), str(write(CORRECTED, "corrected"))
    both = {"yy": train, "xx": corrected}
    assert allowed_at_last_sentence(both, types=["LOC", "ORG"]) == {"O", "I-PER"}
    own = {"xx": [train, {"path": corrected, "types": ["LOC", "PER"]}]}
    assert allowed_at_last_sentence(own) == {"O", "I-ORG"}
    with pytest.raises(UserError, match="train:3: ORG is not one of the types LOC, PER"):
        allowed_at_last_sentence(train, types=["PER", "LOC"])


def test_plain_allennlp_splits_raw_text_as_the_model_will(export, tmp_path):  # noqa: F811
    pairs, dev = marked("lai") + marked(""), marked("lai") + marked("xiq")
    settings = config("de")
    settings["train_data_path"] = {"de": str(export(pairs, "train"))}
    settings["validation_data_path"] = settings["test_data_path"] = str(export(dev, "dev"))
    archive = train(settings, tmp_path / "run")
    tagger = crossling_ner.load(archive)
    expected = [tagger.tag(text).sentences[0].tokens for text, _ in dev]
    assert not any("xiq" in tokens for tokens in expected)
    reader = load_archive(archive).validation_dataset_reader
    assert [i["tokens"].metadata.tokens for i in reader.read(export(dev, "dev"))] == expected
    words = (tmp_path / "run/vocabulary/de_words.txt").read_text().split()[1:]
    assert set(words) == {t for text, _ in pairs for t in tagger.tag(text).sentences[0].tokens}


def test_the_reader_normalises_tokens(write):
    [instance] = CrosslingReader("xx").read(write("Ko\u0308ln B-LOC\nBo\u00adnn B-LOC\n"))
    assert instance["tokens"].metadata.tokens == ("Köln", "Bonn")
