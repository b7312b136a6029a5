"""What is said in SRT and WebVTT subtitles."""

import html
import re
from collections.abc import Iterator

from crossling_ner.corpus.documents.contents import Prose, TextSource
from crossling_ner.corpus.documents.utterances import (
    MAX_TRANSCRIPT_BYTES,
    MAX_UTTERANCES,
    Utterance,
    prose_of_utterances,
)
from crossling_ner.corpus.documents.whole_files import check_limit, read_whole
from crossling_ner.errors import UserError

_TIME = r"\d{1,4}(?::\d{1,2}){1,2}(?:[.,]\d{1,3})?"
TIMING = re.compile(rf"^[ \t]{{0,8}}({_TIME})[ \t]*--?>[ \t]*({_TIME}).*$", re.M)

_PAUSE = 2.0  # seconds between two cues, after which no sentence goes on
_EMPTY_LINE = re.compile(r"\n\n+")
_NOT_A_CUE = re.compile(r"(?:NOTE|STYLE|REGION)\b")
_VOICE = re.compile(r"<v(?:\.[^\s<>]*)?\s([^<>]*)>")
_MARKUP = re.compile(r"<rt>[^<]*|</?[A-Za-z\d][^<>]*>|\{[\\/][^{}]*\}|\{[biu]\}")
_WORD_TIME = re.compile(rf"<{_TIME}>")
_NEW_SPEAKER = re.compile(r"[-–—] ?(?=\S)|>>+ ?")
_LABEL = re.compile(r"([^\s:][^:]{0,40}): (?=\S)")


def read_subtitles(source: TextSource) -> Prose:
    """A sentence may run on from cue to cue, until a pause or another speaker."""
    text = read_whole(source.path, source.options.encoding, MAX_TRANSCRIPT_BYTES)
    check_limit(text.count("->"), MAX_UTTERANCES, "cues", source.path)
    _, *parts = TIMING.split(text)
    if not parts:
        raise UserError("has no subtitles with times; if it is text, name it .txt", source.path)
    is_vtt = text.lstrip().startswith("WEBVTT")
    last = len(parts) - 3
    cues = [
        (_seconds(parts[n]), _seconds(parts[n + 1]), _lines(parts[n + 2], is_vtt, n == last))
        for n in range(0, len(parts), 3)
    ]
    # Meeting programs begin every cue with its speaker.
    are_labelled = len(cues) > 1 and all(_LABEL.match(lines[0]) for *_, lines in cues if lines)
    rolls_up = _WORD_TIME.search(text) is not None
    return prose_of_utterances(_utterances(cues, are_labelled, rolls_up), source.path)


def _seconds(time: str) -> float:
    return sum(float(n) * 60**p for p, n in enumerate(reversed(time.replace(",", ".").split(":"))))


def _lines(after_timing: str, is_vtt: bool, is_last: bool) -> list[str]:
    """A cue's lines, out of all that stands before the next cue's times."""
    blocks = _EMPTY_LINE.split(after_timing.rstrip(" \t"))
    own = [blocks[0], *(block for block in blocks[1:] if not (is_vtt and _NOT_A_CUE.match(block)))]
    lines = [line.strip() for block in own for line in block.split("\n") if line.strip()]
    has_name = is_vtt and len(own) > 1 and own[-1].strip()
    if lines and not is_last and (has_name or (lines[-1].isdecimal() and own[-1].strip())):
        lines.pop()  # the next cue's number or name
    return lines


def _utterances(
    cues: list[tuple[float, float, list[str]]], are_labelled: bool, rolls_up: bool
) -> Iterator[Utterance]:
    """With `rolls_up`, as in automatic captions, each cue repeats the line before it."""
    said, ended = "", 0.0
    for start, end, lines in cues:
        speaker, runs_on = None, start - ended < _PAUSE
        ended = end
        if are_labelled and lines and (label := _LABEL.match(lines[0])) and "<" not in label[1]:
            speaker, lines = label[1], [lines[0][label.end() :], *lines[1:]]
        for line in lines:
            for number, part in enumerate(_VOICE.split(line)):
                if number % 2:
                    speaker = html.unescape(part).strip()
                    continue
                text = " ".join(html.unescape(_MARKUP.sub("", part)).split())
                if dash := _NEW_SPEAKER.match(text):
                    text, runs_on = text[dash.end() :], False
                if text and not (rolls_up and text == said):
                    yield Utterance(text, start, end, speaker, runs_on)
                    said, runs_on = text, True
