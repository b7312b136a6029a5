"""Tagging with a careful model, whose quick half sends on the sentences that it doubts."""

from collections import defaultdict
from collections.abc import Sequence

from crossling_ner.corpus import Sentence
from crossling_ner.runtime.embedders.frozen_transformer import states_read_by
from crossling_ner.runtime.lattice import ChainLattice, Lattice, Weights
from crossling_ner.runtime.mixture import careful_half, mixture_of, quick_half
from crossling_ner.runtime.network import Network
from crossling_ner.runtime.neural import NeuralNetwork
from crossling_ner.runtime.parts import build
from crossling_ner.runtime.search import Found, Search
from crossling_ner.runtime.stored import StoredModel
from crossling_ner.runtime.type_classifier import TypeClassifier, views_of_names


class Halves:
    """The networks of a `quick` and a `careful` half."""

    def __init__(self, quick: StoredModel, careful: StoredModel) -> None:
        self.states = states_read_by(careful)
        kinds = {"crossling_tagger": NeuralNetwork}
        self.quick, self.careful = (build(kinds, half.config, half) for half in (quick, careful))

    def lattices(
        self, sentences: Sequence[Sentence], language: str
    ) -> tuple[Search, ChainLattice, ChainLattice]:
        """What reads entities from a lattice, the quick half's, and the careful half's."""
        # Now, while the transformer may use every core; a network keeps to one.
        self.states([sentence.tokens for sentence in sentences])
        search, quick = self.quick.lattice(sentences, language)
        other_search, careful = self.careful.lattice(sentences, language)
        assert isinstance(quick, ChainLattice)
        assert isinstance(careful, ChainLattice)
        order = [other_search.tags.tags.index(tag) for tag in search.tags.tags]
        return search, quick, careful.of_states(order)

    def find(
        self,
        sentences: Sequence[Sentence],
        language: str,
        careful_share: float,
        classifier: TypeClassifier | None,
    ) -> list[Found]:
        """The entities of the mixture, whose types a `classifier` of this `language` may change."""
        search, quick, careful = self.lattices(sentences, language)
        lattice = mixed(quick, careful, careful_share)
        found = search.find(lattice, language)
        spans = [each.spans for each in found]
        if not (classifier and classifier.language == language and any(spans)):
            return found
        views = [
            view
            for sentence, own in zip(sentences, spans, strict=True)
            for view in views_of_names(self.states([sentence.tokens]), own)
        ]
        chances = search.chances_of_types(lattice, spans, classifier.types)
        rows = iter(classifier.reweighed(chances, views))
        for own, confidences in found:
            for number, (span, row) in enumerate(zip(own, rows, strict=False)):
                if span.type in classifier.types:
                    own[number] = span._replace(type=classifier.types[row.argmax()])
                    confidences[number] = min(1.0, float(row.max()))
        return found


def mixed(quick: ChainLattice, careful: ChainLattice, careful_share: float) -> Lattice:
    """The weighted mean of the halves' scores."""
    if careful_share in (0, 1):
        return careful if careful_share else quick
    return ChainLattice.weighted_sum([quick, careful], [1 - careful_share, careful_share])


class Cascade(Network):
    """A sentence's own doubt decides, so it gets the same entities alone and in any collection."""

    def __init__(self, model: StoredModel) -> None:
        self._mixture = mixture_of(model)
        careful = careful_half(model)
        self._halves = Halves(quick_half(model), careful)
        self._classifier = TypeClassifier.within(careful)
        self.tags = self._halves.quick.tags

    def find(self, sentences: Sequence[Sentence], language: str) -> list[Found]:
        search, lattice = self._halves.quick.lattice(sentences, language)
        found = search.find(lattice, language)
        sent_by_share = defaultdict(list)
        for number, doubts in enumerate(search.doubts(lattice, language)):
            if doubts.mean() >= self._mixture.least_doubt:
                sent_by_share[self._mixture.share_for(sentences[number].tokens)].append(number)
        for share, sent in sent_by_share.items():
            doubted = [sentences[number] for number in sent]
            results = self._halves.find(doubted, language, share, self._classifier)
            for number, result in zip(sent, results, strict=True):
                found[number] = result
        return found

    def doubts(self, sentences: Sequence[Sentence], language: str) -> list[Weights]:
        """The quick half's, since choosing what to mark must not wait for the transformer."""
        return self._halves.quick.doubts(sentences, language)

    def forget(self) -> None:
        self._halves.quick.forget()
        self._halves.careful.forget()
