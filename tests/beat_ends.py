"""Reading a lesson's marks as they stand at the end of a beat."""

import numpy as np
from rehearsal import rehearse


def after(lesson, beat, data=None, settings=None):
    """The lesson itself, stopped after a beat, and the recording of that beat."""
    scenes = []

    class Kept(lesson):
        def setup(self):
            super().setup()
            scenes.append(self)

    recording = rehearse(Kept, data, settings, beats=[beat])
    return scenes[0], recording


def on_map(bowl, screen):
    """The points of a bowl's floor that lie under points of the screen."""
    origin, *axes = bowl.to_screen(bowl.on_floor([(0, 0), (1, 0), (0, 1)]))
    return (screen - origin) @ np.linalg.inv(axes - origin)
