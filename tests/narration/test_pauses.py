"""A recording's sentences are found from its pauses."""

import numpy as np
import pytest

from olsanim.output.sound import SAMPLE_RATE
from olsanim.stage.narration.pauses import sentence_starts


def hum(seconds):
    return 0.3 * np.sin(np.arange(round(seconds * SAMPLE_RATE)) / 20)


def rest(seconds):
    return np.zeros(round(seconds * SAMPLE_RATE))


@pytest.mark.parametrize("seed", range(20))
def test_sentences_are_told_from_commas_at_an_uneven_pace_in_a_noisy_room(seed):
    random = np.random.default_rng(seed)
    sentences = ["x" * length for length in random.integers(30, 100, 8)]
    pieces = [rest(random.uniform(0, 2))]
    starts = []
    for sentence in sentences:
        starts.append(sum(map(len, pieces)) / SAMPLE_RATE)
        seconds = len(sentence) / 15 * random.uniform(0.85, 1.15)
        comma = random.uniform(0.2, 0.8)
        pieces += [hum(comma * seconds), rest(random.uniform(0.1, 0.5))]
        pieces += [hum((1 - comma) * seconds), rest(random.uniform(0.5, 1.5))]
    speech = np.concatenate(pieces)
    speech += random.normal(0, 0.01, len(speech))
    assert sentence_starts(speech, sentences) == pytest.approx(starts[1:], abs=0.04)


def test_with_no_pauses_the_lengths_decide_and_a_digit_counts_as_a_word():
    assert sentence_starts(hum(8), ["x" * 14, "12", "x" * 28]) == pytest.approx([2, 4], abs=0.04)


def test_a_recording_far_too_short_still_gives_each_sentence_a_start_in_order():
    starts = sentence_starts(hum(0.05), ["A sentence."] * 9)
    assert len(starts) == 8
    assert starts == sorted(starts)
