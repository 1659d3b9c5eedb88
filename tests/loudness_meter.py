"""FFmpeg's meter, as a check on our own."""

import av
import numpy as np

from olsanim.output.sound import SAMPLE_RATE


def lufs(samples):
    graph = av.filter.Graph()
    source = graph.add_abuffer(sample_rate=SAMPLE_RATE, format="flt", layout="mono")
    graph.link_nodes(source, graph.add("ebur128", "metadata=1"), graph.add("abuffersink")).configure()
    frame = av.AudioFrame.from_ndarray(np.ascontiguousarray(samples, np.float32)[np.newaxis], "flt", "mono")
    frame.sample_rate = SAMPLE_RATE
    frame.pts = 0
    graph.push(frame)
    readings = [graph.pull().metadata for _ in range(len(samples) * 10 // SAMPLE_RATE - 1)]
    return float(readings[-1]["lavfi.r128.I"])
