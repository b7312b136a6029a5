"""From the timed utterances of a transcript to running text, and which tiers hold them."""

import logging
import re
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from itertools import combinations
from statistics import median
from typing import NamedTuple

from crossling_ner.corpus.documents.answers import named_in
from crossling_ner.corpus.documents.building import PARAGRAPH_END, TextBuilder
from crossling_ner.corpus.documents.contents import Prose, TextSource
from crossling_ner.corpus.documents.details import clock_time
from crossling_ner.corpus.documents.whole_files import check_limit
from crossling_ner.errors import UserError, locate, shorten
from crossling_ner.text.characters import is_spaced

logger = logging.getLogger(__name__)

MAX_TRANSCRIPT_BYTES = 50_000_000
MAX_UTTERANCES = 500_000
MAX_TIERS = 1000

_PAUSE = 0.5  # seconds between two words that end an utterance
# The words by which ELAN's templates, Toolbox, FLEx and forced aligners name their tiers.
_SPEECH = re.compile(
    r"tx|txt|text|utt|utterances?|transcri\w*|trs|orth\w*|ort|speech|sentences?|phrases?|words?"
    r"|default|po|wd|mot"
)
_NOT_SPEECH = re.compile(
    r"gloss\w*|gls|gl|ge|gn|ft[a-z]?|free|lit|transl\w*|tradu\w*|übersetzung|перевод|notes?|nt"
    r"|comments?|mb|morph\w*|pos|ps|msa|cf|hn|ref|id|segnum|phones?|phonemes?|phonetics?|ipa|mau"
    r"|kan|segments?|syllables?|tones?|gestures?|gaze|title|punct"
)
_NO_WORDS = re.compile(r"<[^<>]{0,10}>|sil|sp|[\W_]*")
_IDENTIFIER = re.compile(r"\S*\d\S{0,3}")


class Utterance(NamedTuple):
    text: str
    start: float | None = None
    end: float | None = None
    speaker: str | None = None
    runs_on: bool = False
    """Whether it goes on with the sentence before it, if that is the same speaker's."""


class Tier(NamedTuple):
    name: str
    utterances: Sequence[Utterance]
    kind: str = ""
    """The name of its type."""
    participant: str | None = None
    ancestors: tuple[str, ...] = ()


def prose_of_utterances(utterances: Iterable[Utterance], path: str) -> Prose:
    builder, speaker = TextBuilder(path), None
    for count, each in enumerate(utterances, 1):
        check_limit(count, MAX_UTTERANCES, "utterances", path)
        joint = "\n" if each.runs_on and each.speaker == speaker else PARAGRAPH_END
        time = None if each.start is None else clock_time(each.start)
        builder.add(each.text, joint, speaker=each.speaker, time=time)
        speaker = each.speaker
    return builder.prose()


def prose_of_tiers(tiers: Sequence[Tier], source: TextSource) -> Prose:
    """The utterances of the tiers that `source` names, or else of those that hold the speech."""
    check_limit(len(tiers), MAX_TIERS, "tiers", source.path)
    filled = [tier for tier in map(_with_words_only, tiers) if tier.utterances]
    if not filled:
        raise UserError("has no tier with any text; transcribe it first", source.path)
    chosen = _named(filled, source) if source.tier else _speech(filled, source.path)
    turns = [turn for tier in chosen for turn in _turns(tier)]
    if all(turn[0].start is not None for turn in turns):
        turns.sort(key=lambda turn: turn[0].start or 0)
    return prose_of_utterances((each for turn in turns for each in turn), source.path)


def _with_words_only(tier: Tier) -> Tier:
    tidied = (each._replace(text=" ".join(each.text.split())) for each in tier.utterances)
    return tier._replace(utterances=[u for u in tidied if not _NO_WORDS.fullmatch(u.text)])


def _named(tiers: Sequence[Tier], source: TextSource) -> list[Tier]:
    """A name may leave out the speaker after `@`, or be that of the tiers' type."""
    found: dict[int, Tier] = {}
    for name in named_in(source.tier or "", [tier.name for tier in tiers]):
        exact = {n: tier for n, tier in enumerate(tiers) if tier.name == name}
        found |= exact or {
            n: tier
            for n, tier in enumerate(tiers)
            if name.lower() in map(str.lower, (tier.name, tier.name.split("@")[0], tier.kind))
        }
    # The files of a folder may each have only some of the speakers.
    if not found:
        raise _which_tier(f"no tier {source.tier!r} has any text", tiers, source.path)
    _say_chosen(list(found.values()), tiers, source.path)
    return list(found.values())


def _speech(tiers: Sequence[Tier], path: str) -> list[Tier]:
    possible = [tier for tier in tiers if not _is_surely_no_speech(tier)] or list(
        tiers[: len(tiers) == 1]
    )
    names = {tier.name for tier in possible}
    said_to_be = {tier.name for tier in possible if _is_named(_SPEECH, tier.name)}
    # What hangs from an utterance is its words, its glosses or its translation.
    possible = [tier for tier in possible if names.isdisjoint(tier.ancestors)]
    losers: set[str] = set()
    doubts = []
    for one, other in combinations(possible, 2):
        if _are_parallel(one, other):
            ranks = [(t.name in said_to_be, not _is_word_tier(t)) for t in (one, other)]
            if ranks[0] == ranks[1]:
                doubts.append({one.name, other.name})
            else:
                losers.add(one.name if ranks[0] < ranks[1] else other.name)
    if not possible or any(map(losers.isdisjoint, doubts)):
        raise _which_tier("it is not clear which tiers hold the utterances", tiers, path)
    chosen = [tier for tier in possible if tier.name not in losers]
    _say_chosen(chosen, tiers, path)
    return chosen


def _say_chosen(chosen: Sequence[Tier], tiers: Sequence[Tier], path: str) -> None:
    names = [tier.name for tier in chosen]
    if others := [tier.name for tier in tiers if tier.name not in names]:
        read, unread = (shorten(", ".join(each), 100) for each in (names, others))
        logger.info(locate(f"read the tiers {read}, not {unread}; --tier chooses others", path))


def _which_tier(fault: str, tiers: Sequence[Tier], path: str) -> UserError:
    listed = ", ".join(f"{t.name} ({shorten(t.utterances[0].text, 30)})" for t in tiers[:30])
    message = f"{fault}; give --tier with one or more, with commas between them, of {listed}"
    return UserError(message, path, cause="tier", choices=[tier.name for tier in tiers])


def _is_named(pattern: re.Pattern[str], name: str) -> bool:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name.split("@")[0]).lower()
    return any(map(pattern.fullmatch, re.findall(r"[^\W\d_]+", spaced)))


def _is_surely_no_speech(tier: Tier) -> bool:
    # A speaker's initials may spell a marker, as PS and FT do.
    is_speaker = tier.name == tier.participant or (tier.name.isupper() and len(tier.name) < 4)
    is_type_telling = not _is_named(_SPEECH, tier.name) and (tier.ancestors or len(tier.kind) > 3)
    return (
        (_is_named(_NOT_SPEECH, tier.name) and not (is_speaker and not tier.ancestors))
        or bool(is_type_telling and _is_named(_NOT_SPEECH, tier.kind))
        or all(_IDENTIFIER.fullmatch(each.text) for each in tier.utterances)
    )


def _is_word_tier(tier: Tier) -> bool:
    texts = [each.text for each in tier.utterances[:200]]
    return median(" " in text or (len(text) > 8 and not is_spaced(text)) for text in texts) == 0


def _are_parallel(one: Tier, other: Tier) -> bool:
    """Whether two tiers say something of the same stretches of time, as two speakers seldom do."""
    speakers = [_stated_speaker(one), _stated_speaker(other)]
    if all(speakers) and speakers[0] != speakers[1]:
        return False
    return _is_mostly_within(one, other) or _is_mostly_within(other, one)


def _is_mostly_within(one: Tier, other: Tier) -> bool:
    spans = sorted((each.start or 0, each.end or 0) for each in other.utterances[:300])
    middles = [((each.start or 0) + (each.end or 0)) / 2 for each in one.utterances[:100]]
    before = ((middle, bisect_right(spans, (middle, float("inf")))) for middle in middles)
    return 2 * sum(n > 0 and middle <= spans[n - 1][1] for middle, n in before) > len(middles)


def _stated_speaker(tier: Tier) -> str | None:
    """As ELAN's files say it, or as in the names `tx@Asha` and `Asha - words`."""
    named = re.fullmatch(r".*@(.+)|(.+) - words", tier.name)
    return tier.participant or (named and (named[1] or named[2]))


def _turns(tier: Tier) -> list[list[Utterance]]:
    """The utterances, or on a tier of single words the runs of them between pauses."""
    is_plain_name = not (_is_named(_SPEECH, tier.name) or _is_named(_NOT_SPEECH, tier.name))
    speaker = _stated_speaker(tier) or (tier.name if is_plain_name else None)
    has_words = _is_word_tier(tier)
    turns: list[list[Utterance]] = []
    for each in tier.utterances:
        follows = turns and (each.start or 0) - (turns[-1][-1].end or 0) < _PAUSE
        if not (has_words and follows):
            turns.append([])
        turns[-1].append(each._replace(speaker=speaker, runs_on=bool(turns[-1])))
    return turns
