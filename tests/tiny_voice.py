"""A Piper voice that is made on the spot. It hums for as long as its sentence would take to say."""

import json

import numpy as np
import onnx
from piper.phoneme_ids import DEFAULT_PHONEME_ID_MAP

RATE = 22_050
SAMPLES_A_PHONEME_ID = 600

# Its sound ends at full level, with a spike now and then, so that it needs both fading and limiting.
_GRAPH = """
<ir_version: 9, opset_import: ["" : 17]>
hum (int64[1, N] input, int64[1] input_lengths, float[3] scales) => (float[M] output) {{
    one = Constant<value = int64 {{1}}>()
    first = Constant<value = int64 {{0}}>()
    zero = Constant<value = float {{0}}>()
    step = Constant<value = float {{1}}>()
    each = Constant<value = float {{{each}}}>()
    angle = Constant<value = float {{{angle}}}>()
    apart = Constant<value = float {{9000}}>()
    spike = Constant<value = float {{8}}>()
    ids = Gather(input_lengths, first)
    count = Cast<to = 1>(ids)
    slowness = Gather(scales, one)
    natural = Mul(count, each)
    length = Mul(natural, slowness)
    times = Range(zero, length, step)
    phases = Mul(times, angle)
    tone = Cos(phases)
    since = Mod<fmod = 1>(times, apart)
    is_spike = Equal(since, each)
    output = Where(is_spike, spike, tone)
}}
"""


def write_voice(path, pitch=440):
    graph = _GRAPH.format(each=SAMPLES_A_PHONEME_ID, angle=2 * np.pi * pitch / RATE)
    onnx.save(onnx.parser.parse_model(graph), path)
    config = {
        "num_symbols": 256,
        "num_speakers": 1,
        "audio": {"sample_rate": RATE},
        "espeak": {"voice": "en"},
        "phoneme_id_map": DEFAULT_PHONEME_ID_MAP,
    }
    path.with_name(f"{path.name}.json").write_text(json.dumps(config))
    return path
