"""A careful model's second opinion on types."""

import itertools

import numpy as np
import pytest

import crossling_ner
from crossling_ner.corpus import Sentence, Span
from crossling_ner.corpus.schemes import scheme_named
from crossling_ner.corpus.sentence import NO_NAME
from crossling_ner.fitting import careful
from crossling_ner.learning import classifying_types
from crossling_ner.learning.classifying_types import fit_type_classifier, helps, mended_and_spoiled
from crossling_ner.learning.examples import Example
from crossling_ner.learning.retyping import tags_for
from crossling_ner.runtime.cascade import Halves
from crossling_ner.runtime.lattice import ChainLattice
from crossling_ner.runtime.mixture import careful_half, quick_half
from crossling_ner.runtime.opening import open_model
from crossling_ner.runtime.packing import Packing
from crossling_ner.runtime.search import Search
from crossling_ner.runtime.tag_set import TagSet
from crossling_ner.runtime.type_classifier import TypeClassifier, views_of_names
from tests.fitting.test_careful import fit, tagged

pytestmark = pytest.mark.usefixtures("tiny_careful")


def states(sentences):
    """A fixed random state for each word."""
    generators = [np.random.default_rng(list(word.encode())) for s in sentences for word in s]
    return np.array([each.normal(size=30) for each in generators], np.float32)


def naming(**names):
    return [
        Example("swa", ("ni", *name.split()), (Span(1, 2 + name.count(" "), kind),), frozenset())
        for kind, own in names.items()
        for name in own
    ]


def views_in(examples):
    return [view for e in examples for view in views_of_names(states([e.tokens]), e.spans)]


def types_given(classifier, examples):
    return [classifier.types[row.argmax()] for row in classifier.scores(views_in(examples))]


def as_examples(sentences):
    return [Example("swa", s.tokens, s.spans, frozenset({"PER", "LOC"})) for s in sentences]


EXAMPLES = naming(BAND=["Sauti Sol", "Elani", "Just a Band", "Wasafi", "Yamoto"], SONG=["Malaika"])


def test_it_is_scikit_learns_ridge_regression_with_rare_types_weighted_up():
    ridge = pytest.importorskip("sklearn.linear_model").Ridge(alpha=0.7, fit_intercept=False)
    classifier = fit_type_classifier(EXAMPLES, states)
    wanted, weights = np.eye(2)[[0] * 5 + [1]], np.array([5**-0.8] * 5 + [1])
    prior = np.average(wanted, axis=0, weights=weights)
    ridge.fit(classifier.features(views_in(EXAMPLES)), wanted - prior, weights / weights.mean())
    unseen = views_in(naming(BAND=["Sauti", "Jambo Bwana"]))
    expected = ridge.predict(classifier.features(unseen)) + prior
    assert classifier.scores(unseen) == pytest.approx(expected, abs=1e-5)


def test_what_is_marked_as_no_name_is_no_type():
    assert fit_type_classifier(naming(**{NO_NAME: ["leo"]}), states) is None


def test_a_few_corrections_are_learned_and_the_rest_is_kept():
    corrections = naming(ALBUM=["Mwanzo"], SONG=["Jambo"])
    classifier = fit_type_classifier(corrections, states, fit_type_classifier(EXAMPLES, states))
    known = [*EXAMPLES, *corrections]
    assert types_given(classifier, known) == [example.spans[0].type for example in known]


@pytest.mark.parametrize("seed", range(3))
def test_the_chances_of_each_type_are_those_of_all_paths(seed):
    scheme, random = scheme_named("iobes"), np.random.default_rng(seed)
    tags = TagSet(tags_for("AB", scheme), scheme, {"swa": ["A", "B"]})
    emissions, penalties = random.normal(size=(len(tags), 3)), tags.penalties()
    start, end = penalties[tags.outside], penalties[:, tags.outside]
    transitions = penalties + random.normal(size=penalties.shape)
    weights = {}
    for path in itertools.product(range(len(tags)), repeat=3):
        score = start[path[0]] + transitions[path[:-1], path[1:]].sum() + end[path[-1]]
        spelled = " ".join(str(tags.tags[state]) for state in path)
        weights[spelled] = np.exp(score + emissions[path, range(3)].sum())

    def chance(part):
        return sum(w for path, w in weights.items() if part(path)) / sum(weights.values())

    expected = [
        [chance(lambda path, k=kind: path.startswith(f"B-{k} E-{k}")) for kind in "BA"],
        [chance(lambda path, k=kind: path.endswith(f"S-{k}")) for kind in "BA"],
    ]
    spans = [Span(0, 2, "A"), Span(2, 3, "A")]
    lattice = ChainLattice(Packing([3]), emissions, start, transitions, end)
    chances = Search(tags, "viterbi").chances_of_types(lattice, [spans], ["B", "A"])
    assert chances == pytest.approx(np.array(expected))


@pytest.mark.parametrize(
    ("counts", "share_tried", "expected"),
    [
        ([(0, 0), (0, 0)], 1, False),
        ([(7, 4), (5, 5)], 1, False),
        ([(20, 9), (10, 6)], 1, True),
        ([(20, 9), (10, 6)], 0.1, False),
    ],
)
def test_only_a_gain_over_chance_counts(counts, share_tried, expected):
    assert helps(counts, share_tried) is expected


def test_it_changes_types_of_its_own_language_and_never_edges(tmp_path, monkeypatch):
    model = open_model(fit(tmp_path, tagged(12)).model)
    halves, right = Halves(quick_half(model), careful_half(model)), as_examples(tagged(9))
    places = [e._replace(spans=[s._replace(type="LOC") for s in e.spans]) for e in right]
    fitted = fit_type_classifier(right, halves.states)
    contrary = fitted._replace(bias=np.array([0, 100]))

    def spans(classifier):
        found = halves.find([Sentence(e.tokens) for e in right], "swa", 0.1, classifier)
        assert all(0.5 < confidence <= 1 for each in found for confidence in each.confidences)
        return [each.spans for each in found]

    assert spans(contrary) == [example.spans for example in places]
    assert spans(contrary._replace(language="eng")) == spans(None) == [[*e.spans] for e in right]
    monkeypatch.setattr(classifying_types, "fit_type_classifier", lambda *_: contrary)
    assert mended_and_spoiled(halves, [], right, 0.1) == (0, 9)
    assert mended_and_spoiled(halves, [], places, 0.1) == (9, 0)


def test_a_model_has_it_only_if_it_helps_and_keeps_it_when_continued(tmp_path, monkeypatch):
    def classifier_of(result):
        return TypeClassifier.within(careful_half(open_model(result.model)))

    monkeypatch.setattr(careful, "best_share", lambda _: 0.5)
    assert classifier_of(fit(tmp_path / "needless", tagged(20))) is None

    monkeypatch.setattr(careful, "helps", lambda *_, **__: True)
    first = fit(tmp_path / "first", tagged(20))
    assert classifier_of(first).types == ["PER", "LOC"]
    assert "a linear classifier of types" in str(first.tagger.card)
    found = crossling_ner.load(first.model).tag("Neema alifika Moshi saa 3").entities
    assert [(name.text, name.type) for name in found] == [("Neema", "PER"), ("Moshi", "LOC")]

    more = [Sentence(("Tanesco", "ni", "kampuni"), (Span(0, 1, "ORG"),))]
    continued = fit(tmp_path / "continued", more, base=True, start_from=first.model)
    assert classifier_of(continued).types == ["PER", "LOC", "ORG"]
