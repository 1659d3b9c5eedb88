"""Reading a bowl's marks back as points of its floor."""

import numpy as np


def on_map(bowl, screen):
    """The points of a bowl's floor that lie under points of the screen."""
    origin, *axes = bowl.to_screen(bowl.on_floor([(0, 0), (1, 0), (0, 1)]))
    return (screen - origin) @ np.linalg.inv(axes - origin)
