"""Nearly parallel columns, and the digits that they cost. Render it with `manim render scenes/conditioning.py`."""

from typing import Annotated

import msgspec
import numpy as np

from ols_core.arrays import Floats
from ols_core.conditioning import VISIBLY, Shifting, Trial, Twins, angle_for, condition_at
from ols_core.singular import compass, round_near
from olsanim.stage.kit import (
    LEFT, Derived, Group, Lesson, Readout, Seed, Signal, Switch, Tween, Window,
    beat, count, draw, fade, geometric, hide, math, number, show, tint,
)  # fmt: skip
from olsanim.stage.panels.accuracy import DigitChart, SolvedPlot, answer_strips, cosine_strip, cutoff_gauge
from olsanim.stage.panels.bowl import BowlView
from olsanim.stage.panels.remedies import remedies
from olsanim.stage.panels.scissors import TWIN_NAMES, Hinge, Scissors, jiggled_plot, twin_plot

X, Y, GRAM, KAPPA = map(math, ("X", "y", "X^⊤ X", "κ"))
NORMAL, BY_HAND, QR = tint("rival", "normal equations"), tint("rival", "hand-made 2 × 2 inverse"), tint("fit", "QR")
JIGGLE = 0.1  # in standard deviations of y
CONDITIONS = 10 ** np.linspace(0, 10, 51)
HOPELESS = 40  # the trial with κ = 10⁸, whose square uses up all 16 digits
WIDE_NUMBER = "8.88×10¹⁰"
ILLS = (
    (f"A far origin: {math('x')} is large beside its spread", f"Centre {math('x')}, and scale it"),
    (f"Rounding in {GRAM}", "Use QR or the SVD"),
    ("Collinearity: columns that nearly agree", "More data, a penalty, or drop the valley’s direction (PCA)"),
)


def step_to(trial: Signal[float], last: int) -> Tween:
    """Go from one measured trial to the next, with nothing in between."""
    return trial.to(float(last), lambda start, end, amount: float(round(start + (end - start) * amount))).steadily()


def verdict(last: Trial) -> str:
    miss, (by_hand, by_qr, _) = last.misses()[0], (count(figures, "digit") for figures in last.figures)
    fate = "gives no answer" if np.isnan(miss) else "goes wrong" if miss > VISIBLY else f"keeps {by_hand}"
    return f"The {BY_HAND} {fate}. {QR} heeds only the angle, and keeps {by_qr}."


class Conditioning(Lesson):
    """Close the angle between two columns, and see the answer wobble and the solvers part."""

    title = "When the roads part"
    formula = math("fit(hat(y)) = fit(β_1) thin column(x_1) + fit(β_2) thin column(x_2)")
    order = 8

    angle: Annotated[float, msgspec.Meta(ge=3, le=30), "between the columns when y is jiggled, in degrees"] = 8.0
    seed: Annotated[Seed, "for the noise that tells the two columns apart"] = 0

    def setup(self) -> None:
        self.rows = rows = self.drawn.first_predictor()
        self.narrow, self.opening = float(np.radians(self.angle)), Signal(np.pi / 2)
        self.twins = twins = Twins.of(rows.x[:, 0], rows.y, seed=self.seed, lean=self.narrow / 3)
        self.turns, self.size, self.penalty = Signal(0.0), Signal(0.0), Signal(0.0)
        self.jiggle = Derived(lambda: self.size() * compass(2 * np.pi * self.turns()))
        self.beta = Derived(lambda: twins.refit(self.opening(), self.jiggle(), penalty=self.penalty()))
        self.circuit = JIGGLE * compass(np.linspace(0, 2 * np.pi, 97))

        self.left, right = self.layout.body.split(0.52, 0.48)
        scatter, arrows = (
            self.left.columns(1.15, 1, gap=30) if self.left.width > self.left.height else self.left.rows(1, 1)
        )
        self.scatter = twin_plot(self.stage, scatter, twins, self.opening)
        self.scissors = Scissors(self.stage, arrows, self.opening)
        surface = Derived(lambda: twins.bowl(self.opening(), penalty=self.penalty()))
        self.bowl = bowl = BowlView(self.stage, right, surface, (1.25 * JIGGLE) ** 2, (math("β_1"), math("β_2")))
        # The floor holds still until the valley outgrows it, so that the bowl is seen to lengthen.
        room = surface().contours(7 * bowl.rim())
        bowl.window.set(lambda: bowl.one_scale(Window.around([room, surface().contours(bowl.rim())], pad=0.05)))
        self.between = Switch[float](self.opening)
        self.degrees = Readout("angle (°)", lambda: number(np.degrees(self.between()), 2), "ink", WIDE_NUMBER)
        self.kappa, self.squared = self.condition_readout(f"of {X}", 1), self.condition_readout(f"of {GRAM}", 2)
        self.numbers = [self.beta_readout(0), self.beta_readout(1)]
        self.copies = f"Simulated: {self.x_name} plus and minus some noise. These and {Y} are standardised."
        self.only = f"Only {self.x_name} is used. " * (rows is not self.drawn)
        self.only += "A sample is solved. " * (rows.n < self.data.n)

    def beta_readout(self, index: int) -> Readout:
        return Readout(math(f"β_{index + 1}"), lambda: self.beta()[index], "fit", 1.0)

    def condition_readout(self, name: str, power: int) -> Readout:
        return Readout(f"{KAPPA} {name}", lambda: number(condition_at(self.between()) ** power), like=WIDE_NUMBER)

    @beat
    def closing(self) -> None:
        """As the angle between two columns closes, the bowl becomes a valley."""
        bowl = self.bowl
        self.say(f"What if two {tint('column', 'columns')} of {X} say nearly the same thing?")
        self.note(self.copies)
        self.readouts(self.degrees)
        bowl.turn(14, 42).finish()
        self.play(show(self.scatter, self.scissors), draw(self.scissors.arrows), run_time=1.4)
        self.play(show(bowl, bowl.contours, bowl.optimum).during(0, 0.4), draw(bowl.surface), run_time=2.0)
        self.say(f"Close the angle between them, and the round {tint('surface', 'bowl')} of the loss becomes a valley.")
        self.play(self.opening.to(self.narrow, geometric), self.flourish(bowl.turn(30, 36)), run_time=5.5)

    @beat
    def jiggle_y(self) -> None:
        """A small change of y hardly moves the predictions, and throws the coefficients along the valley."""
        bowl, twins, (top, bottom) = self.bowl, self.twins, self.left.rows(0.5, 0.5)
        self.say(f"Jiggle {Y} a little. The predictions hardly move, but the {tint('fit', 'coefficients')} fly apart.")
        self.readouts(*self.numbers, self.degrees)
        self.plot = jiggled_plot(
            self.stage, bottom, self.rows, twins, self.jiggle, lambda: self.beta() @ self.scissors.tips()
        )
        self.route = self.scissors.route(self.beta, twins.fitted + self.circuit)
        room = self.scissors.box.to(top) & self.scissors.make_room_for(twins.refit(self.narrow, self.circuit))
        leaving = hide(self.scatter, bowl.surface, self.scissors.wedge).during(0, 0.3)
        self.play(leaving, room.during(0.3, 0.8), bowl.from_above(), show(self.plot).during(0.8, 1), run_time=1.6)
        self.best = best = bowl.on_floor(twins.refit(self.narrow))
        goal = [bowl.dots(best, "optimum", radius=8), bowl.label("best", best, "optimum", toward=(-1, 1), gap=44)]
        arrivals = show(self.route, goal, bowl.marker(self.beta, raised=0.0)) & fade(0.5, self.scissors.arrows)
        self.play(arrivals, hide(bowl.optimum), self.size.to(JIGGLE), run_time=0.7)

        def swung() -> Floats:
            return bowl.on_floor(twins.refit(self.narrow, self.circuit, penalty=self.penalty()))

        self.orbit, self.first_orbit = bowl.path(swung, "fit", width=3), bowl.path(swung(), "muted", dash="dotted")
        self.play(self.turns.to(1.0), draw(self.orbit), run_time=4.0)
        times = number(condition_at(self.narrow))
        self.say(f"They swing {times} times as far along the valley as across: the condition number {KAPPA}.")
        ends = bowl.on_floor(twins.refit(self.narrow, JIGGLE * np.eye(2)))
        across, along = (number(length, 4) for length in np.linalg.norm(ends - best, axis=1))
        self.show_formula(math("κ =") + f" along ÷ across = {along} ÷ {across}")
        self.readouts(*self.numbers, self.kappa)
        self.reaches = [bowl.segments(best, ends, "ink", width=4)]
        self.reaches.append(bowl.label("across", ends[0], toward=(1, -1), gap=22))
        self.reaches.append(bowl.label("along", 0.3 * best + 0.7 * ends[1], toward=(1, -1), gap=36))
        measure = draw(self.reaches[0]).during(0, 0.3), show(self.reaches[1:]).during(0.2, 0.4)
        self.play(self.turns.to(2.25), *measure, run_time=5.0)

    @beat
    def lost_digits(self) -> None:
        """Forming XᵀX squares the condition number: each solver's digits are measured as the angle closes."""
        self.trials, self.reached = [self.twins.trial(condition) for condition in CONDITIONS], Signal(0.0)
        self.picked = Switch[float](closed := Signal(float(np.searchsorted(CONDITIONS, condition_at(self.narrow)))))
        trial, (above, below) = Derived(lambda: self.trials[int(self.picked())]), self.layout.body.rows(0.62, 0.38)
        hinge = Hinge(self.stage, above, self.between, TWIN_NAMES, self.narrow)
        cosine = cosine_strip(self.stage, below.trim(*[0.08 * below.width * self.layout.is_wide, 0] * 2), trial)
        self.say(f"{GRAM} knows the angle only by its {tint('column', 'cosine')}, and a computer keeps 16 digits.")
        self.show_formula(math("κ(X^⊤ X) = κ(X)^2"))
        self.first_half = [self.scissors, self.plot, self.bowl]
        self.play(hide(self.first_half, self.reaches), run_time=0.5)
        self.between.set(lambda: angle_for(CONDITIONS[int(self.picked())]))
        self.readouts(self.degrees, self.kappa, self.squared)
        self.play(show(hinge, cosine), run_time=0.8)
        self.play(step_to(closed, 15).during(0.4, 1), run_time=3.2)
        self.say(f"Each time {KAPPA} grows tenfold, two more nines crowd out the digits that matter.")
        self.play(step_to(closed, HOPELESS), run_time=4.8)

        self.main, self.side = self.layout.body.split(0.56, 0.44)
        self.chart = DigitChart(self.stage, self.main, CONDITIONS, self.trials, self.reached)
        self.strips = answer_strips(self.stage, self.side, trial, math("β_2"))
        self.say(f"Start again with an answer near {math('π')}, and count the digits that each solver gets right.")
        self.measured = "Simulated, with tiny residuals: big ones cost QR and the SVD more."
        self.note(self.measured)
        self.play(hide(hinge, cosine), run_time=0.4)
        self.picked.set(self.reached)
        self.play(show(self.strips), run_time=1.2)
        self.play(step_to(self.reached, 20), show(self.chart).during(0.1, 0.3), run_time=4.2)
        self.say(f"Forming {GRAM} squares {KAPPA}, so the {NORMAL} lose digits twice as fast.")
        self.play(step_to(self.reached, 50), show(self.chart.rules).during(0, 0.2), run_time=4.6)

    @beat
    def shift_x(self) -> None:
        """On the table itself, x is shifted by powers of ten until the hand-made inverse draws a wrong line."""
        self.shifting = shifting = Shifting.of(self.rows.x[:, 0], self.rows.y)
        step, last, own = Signal(0.0), shifting.trials[-1], shifting.trials[0].reference.condition_number
        self.trial, names = Switch[Trial](lambda: shifting.trials[int(step())]), Signal(["2 × 2 inverse", "QR", "SVD"])
        side = self.side
        corner, lower = side.columns(0.27, 0.73, gap=10) if self.layout.is_tall else side.rows(0.36, 0.64, gap=0)
        self.column, self.own = Signal(math("x + c")), Group(self.stage)
        self.solved = SolvedPlot(self.own, self.main, self.rows, self.trial, names).shown()
        self.slopes = answer_strips(self.own, lower, self.trial, "slope", names).shown()
        arms = self.column, math("bold(1)")
        self.hinge = Hinge(self.own, corner, lambda: self.trial().angle, arms, np.pi / 2).shown()
        self.say(f"Back to our line. Here {KAPPA} is {number(own)} for {X}, and {number(own**2)} for {GRAM}.")
        self.show_formula(math("column(X) = [column(bold(1) quad x + c)]"))
        self.note(f"{self.only}Unequal lengths raise {KAPPA} too. The arrows show only the angle.")
        self.play(hide(self.chart, self.strips), run_time=0.5)
        self.between.set(lambda: self.trial().angle)
        added = Readout(f"shift {math('c')}", lambda: number(shifting.shifts[int(step())]), like="100,000")
        raw = Readout(f"{KAPPA} of {X}", lambda: number(self.trial().reference.condition_number), like=WIDE_NUMBER)
        self.readouts(added, raw, self.condition_readout("at equal lengths", 1))
        self.play(show(self.own), draw(self.solved.points), run_time=1.0)
        self.play(draw(*self.solved.lines), show(self.solved.names).during(0.6, 1), run_time=1.6)
        self.say(f"Add a big number {math('c')} to {self.x_name}, as in a timestamp. Its column closes on the ones.")
        self.note(f"{self.only}The axis leaves out the shift. Storing {math('x + c')} rounds {math('x')} as well.")
        self.play(step_to(step, len(shifting.shifts) - 1), run_time=5.5)
        self.say(verdict(last))
        by_svd = self.solved.lines[2], self.solved.names[2]
        self.play(fade(0.3, by_svd), draw(self.solved.lines[0]), run_time=2.0)
        seen, mended = Signal(1.0), shifting.centring[0]
        self.gauge = cutoff_gauge(self.own, corner, seen, last)
        fate = "drops a direction" if last.rank < 2 else "would drop a direction"
        self.say(f"The SVD heeds lengths too. Past a cutoff in {KAPPA}, it {fate}.")
        self.play(hide(self.hinge).during(0, 0.5), show(self.gauge, by_svd).during(0.5, 1))
        self.play(seen.to(last.reference.condition_number, geometric), run_time=2.4)
        self.say(f"Scale the columns to equal lengths, and it keeps {count(mended.figures[2], 'digit')}.")
        self.play(seen.to(condition_at(last.angle), geometric), hide(by_svd[0]), run_time=1.8)
        self.trial.set(mended)
        names.set([*names()[:2], "scaled SVD"])
        self.play(draw(by_svd[0]), run_time=1.2)

    @beat
    def centre(self) -> None:
        """Three ills and their cures. For a far origin, taking the mean away opens the angle to 90°."""
        back, way = Signal(0.0), self.shifting.centring
        card = remedies(self.stage, self.layout.body, ILLS)
        self.say("Three different ills, and each has its own cure.")
        self.show_formula("")
        self.note("")
        self.readouts()
        self.play(hide(self.own, self.gauge), run_time=0.4)
        for row in card:
            self.play(show(row).during(0, 0.3), run_time=2.6)
        self.say(f"For a far origin, centre {self.x_name}: the angle opens to 90°.")
        self.show_formula(math("column(X) = [column(bold(1) quad x - macron(x))]"))
        self.note(self.only)
        self.readouts(self.degrees)
        self.trial.set(lambda: way[int(back())])
        self.play(hide(*card).during(0, 0.5), show(self.own, self.hinge).during(0.5, 1), run_time=0.8)
        self.play(step_to(back, len(way) - 1), run_time=3.0)
        self.column.set(math("x - macron(x)"))
        self.wait(0.8)

    @beat
    def factorise(self) -> None:
        """The cure for rounding: QR and the SVD never form XᵀX."""
        normal, by_qr, _ = self.trials[HOPELESS].figures
        self.say(f"For rounding, never form {GRAM}. Here {QR} keeps {count(by_qr, 'digit')}, against {normal}.")
        self.show_formula(math("X = Q R") + "   or   " + math("X = U Σ V^⊤"))
        self.note(self.measured)
        self.play(hide(self.own), run_time=0.4)
        self.picked.set(float(HOPELESS))
        self.between.set(angle_for(CONDITIONS[HOPELESS]))
        self.readouts(self.degrees, self.kappa, self.squared)
        self.play(show(self.chart, self.strips), run_time=0.8)
        arrow, saved = self.chart.gain(HOPELESS)
        self.play(draw(arrow), show(saved).during(0.5, 1), run_time=1.8)

    @beat
    def penalise(self) -> None:
        """No solver cures collinearity; a penalty closes the ends of the valley."""
        bowl, twins, penalty = self.bowl, self.twins, round_near(self.rows.n / 25)
        self.say(f"No solver cures collinearity. So add a {tint('column', 'penalty')} on large coefficients.")
        self.show_formula("least RSS + " + math("column(λ) thin norm(fit(β))^2"))
        self.note("Simulated, as at the start. RSS is the sum of the squared residuals.")
        self.play(hide(self.chart, self.strips), run_time=0.4)
        rss = Readout("RSS", lambda: twins.rss(self.narrow, self.jiggle(), self.beta()), "residual", self.rows.n / 10)
        self.readouts(*self.numbers, rss, Readout(f"penalty {math('λ')}", self.penalty, "column", penalty))
        bowl.window.set(bowl.window())
        self.play(show(self.first_half, self.first_orbit), run_time=0.6)
        tip = bowl.on_floor(twins.refit(self.narrow, (0, JIGGLE)))
        before = bowl.label("no penalty", tip, "muted", toward=LEFT, gap=70)
        self.play(self.turns.to(3.0), run_time=3.0)
        calmer = number(twins.swing(self.narrow) / twins.swing(self.narrow, penalty=penalty), 2)
        self.say(f"The swing is {calmer} times smaller, but its centre moves off the best: that is bias.")
        centre = Derived(lambda: bowl.on_floor(twins.refit(self.narrow, penalty=self.penalty())))
        self.bias = bowl.arrow(self.best, centre, "column").shown()
        name = bowl.label("bias", lambda: (self.best + centre()) / 2, "column", toward=(1, -1), gap=44, size=36)
        rise = self.penalty.to(penalty, lambda _, end, amount: end * amount**2)
        self.play(rise, self.turns.to(4.75), show(before, name).during(0.4, 0.6), run_time=5.0)
