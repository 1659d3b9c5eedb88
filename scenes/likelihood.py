"""Least squares as probability. Render it with `manim render scenes/likelihood.py`."""

from typing import Annotated

import numpy as np

from ols_core import likelihood
from ols_core.likelihood import Belief, Evidence
from ols_core.pivoting import Pivot
from olsanim.errors import UserError
from olsanim.stage.kit import (
    FRONT, Derived, Lesson, Plot, Positive, Readout, Seed, Signal,
    beat, draw, fade, geometric, hide, math, number, percent, show, tint,
)  # fmt: skip
from olsanim.stage.numerals import power_of_ten
from olsanim.stage.panels.beliefs import BeliefPlot, ProductPlot
from olsanim.stage.panels.bells import Bell, Bells
from olsanim.stage.panels.floor_plot import FloorPlot
from olsanim.stage.panels.profiles import BellPlot, ProfilePlot, SigmaPlot
from olsanim.stage.panels.progress import run_to

PRODUCT = "likelihood " + math("= product_i p(residual(e_i))")
SQUARES = math('-log "likelihood" = sum_i residual(e_i^2) slash (2 σ^2) + "constant"')
ABSOLUTES = math('-log "likelihood" = sum_i residual(abs(e_i)) slash b + "constant"')
SIGMA, TAU = math("σ"), math("τ")
FAN = 24
NARROW, WIDE = 0.6, 1.7  # as shares of the likeliest σ


class Likelihood(Lesson):
    """Find least squares, the absolute loss and ridge in assumptions about noise."""

    title = "From bells to beliefs"
    formula = math("data(y) = fit(β_0) + fit(β_1) thin data(x) + residual(ε)")
    order = 12

    prior_sd: Annotated[Positive | None, "τ, the prior's spread of slopes; by default sd(y) / sd(x)"] = None
    seed: Annotated[Seed, "for the fan of lines, and the order in which rows arrive"] = 0

    def setup(self) -> None:
        self.table = table = self.data.first_predictor()
        rows = self.drawn.first_predictor()
        sample = table.sample(1000, keep_influential=False)
        # A fair sample can miss a rare value of x, whereas the drawn rows always hold its extremes.
        self.pivot = pivot = Pivot.of(table.fit, (sample if np.ptp(sample.x) else rows).fit)
        natural = float(table.y.std() / table.x.std())
        self.tau = Signal(self.prior_sd or float(f"{natural:.2g}"))
        if not natural / 1000 <= self.tau() <= natural * 1000:
            raise UserError(f"prior_sd is too far from this table's slopes to draw. Try about {number(natural, 2)}.")
        self.slope, self.bell = Signal(pivot.slope - 0.7 * pivot.reach), Bell(pivot.sigma)
        self.sign = float(np.copysign(1, pivot.slope))
        self.beta = Derived(lambda: pivot.line(self.slope(), laplace=self.bell.laplace()))

        self.main, self.side = self.layout.body.split(0.6, 0.4)
        self.floor = FloorPlot(self.stage, self.layout.body, rows, pivot.centre, pivot.band(3)).shown()
        self.line = self.floor.lines(self.beta, self.bell.colour)
        self.bells = Bells(self.floor, self.beta, self.bell)
        self.numbers = [
            Readout("slope", self.slope, self.bell.colour, abs(pivot.slope) + pivot.reach),
            Readout(SIGMA, self.bell.sigma, like=pivot.sigma),
        ]
        self.product = Readout("likelihood", self.tiny_product, "residual", like=f"{self.tiny_product()}⁰")
        self.own_up("")

    def own_up(self, words: str) -> None:
        self.note(f"Only {self.x_name} is used. {words}".strip() if len(self.data.x_names) > 1 else words)

    def log_likelihood(self) -> float:
        return float(self.pivot.log_likelihood(self.slope(), sigma=self.bell.sigma()))

    def tiny_product(self) -> str:
        """Far too small for a float, so it is written from its logarithm."""
        power, rest = divmod(round(self.log_likelihood() / np.log(10), 9), 1)
        return f"{min(10**rest, 9.9):.1f}×{power_of_ten(int(power))}"

    def swap(self, old: Plot, new: Plot) -> None:
        self.play(hide(old).during(0, 0.45), show(new).during(0.55, 1), run_time=0.8)

    @beat
    def bells_on_the_line(self) -> None:
        """A bell stands on the line at each row's x."""
        floor, bells = self.floor, self.bells
        self.say("Why squares? Ask instead: which line makes these rows most likely?")
        self.play(draw(floor.points), run_time=1.6)
        self.play(draw(self.line), run_time=1.2)
        self.say(f"Suppose that the noise {math('ε')} follows a Gaussian {tint('fit', 'bell')}, of width {SIGMA}.")
        self.own_up(f"The fit is exact, so {SIGMA} is made up." if self.table.fit.exact else "")
        self.face = face = BellPlot(self.stage, self.side, self.bell, bells.first_residual)
        self.play(bells.from_the_side(), floor.box.to(self.main), run_time=1.8)
        self.play(show(bells.marks, bells.crowd, face).during(0, 0.2), bells.first.to(1.0), draw(face.curve))
        self.play(draw(*face.width), run_time=0.8)
        self.say(f"The bell’s {tint('residual', 'height')} at a row’s residual says how likely that row is.")
        self.show_formula(math("p(residual(e)) ∝ exp(-residual(e^2) slash (2 σ^2))"))
        self.play(draw(*face.stem), run_time=1.0)
        self.play(self.slope.through(self.pivot.slope, self.slope()), run_time=2.8)
        self.say(f"If the rows are independent, those heights multiply into the {tint('residual', 'likelihood')}.")
        self.own_up(f"The product is over all {self.data.n:,} rows.")
        self.show_formula(PRODUCT)
        self.readouts(*self.numbers, self.product)
        self.play(bells.rest.to(1.0).steadily(), run_time=3.0)

    @beat
    def likeliest_line(self) -> None:
        """Tilting the line changes the product, which peaks at least squares."""
        pivot = self.pivot
        self.say("Tilt the line. Too flat or too steep, and the product collapses.")
        self.own_up("The line pivots on the mean point, which is likeliest for any slope.")
        self.profile = ProfilePlot(self.stage, self.side, pivot, self.slope, self.bell)
        self.meanwhile(hide(self.bells.crowd), self.slope.to(pivot.slope - pivot.reach))
        self.swap(self.face, self.profile)
        self.play(self.slope.to(pivot.slope + pivot.reach), run_time=4.2)
        self.profile.traced.set(True)
        self.say(f"The likeliest slope is {tint('optimum', number(pivot.slope))}: exactly that of least squares.")
        self.own_up("The likelihood scores lines; it is no distribution over them.")
        self.play(self.slope.to(pivot.slope), show(self.profile.best).during(0.6, 1), run_time=2.4)

    @beat
    def negative_log(self) -> None:
        """The negative logarithm turns bells into parabolas, and the product into a sum of squares."""
        pivot = self.pivot
        self.say("Why? Take the logarithm and turn it over: each bell becomes a parabola.")
        self.show_formula(math('-log p(residual(e)) = residual(e^2) slash (2 σ^2) + "constant"'))
        self.own_up("Heights are rescaled, and measured from the bottom of each curve.")
        self.readouts(*self.numbers)
        self.play(self.bell.logged.through(0.5, 1.0), run_time=4.2)
        self.say(f"The product becomes a sum of {tint('residual', 'squares')}. Most likely is least squares.")
        self.show_formula(SQUARES)
        self.readouts(*self.numbers, Readout("−log likelihood", lambda: -self.log_likelihood(), "residual", digits=4))
        self.play(self.slope.through(pivot.slope - 0.8 * pivot.reach, pivot.slope), run_time=4.0)

    @beat
    def noise(self) -> None:
        """σ sharpens the peak without moving it, and has a likeliest value of its own."""
        sigma, likeliest, fit = self.bell.sigma, self.pivot.sigma, self.table.fit
        self.say(f"Changing {SIGMA} blunts or sharpens the peak, but the likeliest slope stays put.")
        self.show_formula(PRODUCT)
        self.own_up("The curve is scaled to its peak.")
        self.readouts(*self.numbers, self.product)
        self.play(self.bell.logged.to(0.0), run_time=1.5)
        self.play(sigma.through(WIDE * likeliest, NARROW * likeliest), run_time=3.6)
        if fit.exact:
            self.say(f"These rows lie exactly on a line, so the smaller {SIGMA} is, the likelier they are.")
        else:
            self.say(f"The likeliest {SIGMA} is {number(likeliest, 4)}, the root mean square of the residuals.")
            usual = math('sqrt("RSS"slash (n - 2))')
            self.own_up(f"The usual estimate, {usual}, is {number(fit.residual_sd, 4)}.")
        self.widths = SigmaPlot(self.stage, self.side, self.pivot, self.bell, (NARROW, WIDE))
        self.swap(self.profile, self.widths)
        marking = fade(float(not fit.exact), self.widths.best).during(0.8, 1)
        self.play(sigma.through(1.35 * likeliest, likeliest), marking, run_time=3.6)

    @beat
    def laplace_noise(self) -> None:
        """Laplace noise gives the absolute loss."""
        pivot, face = self.pivot, self.face
        self.say(f"Assume {tint('rival', 'Laplace noise')} instead, with a sharp point and heavier tails.")
        self.show_formula(math("p(residual(e)) ∝ exp(-abs(residual(e)) slash b)"))
        sampled = f" This fit uses {len(pivot.y):,} rows." if len(pivot.y) < self.data.n else ""
        self.own_up(f"Its spread is the same: {math('b = σ slash sqrt(2)')}.{sampled}")
        self.readouts(*self.numbers)
        hide(face.stem, face.width).finish()
        self.swap(self.widths, face)
        self.play(self.bell.laplace.to(1.0), show(face.gaussian).during(0, 0.4), run_time=2.6)
        self.say("Minus its logarithm is a V, so a far row costs less.")
        self.play(self.bell.logged.through(0.5, 1.0), run_time=3.0)
        self.say(f"The likeliest line now has the least sum of {tint('rival', 'absolute')} residuals.")
        self.show_formula(ABSOLUTES)
        self.swap(face, self.profile)
        self.play(self.slope.to(pivot.absolute_slope), show(self.profile.rival), run_time=1.8)

    @beat
    def prior(self) -> None:
        """A prior is an ellipse and a fan of lines, and both tighten as rows arrive."""
        floor, pivot, table = self.floor, self.pivot, self.table
        order = likelihood.arrival_order(np.isin(table.row_numbers, floor.rows.row_numbers), seed=self.seed)
        self.evidence = Evidence.of(
            np.column_stack([np.ones(table.n), table.x[order, 0] - pivot.centre]), table.y[order]
        )
        self.seen, self.sureness = Signal(0.0), Signal(1.0)
        middle, spread = (table.y.min() + table.y.max()) / 2, float(np.ptp(table.y)) / 4
        self.before = Derived(lambda: Belief.prior([spread / max(self.sureness(), 1e-4), self.tau()], mean=[middle, 0]))
        self.after = Derived(lambda: self.evidence.update(self.before(), rows=self.seen(), sigma=pivot.sigma))
        self.plane = plane = BeliefPlot(
            self.stage, self.side, f"height at mean {self.x_name}", self.before, self.after, self.seen, self.sign
        )
        fan = Derived(lambda: self.after().draws(FAN, seed=self.seed))
        self.fan = [floor.lines(fan, plane.colour, width=2, opacity=0.55), plane.dots(fan, plane.colour, radius=4)]

        self.say("Back to Gaussian noise. Any line is one point: its height, and its slope.")
        self.show_formula(self.formula)
        self.own_up("")
        self.readouts()
        leaving = hide(self.bells.marks, self.line, self.profile, floor.points)
        self.play(leaving.during(0, 0.5), floor.turn(0, 90), show(plane).during(0.6, 1), run_time=1.5)
        one = Signal(self.before().mean)
        example = [floor.lines(one, "ink"), plane.dots(one, "ink", radius=10, glow=True, z=FRONT)]
        self.play(show(example), run_time=0.4)
        self.play(one.through(np.array([middle + spread, 0]), np.array([middle + spread, self.tau()])), run_time=2.8)

        self.say(f"A {tint('column', 'prior')} says which lines we expect before any rows.")
        mass = [percent(likelihood.ellipse_mass(radius)) for radius in (1, 2)]
        self.own_up(f"For display, it is scaled to the table. Ellipses hold {mass[0]} and {mass[1]}.")
        self.play(show(plane.beliefs).during(0, 0.4), draw(*self.fan).during(0.3, 1), hide(example), run_time=2.4)

        self.say(f"Each row updates that belief. The result, the {tint('fit', 'posterior')}, tightens.")
        self.show_formula(math('fit("posterior") ∝ column("prior") × residual("likelihood")'))
        self.own_up(f"{SIGMA} is taken as known. Ellipses hold {mass[0]} and {mass[1]}.")
        self.peak = Readout("peak slope", lambda: self.after().mean[1], "fit", self.numbers[0].like)
        self.readouts(Readout("rows", lambda: f"{round(self.seen()):,}", "data", like=f"{table.n:,}"), self.peak)
        ranks = np.argsort(order[: floor.rows.n])
        floor.presence.set(lambda: np.clip(self.seen() - ranks, 0, 1))
        floor.points.shown()
        for rows in (1.0, 2.0, 3.0):
            self.play(self.seen.to(rows), run_time=1.3)
        self.play(run_to(self.seen, table.n), hide(self.fan[1]), run_time=3.0)

    @beat
    def ridge_again(self) -> None:
        """With a flat prior on the intercept, the posterior's peak is ridge."""
        pivot, floor, self.logged = self.pivot, self.floor, Signal(0.0)
        tight = min(float(f"{1.4 * pivot.slope_sd:.2g}"), self.tau() / 2)
        self.say(
            f"Leave the height free, and narrow the slope’s {tint('column', 'prior')} round zero, to a width {TAU}."
        )
        self.own_up("")
        width = Readout(TAU, lambda: number(self.tau()), "column", like=f"{number(tight)}0")
        self.readouts(width, self.peak)
        self.factors = ProductPlot(self.stage, self.side, pivot, self.tau, self.logged)
        best = floor.named_line("least squares", pivot.line(pivot.slope), "optimum", 0.1 * self.sign, "dotted")
        self.meanwhile(self.sureness.to(0.0), show(best))
        self.swap(self.plane, self.factors)
        self.play(self.tau.to(tight, geometric), run_time=4.2)

        self.say("Take minus the logarithm: the prior is a parabola too, added to the sum of squares, RSS.")
        self.show_formula(math('residual("RSS")slash (2 σ^2) + column(β_1^2) slash (2 τ^2)'))
        self.own_up("The penalty and the RSS are measured from their lowest points.")
        self.play(self.logged.through(0.5, 1.0), run_time=4.2)

        self.say(
            f"That is {tint('fit', 'ridge')}, with {math('λ')} = {number(pivot.penalty(tight))}. A penalty is a prior."
        )
        self.show_formula(math('residual("RSS") + column(λ β_1^2), quad column(λ) = σ^2 slash τ^2'))
        self.own_up(f"Multiplying by {math('2 σ^2')} moves no minimum. The slope is in the table’s own units.")
        self.readouts(self.numbers[1], width, self.peak)
        self.ridge = floor.named_line("ridge", pivot.line(pivot.ridge_slope(tight)), "fit", -0.06 * self.sign)
        self.play(draw(*self.ridge), fade(0.25, self.fan[0]), run_time=1.8)
