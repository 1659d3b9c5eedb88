"""A lesson that notes when each of its motions plays."""

from manim import RIGHT, Square

from olsanim.stage.kit import Lesson, beat

SENTENCES = {
    "first": ["The square moves to the right, and then it moves again.", "Now it is back where it began."],
    "second": ["R² is 0.12345 for flipper_length."],
}


class Talk(Lesson):
    """A square moves while three sentences are said."""

    def setup(self):
        self.square = Square()
        self.add(self.square)
        self.motions = []

    def move(self, **options):
        start = self.recorder.time
        self.play(self.square.animate.shift(0.1 * RIGHT), **options)
        if self.recorder.time > start:
            self.motions.append((start, self.recorder.time))

    @beat
    def first(self):
        self.say(SENTENCES["first"][0])
        self.move(run_time=2)
        self.move(run_time=4)
        self.say(SENTENCES["first"][1])
        self.move(run_time=1)

    @beat
    def second(self):
        self.say(SENTENCES["second"][0])
        self.move(run_time=1)
