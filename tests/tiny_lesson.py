"""A lesson that renders in a moment, for testing what is done with frames rather than what they show."""

from typing import Annotated

from manim import RIGHT, UP, Square

from olsanim.errors import UserError
from olsanim.stage.kit import Lesson, beat


class Tiny(Lesson):
    """A square moves right, then up, then back."""

    title = "Tiny"
    distance: Annotated[float, "how far the square moves"] = 2.0
    fail: Annotated[bool, "whether the last beat raises an error"] = False

    @beat
    def right(self):
        self.square = Square(color="#ff0000", fill_opacity=1)
        self.add(self.square)
        self.say(self.data.y_name)
        self.play(self.square.animate.shift(self.distance * RIGHT), run_time=0.4)

    @beat
    def up(self):
        self.say(self.data.x_names[0])
        self.play(self.square.animate.shift(self.distance * UP), run_time=0.4)

    @beat
    def back(self):
        if self.fail:
            raise UserError("The square is stuck.")
        self.say("Home.")
        self.play(self.square.animate.center(), run_time=0.4)
