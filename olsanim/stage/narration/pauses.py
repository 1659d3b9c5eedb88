"""Finding where each sentence of a recording ends, from its pauses and the sentences' lengths."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ols_core.arrays import Floats
from olsanim.output.sound import SAMPLE_RATE
from olsanim.stage.narration.mastering import Speech

_WINDOW = 0.02  # seconds
_SHORTEST_PAUSE = 0.16
_LETTERS_IN_A_DIGIT = 7
# How far a sentence's length is expected to stray from its share: a part of that share, and some seconds.
_SPREAD = 0.12
_LEAST_SPREAD = 0.2
# What a second of pause is worth, in squares of that spread. More than one second is worth no more.
_WORTH_OF_A_PAUSE = 12.0


def sentence_starts(speech: Speech, sentences: Sequence[str]) -> list[float]:
    """The second at which each sentence after the first begins.

    It picks long pauses that give each sentence about its share of the speaking. Where there is no such
    pause, the shares alone decide.
    """
    is_voiced = _voiced_windows(speech)
    spoken_by = np.concatenate([[0], np.cumsum(is_voiced)]) * _WINDOW
    lengths = np.array(
        [len(words) + (_LETTERS_IN_A_DIGIT - 1) * sum(map(str.isdigit, words)) for words in sentences]
    )
    shares = lengths / lengths.sum() * spoken_by[-1]

    # The pause that comes just before each window. It is zero but for those in which the voice returns.
    voiced = np.flatnonzero(is_voiced)
    pause_before = np.zeros(len(spoken_by))
    pause_before[voiced[1:]] = (np.diff(voiced) - 1) * _WINDOW
    by_share = np.searchsorted(spoken_by, np.cumsum(shares[:-1]))
    places = np.unique([0, *np.flatnonzero(pause_before >= _SHORTEST_PAUSE), *by_share, len(is_voiced)])
    worth = _WORTH_OF_A_PAUSE * np.minimum(pause_before[places], 1)
    return [float(places[end] * _WINDOW) for end in _best_ends(spoken_by[places], worth, shares)[:-1]]


def _best_ends(spoken_by: Floats, worth: Floats, shares: Floats) -> list[int]:
    """For each share, the place at which it ends, by dynamic programming. The last ends at the last place."""
    between = spoken_by[np.newaxis] - spoken_by[:, np.newaxis]
    cost = np.where(np.arange(len(spoken_by)) == 0, 0, np.inf)
    is_later = np.triu(np.ones_like(between), 1)
    best_starts = []
    for share in shares:
        misfit = ((between - share) / (_SPREAD * share + _LEAST_SPREAD)) ** 2 - worth * is_later
        totals = cost[:, np.newaxis] + np.where(is_later.T, np.inf, misfit)
        best_starts.append(totals.argmin(axis=0))
        cost = totals.min(axis=0)
    ends = [len(spoken_by) - 1]
    for starts in reversed(best_starts[1:]):
        ends.insert(0, int(starts[ends[0]]))
    return ends


def _voiced_windows(speech: Speech) -> NDArray[np.bool]:
    size = round(_WINDOW * SAMPLE_RATE)
    windows = np.pad(speech, (0, -len(speech) % size)).reshape(-1, size)
    decibels = 10 * np.log10(np.mean(windows**2, axis=1) + 1e-12)
    room, voice = np.percentile(decibels, [5, 95])
    # Well under the voice, and yet clear of a noisy room.
    return np.asarray(decibels > np.clip(room + 6, voice - 30, voice - 10))
