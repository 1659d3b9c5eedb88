"""Nearly parallel columns, and the digits that they cost. Render it with `manim render scenes/conditioning.py`."""

from typing import Annotated

import msgspec
import numpy as np

from ols_core.arrays import Floats
from ols_core.conditioning import VISIBLY, Shifting, Trial, Twins, angle_for, condition_at
from ols_core.singular import compass, round_near
from olsanim.stage.kit import (
    Derived, Lesson, Readout, Seed, Signal, Switch, Tween,
    beat, count, draw, geometric, hide, math, number, show, tint,
)  # fmt: skip
from olsanim.stage.panels.accuracy import DigitChart, DigitStrips, SolvedPlot
from olsanim.stage.panels.bowl import BowlView
from olsanim.stage.panels.scissors import TWIN_NAMES, Scissors, jiggled_plot, twin_plot

X, Y, GRAM, KAPPA = map(math, ("X", "y", "X^⊤ X", "κ"))
NORMAL, QR = tint("residual", "normal equations"), tint("column", "QR")
JIGGLE = 0.1  # in standard deviations of y
CONDITIONS = 10 ** np.linspace(0, 10, 51)
HOPELESS = 40  # the trial with κ = 10⁸, whose square uses up all 16 digits
WIDE_NUMBER = "8.88×10¹⁰"


def step_to(trial: Signal[float], last: int) -> Tween:
    """Go from one measured trial to the next, with nothing in between."""
    return trial.to(float(last), lambda start, end, amount: float(round(start + (end - start) * amount))).steadily()


class Conditioning(Lesson):
    """Close the angle between two columns, and see the answer wobble and the solvers part."""

    title = "Conditioning"
    formula = math("fit(hat(y)) = fit(β_1) thin column(x_1) + fit(β_2) thin column(x_2)")
    order = 8

    angle: Annotated[float, msgspec.Meta(ge=3, le=30), "between the columns when y is jiggled, in degrees"] = 8.0
    seed: Annotated[Seed, "for the noise that tells the two columns apart"] = 0

    def setup(self) -> None:
        self.rows = rows = self.drawn.first_predictor()
        self.twins = twins = Twins.of(rows.x[:, 0], rows.y, seed=self.seed)
        self.narrow, self.opening = float(np.radians(self.angle)), Signal(np.pi / 2)
        self.turns, self.size, self.penalty = Signal(0.0), Signal(0.0), Signal(0.0)
        self.jiggle = Derived(lambda: self.size() * compass(2 * np.pi * self.turns()))
        self.beta = Derived(lambda: twins.refit(self.opening(), self.jiggle(), penalty=self.penalty()))
        self.circuit = JIGGLE * compass(np.linspace(0, 2 * np.pi, 97))

        self.left, right = self.layout.body.split(0.52, 0.48)
        scatter, arrows = (
            self.left.columns(1.15, 1, gap=30) if self.left.width > self.left.height else self.left.rows(1, 1)
        )
        self.scatter = twin_plot(self.stage, scatter, twins, self.opening)
        self.scissors = Scissors(self.stage, arrows, self.opening, TWIN_NAMES)
        surface = Derived(lambda: twins.bowl(self.opening(), penalty=self.penalty()))
        self.bowl = bowl = BowlView(self.stage, right, surface, (1.25 * JIGGLE) ** 2, (math("β_1"), math("β_2")))
        bowl.window.set(lambda: bowl.one_scale(bowl.whole()))
        self.between, self.centred = Switch[float](self.opening), Signal(False)
        self.degrees = Readout("angle (°)", lambda: number(np.degrees(self.between()), 2), "column", WIDE_NUMBER)
        self.kappa, self.squared = self.condition_readout(X, 1), self.condition_readout(GRAM, 2)
        self.numbers = [self.beta_readout(0), self.beta_readout(1)]
        self.copies = f"Simulated: two noisy copies of {self.x_name}, standardised."
        self.only = f"Only {self.x_name} is used. " * (rows is not self.drawn) + "A sample is solved. " * (
            rows.n < self.data.n
        )

    def beta_readout(self, index: int) -> Readout:
        return Readout(math(f"β_{index + 1}"), lambda: self.beta()[index], "fit", 1.0)

    def condition_readout(self, name: str, power: int) -> Readout:
        return Readout(f"{KAPPA} of {name}", lambda: number(condition_at(self.between()) ** power), like=WIDE_NUMBER)

    @beat
    def closing(self) -> None:
        """As the angle between two columns closes, the bowl becomes a trough."""
        bowl = self.bowl
        self.say(f"What if two {tint('column', 'columns')} of {X} say nearly the same thing?")
        self.note(self.copies)
        self.readouts(self.degrees)
        bowl.turn(14, 42).finish()
        self.play(show(self.scatter, self.scissors), draw(self.scissors.arrows), run_time=1.4)
        self.play(show(bowl, bowl.contours, bowl.optimum).during(0, 0.4), draw(bowl.surface), run_time=2.0)
        self.say(f"Close the angle between them, and the round {tint('surface', 'bowl')} of the loss becomes a trough.")
        self.play(self.opening.to(self.narrow, geometric), self.flourish(bowl.turn(30, 36)), run_time=5.5)

    @beat
    def jiggle_y(self) -> None:
        """A small change of y hardly moves the predictions, and throws the coefficients along the trough."""
        bowl, twins, (top, bottom) = self.bowl, self.twins, self.left.rows(0.45, 0.55)
        self.say(f"Jiggle {Y} a little. The predictions hardly move, but the {tint('fit', 'coefficients')} fly apart.")
        self.readouts(*self.numbers, self.degrees)
        self.plot = jiggled_plot(
            self.stage, bottom, self.rows, twins, self.jiggle, lambda: self.beta() @ self.scissors.tips()
        )
        self.route = self.scissors.route(self.beta, twins.fitted + self.circuit)
        room = self.scissors.box.to(top) & self.scissors.make_room_for(twins.refit(self.narrow, self.circuit))
        leaving = hide(self.scatter, bowl.surface, self.scissors.wedge).during(0, 0.3)
        self.play(leaving, room.during(0.3, 0.8), bowl.from_above(), show(self.plot).during(0.8, 1), run_time=1.6)
        self.play(show(self.route, bowl.marker(self.beta, raised=0.0)), self.size.to(JIGGLE), run_time=0.7)

        def swung() -> Floats:
            return bowl.on_floor(twins.refit(self.narrow, self.circuit, penalty=self.penalty()))

        self.orbit, self.first_orbit = bowl.path(swung, "fit", width=3), bowl.path(swung(), "muted", dash="dotted")
        self.play(self.turns.to(1.0), draw(self.orbit), run_time=4.0)
        times = number(condition_at(self.narrow))
        self.say(f"They swing {times} times as far along the trough as across: the condition number {KAPPA}.")
        self.show_formula(math("κ = σ_1 slash σ_2"))
        self.readouts(*self.numbers, self.kappa)
        self.play(self.turns.to(2.25), run_time=5.0)

    @beat
    def lost_digits(self) -> None:
        """Forming XᵀX squares the condition number: each solver's digits are measured as the angle closes."""
        main, side = self.layout.body.split(0.56, 0.44)
        corner, self.side = side.columns(0.27, 0.73, gap=10) if self.layout.is_tall else side.rows(0.3, 0.7, gap=0)
        self.small = Scissors(self.stage, corner, self.between, TWIN_NAMES)
        self.own = Scissors(self.stage, corner, self.between, (self.shifted_name, "ones"))
        self.trials, self.reached = [self.twins.trial(condition) for condition in CONDITIONS], Signal(0.0)
        self.picked = Switch[float](self.reached)
        self.chart = DigitChart(self.stage, main, CONDITIONS, self.trials, self.reached)
        self.strips = DigitStrips(self.stage, self.side, lambda: self.trials[int(self.picked())], "", cosine=True)
        self.say("A computer keeps 16 digits. Close the angle far more, and count how many come out right.")
        self.show_formula(math("κ(X^⊤ X) = κ(X)^2"))
        self.measured = f"Simulated, with coefficients near {math('π')}. Digits are measured against the exact fit."
        self.note(self.measured)
        self.first_half = [self.scissors, self.plot, self.bowl]
        self.play(hide(self.first_half), run_time=0.5)
        self.between.set(lambda: angle_for(CONDITIONS[int(self.picked())]))
        self.readouts(self.degrees, self.kappa, self.squared)
        self.play(show(self.chart, self.strips, self.small), run_time=0.6)
        self.play(step_to(self.reached, 15), run_time=4.6)
        self.say(f"{GRAM} knows the angle only by its {tint('data', 'cosine')}, whose useful digits slide off the end.")
        self.play(step_to(self.reached, 34), run_time=5.0)
        self.say(f"Forming {GRAM} squares {KAPPA}, so the {NORMAL} lose digits twice as fast.")
        self.play(step_to(self.reached, 50), show(self.chart.rules).during(0, 0.2), run_time=5.0)

    @beat
    def shift_x(self) -> None:
        """On the table itself, x is shifted by powers of ten until the normal equations draw a wrong line."""
        self.shifting = shifting = Shifting.of(self.rows.x[:, 0], self.rows.y)
        step, last, own = Signal(0.0), shifting.trials[-1], shifting.trials[0].reference.condition_number
        self.trial = Switch[Trial](lambda: shifting.trials[int(step())])
        self.solved = SolvedPlot(self.stage, self.chart.box(), self.rows, self.trial)
        self.slopes = DigitStrips(self.stage, self.side, self.trial, "slope", cosine=False)
        self.say(f"On the real rows, {KAPPA} is {number(own)} for {X}, and {number(own**2)} for {GRAM}.")
        self.show_formula(math("fit(hat(y)) = fit(β_0) + fit(β_1) thin (data(x) + c)"))
        self.note(f"{self.only}The axis leaves out the shift.")
        self.play(hide(self.chart, self.strips, self.small), run_time=0.5)
        self.between.set(lambda: self.trial().angle)
        added = Readout(f"shift {math('c')}", lambda: number(shifting.shifts[int(step())]), like="100,000")
        self.readouts(added, self.degrees)
        self.play(show(self.solved, self.slopes, self.own), draw(self.solved.points), run_time=1.0)
        self.play(draw(*self.solved.lines), show(self.solved.names).during(0.6, 1), run_time=1.6)
        self.say(f"Add a big number to {self.x_name}, as in a timestamp. Its column closes on the column of ones.")
        self.play(step_to(step, len(shifting.shifts) - 1), run_time=6.0)
        self.say(self.verdict(last))

    def shifted_name(self) -> str:
        return math("x - macron(x)" if self.centred() else "x + c")

    def verdict(self, last: Trial) -> str:
        miss, (normal, kept) = last.misses()[0], (count(int(digits), "digit") for digits in last.digits[:2])
        fate = "give no answer" if np.isnan(miss) else "go wrong" if miss > VISIBLY else f"keep {normal}"
        svd = "The SVD's cutoff drops a direction." if last.rank < 2 else f"The SVD keeps {int(last.digits[2])}."
        return f"The {NORMAL} {fate}. {QR} keeps {kept}. {svd}"

    @beat
    def centre(self) -> None:
        """The cure for awkward units: taking the mean away opens the angle to 90°."""
        back, way = Signal(0.0), self.shifting.centring
        self.say(f"Three ills, three cures. For awkward units, centre {self.x_name}: the angle opens to 90°.")
        self.show_formula(math("fit(hat(y)) = fit(β_0) + fit(β_1) thin (data(x) - macron(x))"))
        self.readouts(self.degrees)
        self.trial.set(lambda: way[int(back())])
        self.wait(0.8)
        self.play(step_to(back, len(way) - 1), run_time=4.0)
        self.centred.set(True)
        if way[-1].rank < 2:
            self.note(f"{self.only}The columns' sizes are so unlike that the SVD needs {self.x_name} scaled too.")

    @beat
    def factorise(self) -> None:
        """The cure for rounding: QR and the SVD never form XᵀX."""
        normal, by_qr = self.trials[HOPELESS].digits[:2].astype(int)
        self.say(f"For rounding, use {QR} or the SVD. Here {QR} keeps {count(by_qr, 'digit')}, against {normal}.")
        self.show_formula(math("X = Q R") + "   or   " + math("X = U Σ V^⊤"))
        self.note(self.measured)
        self.play(hide(self.solved, self.slopes, self.own), run_time=0.5)
        self.between.set(lambda: angle_for(CONDITIONS[int(self.picked())]))
        self.readouts(self.degrees, self.kappa, self.squared)
        self.play(show(self.chart, self.strips, self.small), run_time=0.6)
        arrow, saved = self.chart.gain(HOPELESS)
        self.picked.set(back := Signal(self.reached()))
        self.play(step_to(back, HOPELESS), run_time=1.2)
        self.play(draw(arrow), show(saved).during(0.5, 1), run_time=1.4)

    @beat
    def penalise(self) -> None:
        """No solver cures collinearity; a penalty closes the ends of the trough."""
        bowl, twins, penalty = self.bowl, self.twins, round_near(self.rows.n / 25)
        self.say("No solver cures collinearity. Get more data, drop the weak direction (PCA), or add a penalty.")
        self.show_formula("RSS + " + math("column(λ) thin norm(fit(β))^2"))
        self.note(self.copies)
        self.play(hide(self.chart, self.strips, self.small), run_time=0.5)
        self.readouts(*self.numbers, Readout(f"penalty {math('λ')}", self.penalty, "column", penalty))
        bowl.window.set(bowl.window())
        self.play(show(self.first_half, self.first_orbit), run_time=0.6)
        tip = bowl.on_floor(twins.refit(self.narrow, (0, -JIGGLE)))
        before = bowl.label("with no penalty", tip, "muted", toward=(1, -0.3), gap=30)
        self.play(self.turns.to(3.25), run_time=4.5)
        calmer = number(twins.swing(self.narrow) / twins.swing(self.narrow, penalty=penalty), 2)
        self.say(f"A penalty shortens the trough. The swing is {calmer} times smaller, at the price of some bias.")
        rise = self.penalty.to(penalty, lambda _, end, amount: end * amount**2)
        self.play(rise, self.turns.to(4.75), show(before).during(0.3, 0.5), run_time=5.5)
