"""Gradient descent from Manim's stock mobjects, in 3D and in 2D. Each scene is 120 frames at 60 a second.

manim render --disable_caching plain_manim.py Bowl
"""

from typing import Any

import manim
import numpy as np
from numpy.typing import NDArray

random = np.random.default_rng(1)
X = random.uniform(-1.7, 1.7, 50)
Y = 20 + 7 * X + random.normal(0, 2.5, 50)


def offset(step: manim.ValueTracker) -> NDArray[np.float64]:
    """How far the intercept and slope are from their best values."""
    return np.asarray(0.9 ** step.get_value() * np.array([-8.0, 7.0]))


def run(scene: manim.Scene, step: manim.ValueTracker) -> None:
    scene.play(step.animate.set_value(60), run_time=2, rate_func=manim.linear)


class Bowl(manim.ThreeDScene):
    def construct(self) -> None:
        span = (-10, 10, 5)
        space = manim.ThreeDAxes(span, span, (0, 200, 50), x_length=5, y_length=5, z_length=3)
        space.shift(manim.IN)
        step = manim.ValueTracker(0)

        def on_bowl(u: float, v: float) -> NDArray[np.float64]:
            return space.coords_to_point(u, v, u * u + v * v)

        bowl = manim.Surface(on_bowl, u_range=span[:2], v_range=span[:2], fill_opacity=0.8)
        marker = manim.always_redraw(lambda: manim.Dot3D(on_bowl(*offset(step)), color=manim.YELLOW))
        self.add(space, bowl, marker, manim.TracedPath(marker.get_center, stroke_color=manim.YELLOW))
        self.set_camera_orientation(phi=np.radians(65), theta=np.radians(-50))
        self.begin_ambient_camera_rotation(rate=0.2)
        run(self, step)


class Flat(manim.Scene):
    def construct(self) -> None:
        plot = manim.Axes((-2, 2, 1), (0, 40, 10), x_length=10, y_length=6)
        step = manim.ValueTracker(0)

        def line(x: Any) -> Any:
            intercept, slope = offset(step) + np.array([20, 7])
            return intercept + slope * x

        def moving_parts() -> manim.VGroup:
            gaps = [manim.Line(plot.c2p(x, y), plot.c2p(x, line(x))) for x, y in zip(X, Y, strict=True)]
            squares = (Y - line(X)) ** 2
            loss = manim.DecimalNumber(float(squares.mean()), mob_class=manim.Text)  # type: ignore[arg-type]
            return manim.VGroup(plot.plot(line, color=manim.YELLOW), *gaps, loss.to_corner(manim.UL))

        self.add(plot, *(manim.Dot(plot.c2p(x, y)) for x, y in zip(X, Y, strict=True)))
        self.add(manim.always_redraw(moving_parts))
        run(self, step)
