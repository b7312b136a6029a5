"""From the contents of a file to the passages that the tagger takes."""

import logging
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from crossling_ner.corpus import Sentence
from crossling_ner.corpus.documents.contents import BadRow, Pause, Prose, Row
from crossling_ner.corpus.documents.details import NO_DETAILS, Details
from crossling_ner.corpus.documents.walking import OpenFile
from crossling_ner.errors import UserError
from crossling_ner.tagging.passages import Passage
from crossling_ner.tagging.tagger import Tagger
from crossling_ner.text.splitter import TextSentence

logger = logging.getLogger(__name__)

_MOST_SENTENCES_JOINED = 10


class Origin(NamedTuple):
    """Where a passage is from."""

    file: str
    kind: str
    line: int | None = None
    """Set if offsets count within one row or one sentence of tokens, and not in the whole file."""
    has_own_tokens: bool = False
    details: Details = NO_DETAILS
    """`details.at(entity.start)` gives a mention's page, speaker, time and the row's own cells."""


class PassageReader:
    """
    Args:
        tagger: Its rules split the text.
        language: For text that names no language, or one that the model lacks.
        skip_bad_rows: Log a row that cannot be tagged, and go on with its file.
        runs_on: Says of a sentence whether the next one must stay in the same passage.
    """

    def __init__(
        self,
        tagger: Tagger,
        language: str | None,
        *,
        skip_bad_rows: bool = False,
        runs_on: Callable[[str], bool] | None = None,
    ) -> None:
        self.bad_rows = 0
        self._tagger = tagger
        self._asked_language = language
        self._language = tagger.choose_language(language)
        self._skip_bad_rows = skip_bad_rows
        self._runs_on = runs_on

    def passages(self, file: OpenFile) -> Iterator[tuple[Origin, Passage] | Pause]:
        """A passage for each row of `file`, or for each sentence if it has no rows."""
        running_text = _RunningText()
        for content in file.contents:
            if isinstance(content, Prose):
                origin = Origin(file.path, file.kind)
                for passage in self._of_prose(content.pieces, running_text):
                    if content.details:
                        end = passage.offset + len(passage.text)
                        details = content.details.between(passage.starts[0][0], end)
                        origin = origin._replace(details=details)
                    yield origin, replace(passage, document=file.path)
            elif isinstance(content, Sentence):
                origin = Origin(file.path, file.kind, next(iter(content.lines), None), True)
                yield origin, _within(file, Passage.of_tokens(content, self._language))
            elif isinstance(content, Row):
                yield from self._of_row(content, file)
            elif isinstance(content, BadRow):
                self._pass_over(content.error)
            else:
                yield content

    def _of_prose(self, pieces: Iterable[str], text: "_RunningText") -> Iterator[Passage]:
        """Each passage begins with the space before its sentence, so together they are the text."""
        shift = text.length_read
        held: list[TextSentence] = []

        def passage() -> Passage:
            offset = text.offset
            own = text.take(held[-1].starts[-1] + len(held[-1].tokens[-1]))
            return Passage.of_text(own, self._language, held, offset)

        for sentence in self._tagger.splitter(self._language).sentences(text.keep(pieces)):
            if shift:
                sentence = TextSentence(sentence.tokens, [shift + n for n in sentence.starts])
            held.append(sentence)
            may_wait = len(held) < _MOST_SENTENCES_JOINED
            if not (may_wait and self._runs_on and self._runs_on(" ".join(sentence.tokens))):
                yield passage()
                held = []
        if held:
            yield passage()

    def _of_row(self, row: Row, file: OpenFile) -> Iterator[tuple[Origin, Passage]]:
        file = file._replace(path=row.file_name(file.path))
        try:
            if row.is_one_sentence:
                text = row.request["text"]
                tokens = self._tagger.splitter(self._language).tokens(text)
                passage = Passage.of_text(text, self._language, [tokens])
            else:
                passage = self._tagger.passage_from_json(row.request, self._asked_language)
        except UserError as error:
            is_foreign = row.request.get("language") not in (None, "", *self._tagger.languages)
            cure = (
                "; --language says which to use" if is_foreign and not self._asked_language else ""
            )
            self._pass_over(UserError(f"{error}{cure}", file.path, row.line))
            return
        lists = (row.request.get(key) for key in ("tokens", "words"))
        has_own_tokens = any(
            own == list(s.tokens) for own in lists if own for s in passage.sentences
        )
        origin = Origin(file.path, file.kind, row.line, has_own_tokens, row.details)
        yield origin, _within(file, replace(passage, extra=row.fields))

    def _pass_over(self, error: UserError) -> None:
        if not self._skip_bad_rows:
            fault = str(error).removeprefix(f"{error.path}:{error.line}: ")
            raise UserError(f"{fault} (--skip-bad-rows goes on)", error.path, error.line)
        self.bad_rows += 1
        logger.warning(error)


def _within(file: OpenFile, passage: Passage) -> Passage:
    """No document runs on into the next file."""
    return replace(passage, document=(file.path, passage.document))


class _RunningText:
    """The part of a file's text that has gone to the splitter but is in no passage yet."""

    def __init__(self) -> None:
        self.offset = 0
        self.length_read = 0
        self._pieces: list[str] = []

    def keep(self, pieces: Iterable[str]) -> Iterator[str]:
        for piece in pieces:
            self._pieces.append(piece)
            self.length_read += len(piece)
            yield piece

    def take(self, end: int) -> str:
        """The text up to the file's offset `end`."""
        text, length = "".join(self._pieces), end - self.offset
        self._pieces, self.offset = [text[length:]], end
        return text[:length]
