"""Writing a table as word2vec text."""

import logging
import re
from collections.abc import Iterator

from crossling_ner.vectors.table import VectorTable

logger = logging.getLogger(__name__)

_WORDS_AT_A_TIME = 5000


def as_word2vec(table: VectorTable) -> Iterator[str]:
    words = [word for word in table.words if not re.search(r"[ \t\r\n]", word)]
    if left_out := len(table.words) - len(words):
        logger.warning(
            "%d words hold spaces, which word2vec's format cannot, and are left out", left_out
        )
    yield f"{len(words)} {table.width}\n"
    pattern = "%s" + " %.6g" * table.width + "\n"
    for start in range(0, len(words), _WORDS_AT_A_TIME):
        block = words[start : start + _WORDS_AT_A_TIME]
        for word, vector in zip(block, table.lookup(block).tolist(), strict=True):
            yield pattern % (word, *vector)
