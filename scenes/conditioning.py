"""Nearly parallel columns, and the digits that they cost. Render it with `manim render scenes/conditioning.py`."""

from typing import Annotated

import msgspec
import numpy as np
from olsanim.scenes.figures.conditioning.accuracy import COLOURS, NAMES, DigitChart, SolvedPlot, cosine_strip
from olsanim.scenes.figures.conditioning.remedies import remedies
from olsanim.scenes.figures.conditioning.scissors import TWIN_NAMES, Hinge, Scissors, twin_plot

from ols_core.arrays import Floats
from ols_core.formulas import unit_vectors
from ols_core.lessons.conditioning import VISIBLY, Shifting, Trial, Twins, condition_at
from ols_core.singular import round_near
from olsanim.stage.kit import (
    LEFT,
    Derived,
    Lesson,
    Readout,
    Seed,
    Signal,
    Switch,
    Text,
    Tween,
    Window,
    beat,
    count,
    draw,
    geometric,
    hide,
    math,
    number,
    show,
    tint,
)  # fmt: skip
from olsanim.stage.panels.bowl import BowlView

X, Y, Y_HAT, GRAM, KAPPA = map(math, ("X", "y", "fit(hat(y))", "X^⊤ X", "κ"))
NORMAL, QR = tint("rival", "normal equations"), tint("fit", "QR")
GRAM_MATRIX = math('X^⊤ X = n display(mat(delim: "[", 1, column(cos θ); column(cos θ), 1))')
JIGGLE = 0.1  # in standard deviations of y
CONDITIONS = np.logspace(0, 10, 31)


def step_to(trial: Signal[float], last: int) -> Tween:
    """Go from one measured trial to the next, with nothing in between."""
    return trial.to(
        float(last), lambda start, end, amount: float(round(start + (end - start) * amount))
    ).steadily()


def verdict(last: Trial) -> str:
    miss, (normal, by_qr) = last.misses()[0], (count(digits, "digit") for digits in last.digits)
    fate = "give no answer" if np.isnan(miss) else "draw a wrong line" if miss > VISIBLY else f"keep {normal}"
    return f"The {NORMAL} now {fate}. {QR} keeps {by_qr} of the slope."


class Conditioning(Lesson):
    """Close the angle between two columns, and see the answer wobble and the solvers part."""

    title = "When the roads part"
    formula = math("fit(hat(y)) = fit(β_1) thin column(x_1) + fit(β_2) thin column(x_2)")
    order = 8

    angle: Annotated[
        float, msgspec.Meta(ge=3, le=30), "between the columns when y is jiggled, in degrees"
    ] = 8.0
    seed: Annotated[Seed, "for the noise that tells the two columns apart"] = 0

    def setup(self) -> None:
        self.rows = rows = self.drawn.first_predictor()
        self.narrow, self.opening = float(np.radians(self.angle)), Signal(np.pi / 2)
        self.twins = twins = Twins.of(rows.x[:, 0], rows.y, seed=self.seed, lean=self.narrow / 3)
        self.turns, self.size, self.penalty = Signal(0.0), Signal(0.0), Signal(0.0)
        self.jiggle = Derived(lambda: self.size() * unit_vectors(2 * np.pi * self.turns()))
        self.beta = Derived(lambda: twins.refit(self.opening(), self.jiggle(), penalty=self.penalty()))
        self.circuit = JIGGLE * unit_vectors(np.linspace(0, 2 * np.pi, 97))

        self.left, right = self.layout.body.split(0.55, 0.45)
        scatter, arrows = (
            self.left.columns(1.15, 1, gap=30) if self.left.width > self.left.height else self.left.rows(1, 1)
        )
        self.scatter = twin_plot(self.stage, scatter, twins, self.opening)
        self.scissors = Scissors(self.stage, arrows, self.opening)
        surface = Derived(lambda: twins.bowl(self.opening(), penalty=self.penalty()))
        self.bowl = bowl = BowlView(
            self.stage, right, surface, (1.25 * JIGGLE) ** 2, (math("β_1"), math("β_2"))
        )
        # The floor holds still until the valley outgrows it, so that the bowl is seen to lengthen.
        room = surface().contours(7 * bowl.rim())
        bowl.window.set(
            lambda: bowl.one_scale(Window.around([room, surface().contours(bowl.rim())], pad=0.05))
        )
        self.between = Switch[float](self.opening)
        self.degrees = Readout(
            f"angle {math('θ')} (°)", lambda: number(np.degrees(self.between()), 2), like="8.8×10⁻⁸"
        )
        self.kappa = Readout(f"{KAPPA} of {X}", lambda: number(condition_at(self.between())), like="8.88×10⁸")
        self.numbers = [self.beta_readout(0), self.beta_readout(1)]

    def beta_readout(self, index: int) -> Readout:
        return Readout(math(f"β_{index + 1}"), lambda: self.beta()[index], "fit", 1.0)

    def digits_readout(self, solver: int) -> Readout:
        return Readout(
            NAMES[solver], lambda: count(self.trial().digits[solver], "digit"), COLOURS[solver], "16 digits"
        )

    @beat
    def closing(self) -> None:
        """As the angle between two columns closes, the bowl becomes a valley."""
        bowl = self.bowl
        self.say(f"What if two {tint('column', 'columns')} of {X} say nearly the same thing?")
        self.note(
            f"Simulated: each column mixes {self.x_name} with noise. The columns and {Y} are standardised."
        )
        bowl.turn(14, 42).finish()
        self.play(show(self.scatter, self.scissors), draw(self.scissors.arrows), run_time=1.4)
        self.play(show(bowl, bowl.contours, bowl.optimum).during(0, 0.4), draw(bowl.surface), run_time=2.0)
        self.say("Each column is an arrow. The cosine of their angle is their correlation.")
        self.readouts(Readout("correlation", lambda: np.cos(self.opening()), like=1.0), self.degrees)
        self.play(self.opening.to(np.pi / 4).during(0.2, 1), run_time=4.4)
        self.say(f"As the angle closes, the {tint('surface', 'bowl')} of the loss becomes a long valley.")
        self.play(self.opening.to(self.narrow, geometric), self.flourish(bowl.turn(30, 36)), run_time=4.2)

    @beat
    def jiggle_y(self) -> None:
        """A small change of y hardly moves the predictions, and throws the coefficients along the valley."""
        bowl, twins, arrows = self.bowl, self.twins, self.scissors
        self.say(
            f"Jiggle {Y} a little. The prediction {Y_HAT} moves as little, but the coefficients swing far."
        )
        self.readouts(*self.numbers)
        route = arrows.route(self.beta, twins.fitted + self.circuit)
        room = arrows.box.to(self.left) & arrows.make_room_for(twins.refit(self.narrow, self.circuit))
        leaving = hide(self.scatter, bowl.surface, arrows.wedge).during(0, 0.3)
        self.play(leaving, room.during(0.3, 1), bowl.from_above(), run_time=1.4)
        self.best = best = bowl.on_floor(twins.refit(self.narrow))
        goal = [
            bowl.dots(best, "optimum", radius=8),
            bowl.label("best", best, "optimum", toward=(-1, 1), gap=44),
        ]
        arrivals = show(route, goal, bowl.marker(self.beta, raised=0.0))
        self.play(
            arrivals, hide(bowl.optimum, arrows.arrows, arrows.names), self.size.to(JIGGLE), run_time=0.7
        )

        def swung() -> Floats:
            return bowl.on_floor(twins.refit(self.narrow, self.circuit, penalty=self.penalty()))

        self.orbit, self.first_orbit = (
            bowl.path(swung, "fit", width=3),
            bowl.path(swung(), "muted", dash="dotted"),
        )
        self.play(self.turns.to(1.0), draw(self.orbit), run_time=4.4)
        times = number(condition_at(self.narrow))
        self.say(
            f"They swing {times} times as far along the valley as across. This is the condition number, {KAPPA}."
        )
        ends = bowl.on_floor(twins.refit(self.narrow, JIGGLE * np.eye(2)))
        across, along = (number(length) for length in np.linalg.norm(ends - best, axis=1))
        self.show_formula(math("κ =") + f" along ÷ across ≈ {along} ÷ {across}")
        self.readouts(*self.numbers, self.kappa)
        self.reaches = [bowl.segments(best, ends, "ink", width=4)]
        self.reaches.append(bowl.label("across", ends[0], toward=(1, -1), gap=22))
        self.reaches.append(bowl.label("along", 0.3 * best + 0.7 * ends[1], toward=(1, -1), gap=36))
        measure = draw(self.reaches[0]).during(0, 0.3), show(self.reaches[1:]).during(0.2, 0.4)
        self.play(self.turns.to(2.25), *measure, run_time=5.4)

    @beat
    def penalise(self) -> None:
        """No solver cures collinearity; a penalty closes the ends of the valley."""
        bowl, twins, penalty = self.bowl, self.twins, round_near(self.rows.n / 25)
        self.say(
            f"No solver can stop this swing, but a {tint('column', 'penalty')} on large coefficients can calm it."
        )
        self.show_formula("minimise " + math("norm(y - X fit(β))^2 + column(λ) thin norm(fit(β))^2"))
        self.note("Simulated. The best fit before the jiggle stands for the truth.")
        self.readouts(*self.numbers, Readout(f"penalty {math('λ')}", self.penalty, "column", penalty))
        bowl.window.set(bowl.window())
        tip = bowl.on_floor(twins.refit(self.narrow, (0, JIGGLE)))
        before = bowl.label("no penalty", tip, "muted", toward=LEFT, gap=70)
        self.play(hide(self.reaches), show(self.first_orbit), run_time=0.5)
        rise = self.penalty.to(penalty, lambda _, end, amount: end * amount**2)
        self.play(rise, self.turns.to(3.25), show(before).during(0.4, 0.6), run_time=4.8)
        calmer = number(twins.swing(self.narrow) / twins.swing(self.narrow, penalty=penalty), 2)
        self.say(f"The swing along the valley is {calmer} times smaller, but off centre. That is bias.")
        centre = bowl.on_floor(twins.refit(self.narrow, penalty=penalty))
        self.bias = bowl.arrow(self.best, centre, "column")
        name = bowl.label("bias", (self.best + centre) / 2, "column", toward=(1, -1), gap=44, size=36)
        self.play(
            self.turns.to(4.75), draw(self.bias).during(0.3, 0.6), show(name).during(0.5, 0.7), run_time=4.6
        )

    @beat
    def lost_digits(self) -> None:
        """XᵀX holds the angle as a cosine, which squares the condition number and so loses digits fast."""
        body, tenths = self.layout.body, Signal(0.0)
        above, below = body.rows(0.66, 0.34)
        arms, matrix = above.columns(0.66, 0.34) if self.layout.is_wide else above.rows(0.62, 0.38, gap=0)
        hinge = Hinge(self.stage, arms, self.between, TWIN_NAMES, self.narrow)
        gram = Text(self.stage, GRAM_MATRIX, matrix, size=56)
        self.cosine = cosine_strip(self.stage, below, self.between)
        self.say(f"Rounding does harm too. The {NORMAL} see the angle only as a cosine, in {GRAM}.")
        self.show_formula(math("X^⊤ X hat(β) = X^⊤ y"))
        self.note(f"Simulated: the same two columns, with {math('n')} rows.")
        self.readouts(self.degrees, self.kappa)
        self.play(hide(self.scissors, self.bowl), run_time=0.5)
        self.between.set(lambda: self.narrow / 10 ** tenths())
        for arrival in (hinge, gram, self.cosine):
            self.play(show(arrival).during(0, 0.6), run_time=1.6)
        self.say("Divide the angle by ten, and the cosine gains two nines. Soon its 16 digits run out.")
        self.show_formula(math("cos θ ≈ 1 - θ^2 slash 2") + ", in radians")
        self.play(tenths.through(1.0, 2.0, 3.0), run_time=3.9)
        self.play(tenths.to(8.0), run_time=2.2)
        self.wait(0.8)

        self.digits = np.array([self.twins.digits(condition) for condition in CONDITIONS])
        self.chart = chart = DigitChart(self.stage, body, CONDITIONS, self.digits)
        self.say(f"So forming {GRAM} squares {KAPPA}: each tenfold rise costs the {NORMAL} two digits.")
        self.show_formula(math("κ(X^⊤ X) = κ(X)^2"))
        self.note("Simulated, with no residuals. With large ones, QR and the SVD feel κ² too.")
        self.readouts()
        self.play(hide(hinge, gram, self.cosine).during(0, 0.5), show(chart).during(0.5, 1))
        self.measure(0)

    def measure(self, which: int) -> None:
        """Plot the measured digits, and then the rule of thumb."""
        rule, name = self.chart.rules[which]
        self.play(self.chart.reached[which].to(1.0).steadily(), run_time=2.4)
        self.play(draw(rule), show(name), run_time=1.2)
        self.wait(1.0)

    @beat
    def factorise(self) -> None:
        """The cure for rounding: QR and the SVD never form XᵀX."""
        self.say(f"{QR} and the SVD never form {GRAM}, so they lose digits half as fast.")
        self.measure(1)

    @beat
    def shift_x(self) -> None:
        """On the table itself, x is shifted by powers of ten until the 2 × 2 inverse draws a wrong line."""
        self.shifting = shifting = Shifting.of(self.rows.x[:, 0], self.rows.y)
        step, last, (main, side) = Signal(0.0), shifting.trials[-1], self.layout.body.split(0.62, 0.38)
        self.trial, self.column = Switch[Trial](lambda: shifting.trials[int(step())]), Signal(math("x + c"))
        self.solved = solved = SolvedPlot(self.stage, main, self.rows, self.trial)
        self.hinge = Hinge(self.stage, side, self.between, (self.column, math("bold(1)")), np.pi / 2)
        self.say(
            f"Even a plain line is at risk. Add a big number {math('c')} to {self.x_name}, as in a timestamp."
        )
        self.show_formula(math("column(X) = [column(bold(1) quad x + c)]"))
        only = f"Only {self.x_name} is used. " * (self.rows is not self.drawn)
        self.only = only + "A sample is solved. " * (self.rows.n < self.data.n)
        self.note(f"{self.only}The axis leaves out {math('c')}. The normal equations use the 2 × 2 inverse.")
        self.play(hide(self.chart), run_time=0.5)
        self.between.set(lambda: self.trial().angle)
        self.scores = [self.digits_readout(0), self.digits_readout(1)]
        added = Readout(math("c"), lambda: number(shifting.shifts[int(step())]), like="100,000")
        self.readouts(added, *self.scores)
        self.play(show(solved, self.hinge), draw(solved.points), run_time=1.0)
        self.play(draw(*solved.lines), show(solved.names).during(0.6, 1), run_time=1.6)
        self.play(step_to(step, len(shifting.shifts) // 5), run_time=2.0)
        self.say(f"The column {math('x + c')} becomes almost parallel to the column of ones.")
        self.play(step_to(step, len(shifting.shifts) - 1), run_time=4.4)
        self.say(verdict(last))
        if last.trips_svd_cutoff:
            self.note(f"{self.only}An SVD routine’s default cutoff can drop a direction here.")
        self.play(draw(solved.lines[0]), run_time=2.0)

    @beat
    def centre(self) -> None:
        """For a far origin, taking the mean away opens the angle to 90°."""
        back, way = Signal(0.0), self.shifting.centring
        kept = count(way[-1].digits[0], "digit")
        self.say(f"Subtract the mean, and the angle opens to 90°. Now the {NORMAL} keep {kept}.")
        self.note(
            f"{self.only}Digits are counted against the exact slope for {math('x + c')} as it was stored."
        )
        self.readouts(self.degrees, *self.scores)
        self.trial.set(lambda: way[int(back())])
        self.play(step_to(back, len(way) - 1).during(0.15, 1), run_time=3.8)
        self.column.set(math("x - macron(x)"))
        self.show_formula(math("column(X) = [column(bold(1) quad x - macron(x))]"))

    @beat
    def cures(self) -> None:
        """Three causes of ill conditioning, each with its cure."""
        self.say("Columns that nearly agree magnify small errors. The cure depends on the cause.")
        self.show_formula("")
        self.note("")
        self.readouts()
        self.play(hide(self.solved, self.hinge), run_time=0.4)
        for card, sketch in remedies(self.stage, self.layout.body):
            self.play(show(card).during(0, 0.3), draw(*sketch).during(0.1, 0.9), run_time=2.1)
