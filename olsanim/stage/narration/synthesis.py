"""Speaking sentences with a Piper voice."""

import json
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cached_property
from importlib.metadata import version
from importlib.util import find_spec
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from tqdm import tqdm

from olsanim.errors import UserError
from olsanim.output.sound import SAMPLE_RATE
from olsanim.stage.narration.cache import SpeechCache
from olsanim.stage.narration.mastering import mastered, resampled, utterance_of
from olsanim.stage.narration.models import digest_of, find_model
from olsanim.stage.narration.vocabulary import Vocabulary
from olsanim.stage.narration.voice import LEAD, TAIL, Delivery, Passage, Utterance, config_of, files_of

if TYPE_CHECKING:
    from piper import PiperVoice

# Piper's voices read at about 175 words a minute, which is brisk for a lecture.
PACE = 0.9
# Beyond these a voice drawls or gabbles, so --speed then changes only the pauses and the motions.
SPEED_LIMITS = (0.75, 1.5)
PAUSE_AFTER_SENTENCE = 0.4
PAUSE_AFTER_CAPTION = 0.5

_MOST_THREADS = 8
_STRESS = "[ˈˌ]"
# eSpeak joins a final vowel to the next word with an r, which turns "eta equals" into "eater equals".
_LINKING_R = "ɹ(?= )"
# Raise it with any change to how a sentence sounds, so that none comes from the cache.
_REVISION = 1


class _Request(NamedTuple):
    words: str
    pace: float


class Synthesiser:
    keeps_own_time = False

    def __init__(self, voice: str | None, vocabulary: Vocabulary) -> None:
        if not all(map(find_spec, ("piper", "huggingface_hub"))):
            raise UserError("Narration needs Piper. Install it with: pip install 'olsanim[voice]'")
        self._vocabulary = vocabulary
        self._model = find_model(voice or vocabulary.voice, vocabulary.voice)
        files = files_of(self._model)
        self.files = [str(file) for file in files]
        with self._blaming_the_model():
            self._identity = [_REVISION, version("piper-tts"), *map(digest_of, files)]
        self._cache = SpeechCache()
        self._ready: dict[_Request, Utterance] = {}

    def prepare(self, passages: Sequence[Passage]) -> None:
        self._speak_all([self._request(passage) for passage in passages if passage.words])

    def deliver(self, passage: Passage, now: float) -> Delivery | None:
        if not passage.words:
            return None
        request = self._request(passage)
        # A lesson that draws unseeded random numbers may not say what it said in rehearsal.
        self._speak_all([request])
        utterance = self._ready[request]
        end = now + LEAD + utterance.seconds
        pause = max(PAUSE_AFTER_CAPTION / passage.speed, TAIL)
        return Delivery(end, end + pause, utterance.heard_from(now + LEAD))

    def _request(self, passage: Passage) -> _Request:
        slowest, fastest = SPEED_LIMITS
        return _Request(passage.words, PACE * min(max(passage.speed, slowest), fastest))

    def _key(self, request: _Request) -> str:
        return json.dumps([self._identity, request, self._vocabulary.pronunciations_in(request.words)])

    def _speak_all(self, requests: Sequence[_Request]) -> None:
        for request in requests:
            if request not in self._ready and (kept := self._cache.get(self._key(request))):
                self._ready[request] = kept
        new = [request for request in dict.fromkeys(requests) if request not in self._ready]
        if not new:
            return
        # A thread for each sentence keeps the cores busier than several threads on one.
        pool = ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_THREADS))
        try:
            with self._blaming_the_model():
                piper = self._piper
                spoken = pool.map(
                    lambda request: _speak(piper, request.words, request.pace, self._vocabulary), new
                )
                bar = tqdm(spoken, "speaking", len(new), leave=False, unit="sentence", disable=None)
                for utterance, request in zip(bar, new, strict=True):
                    self._ready[request] = utterance
                    self._cache.put(self._key(request), utterance)
        finally:
            pool.shutdown(cancel_futures=True)
        self._cache.trim()

    @cached_property
    def _piper(self) -> "PiperVoice":
        import onnxruntime
        from piper import PiperConfig, PiperVoice

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        session = onnxruntime.InferenceSession(str(self._model), options, ["CPUExecutionProvider"])
        config = PiperConfig.from_dict(json.loads(config_of(self._model).read_bytes()))
        return PiperVoice(session, config, download_dir=self._model.parent)

    @contextmanager
    def _blaming_the_model(self) -> Iterator[None]:
        try:
            yield
        # ONNX Runtime's errors share no other base.
        except Exception as error:
            raise UserError(
                f"Cannot speak with {self._model} ({type(error).__name__}: {' '.join(str(error).split())}). "
                "If the voice is damaged, delete it and download it again."
            ) from error


def _speak(piper: "PiperVoice", words: str, pace: float, vocabulary: Vocabulary) -> Utterance:
    from piper import SynthesisConfig

    # With no noise, a sentence is the same in every process, and so is the timing of a film.
    settings = SynthesisConfig(length_scale=piper.config.length_scale / pace, noise_scale=0, noise_w_scale=0)
    pause = np.zeros(round(PAUSE_AFTER_SENTENCE / pace * SAMPLE_RATE), np.float32)
    pieces = []
    for phonemes in phonemes_of(piper, words, vocabulary.pronunciations_in(words)):
        samples = np.asarray(piper.phoneme_ids_to_audio(piper.phonemes_to_ids(phonemes), settings))
        pieces += [pause, mastered(resampled(samples, piper.config.sample_rate))]
    return utterance_of(np.concatenate(pieces[1:]) if pieces else pause)


def phonemes_of(piper: "PiperVoice", words: str, pronunciations: Mapping[str, str]) -> list[list[str]]:
    """Each sentence's phonemes.

    A word is mended afterwards. Piper's own way to give one's phonemes would break the sentence there, and
    change how the words before it are stressed.
    """
    sentences = [sentence for sentence in piper.phonemize(words) if sentence]
    for word, right in pronunciations.items():
        unstressed = re.sub(_STRESS, "", "".join(piper.phonemize(word)[0]))
        any_stress = "".join(f"{_STRESS}?{re.escape(phoneme)}" for phoneme in unstressed)
        wrong = re.compile(f"(?<![^ ]){any_stress}(?:{_LINKING_R})?")
        sentences = [list(wrong.sub(right, "".join(sentence))) for sentence in sentences]
    return sentences
