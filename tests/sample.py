from crossling_ner.corpus.source import Source


def sample(corpus, split="test"):
    """The sentences of one of the toy sample's corpora."""
    return Source(corpus, split=split).read().sentences
