"""Gradient descent as a blog post would animate it: a 3D bowl beside the data, with FuncAnimation.

python matplotlib_descent.py OUT.mp4
"""

import sys

import matplotlib
import numpy as np

matplotlib.use("Agg")

from matplotlib import animation, pyplot
from matplotlib.artist import Artist

FRAMES = 120

random = np.random.default_rng(1)
x = random.uniform(0, 1, 50)
y = x + random.normal(0, 0.1, 50)
remaining = 0.97 ** np.arange(FRAMES)
path = np.outer([-8, 7], remaining)
grid = np.mgrid[-10:10:33j, -10:10:33j]

page = pyplot.figure(figsize=(16, 9), dpi=120)
surface = page.add_subplot(1, 2, 1, projection="3d")
surface.plot_surface(*grid, np.square(grid).sum(axis=0), cmap="viridis", alpha=0.8)
walked = surface.plot([], [], [], color="gold", marker="o")[0]
scatter = page.add_subplot(1, 2, 2)
scatter.scatter(x, y)
fitted = scatter.plot([0, 1], [0, 0])[0]


def show(frame: int) -> list[Artist]:
    so_far = path[:, : frame + 1]
    walked.set_data_3d(*so_far, np.square(so_far).sum(axis=0))
    surface.view_init(elev=25, azim=frame / 5 - 50)
    fitted.set_ydata([0, 1 - remaining[frame]])
    return [walked, fitted, scatter.set_title(f"step {frame}")]


animation.FuncAnimation(page, show, frames=FRAMES).save(sys.argv[1], writer="ffmpeg", fps=60)
