"""Passes the frames of raw.mov, in the working folder, through Manim's own GIF writer."""

import av
import manim


class Replay(manim.Scene):
    def construct(self) -> None:
        with av.open("raw.mov") as raw:
            count = raw.streams.video[0].frames
            frames = (frame.to_ndarray(format="rgba") for frame in raw.decode(video=0))
            vars(self.renderer).update(get_frame=lambda: next(frames), save_static_frame_data=lambda *_: None)
            self.wait((count - 0.5) / manim.config.frame_rate, frozen_frame=False)
