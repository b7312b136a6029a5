"""BilBOWA's monolingual part against gensim's skip-gram: one epoch of German, at equal settings."""

import os
import tempfile

from common import race, report_speeds
from gensim.models import Word2Vec
from record import record

from crossling_ner.vectors.bilbowa import Settings, bilbowa_vectors
from crossling_ner.vectors.plain_text import LINE_END, default_text, encode_text

if __name__ == "__main__":
    settings = Settings(epochs=1, threads=os.cpu_count())
    text = encode_text([default_text("de")], min_count=5, max_words=10**9)
    (ids,) = text.files
    with tempfile.NamedTemporaryFile("w", encoding="utf-8") as file:
        # gensim gets the same tokens, through `corpus_file`, its quickest way in.
        file.writelines("\n" if n == LINE_END else f"w{n} " for n in ids.tolist() if n >= LINE_END)
        file.flush()
        rival = Word2Vec(
            sg=1,
            vector_size=settings.width,
            window=settings.window,
            negative=settings.negatives,
            sample=settings.sample,
            alpha=settings.rate,
            workers=settings.threads,
        )
        rival.build_vocab(corpus_file=file.name)
        tokens = rival.corpus_total_words
        times = race(
            {
                "bilbowa": lambda: bilbowa_vectors({"de": text}, [], settings),
                "gensim": lambda: rival.train(corpus_file=file.name, total_words=tokens, epochs=1),
            }
        )
    print(f"{settings.threads} threads, {len(text.words):,} words, {tokens:,} tokens")
    record("skip_gram", report_speeds(times, tokens))
