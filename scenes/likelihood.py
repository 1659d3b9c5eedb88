"""Least squares as probability. Render it with `manim render scenes/likelihood.py`."""

from typing import Annotated

import numpy as np
from olsanim.scenes.figures.likelihood.beliefs import BeliefPlot, ProductPlot
from olsanim.scenes.figures.likelihood.bells import Bell, Bells, LinePlot
from olsanim.scenes.figures.likelihood.profiles import BellPlot, ProfilePlot

from ols_core import likelihood
from ols_core.lessons.likelihood import Pivot
from ols_core.likelihood import Belief, Evidence, SlopeEvidence
from olsanim.errors import UserError
from olsanim.stage.kit import (
    FRONT,
    Derived,
    Lesson,
    Plot,
    Positive,
    Readout,
    Seed,
    Signal,
    beat,
    draw,
    fade,
    geometric,
    hide,
    math,
    number,
    percent,
    show,
    tint,
)  # fmt: skip
from olsanim.stage.numerals import power_of_ten
from olsanim.stage.panels.progress import run_to

DENSITY = math("p(residual(e)) ∝ σ^(-1) exp(-residual(e^2) slash (2 σ^2))")
PRODUCT = "likelihood " + math("= product_i p(residual(e_i))")
SQUARES = math('-log "likelihood" = sum_i residual(e_i^2) slash (2 σ^2) + "constant"')
ABSOLUTES = math('-log "likelihood" = sum_i residual(abs(e_i)) slash b + "constant"')
SIGMA, TAU = math("σ"), math("τ")
FAN = 24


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
            raise UserError(
                f"prior_sd is too far from this table's slopes to draw. Try about {number(natural, 2)}."
            )
        self.slope, self.bell = Signal(pivot.slope - 0.7 * pivot.reach), Bell(pivot.sigma)
        self.sign = float(np.copysign(1, pivot.slope))
        self.beta = Derived(lambda: pivot.line(self.slope(), laplace=self.bell.laplace()))

        self.main, self.side = self.layout.body.split(0.6, 0.4)
        self.plot = LinePlot(self.stage, self.layout.body, rows, pivot).shown()
        self.line = self.plot.lines(self.beta, self.bell.colour)
        self.bells = Bells(self.plot, self.beta, self.bell)
        self.tilt = Readout("slope", self.slope, self.bell.colour, abs(pivot.slope) + pivot.reach)
        self.product = Readout("likelihood", self.tiny_product, "residual", like=f"{self.tiny_product()}⁰")
        self.own_up("")

    def own_up(self, words: str) -> None:
        self.note(f"Only {self.x_name} is used. {words}".strip() if len(self.data.x_names) > 1 else words)

    def tiny_product(self) -> str:
        """Far too small for a float, so it is written from its logarithm."""
        logarithm = float(self.pivot.log_likelihood(self.slope(), sigma=self.bell.sigma()))
        power, rest = divmod(round(logarithm / np.log(10), 9), 1)
        return f"{min(10**rest, 9.9):.1f}×{power_of_ten(int(power))}"

    def swap(self, old: Plot, new: Plot) -> None:
        self.play(hide(old).during(0, 0.45), show(new).during(0.55, 1), run_time=0.8)

    @beat
    def bells_on_the_line(self) -> None:
        """A bell lies across the line at each row's x."""
        plot, bells = self.plot, self.bells
        self.say("Why square the residuals? Ask which line makes these rows most likely.")
        self.play(draw(plot.points), run_time=1.8)
        self.play(draw(self.line), run_time=1.6)
        self.say(
            f"Suppose that the noise {math('ε')} follows a Gaussian {tint('fit', 'bell')}, of width {SIGMA}."
        )
        self.own_up(f"The fit is exact, so {SIGMA} is made up." if self.table.fit.exact else "")
        x, y = plot.rows.x[:, 0], plot.rows.y
        others = (y - plot.at(self.beta, x)[:, 1])[:: 1 + len(y) // 80]
        self.face = face = BellPlot(self.stage, self.side, self.bell, bells.first_residual, others)
        self.play(plot.box.to(self.main), fade(0.45, plot.points), run_time=1.2)
        self.play(show(bells.marks, face).during(0, 0.2), bells.first.to(1.0), draw(face.curve), run_time=1.8)
        self.play(draw(*face.width), run_time=0.8)
        self.say(
            f"The bell’s {tint('residual', 'height')} at a row’s residual {math('e')} says how likely that row is."
        )
        self.show_formula(DENSITY)
        self.play(draw(*face.stem))
        self.play(self.slope.through(self.pivot.slope, self.slope()), run_time=3.2)
        self.say(
            f"For independent rows, all those heights multiply into the {tint('residual', 'likelihood')}."
        )
        drawn = f" {len(others)} heights are drawn." * (len(others) < len(y))
        self.own_up(f"The product is over all {self.data.n:,} rows.{drawn}")
        self.show_formula(PRODUCT)
        self.readouts(self.tilt, self.product)
        self.play(bells.rest.to(1.0), hide(face.width, face.stem[2]), run_time=1.2)
        self.play(draw(*face.crowd), run_time=2.0)

    @beat
    def likeliest_line(self) -> None:
        """Tilting the line changes the product, which peaks at least squares."""
        pivot = self.pivot
        self.say("Tilt the line too far either way, and the product collapses.")
        self.own_up("The line turns about the mean point.")
        self.profile = ProfilePlot(self.stage, self.side, pivot, self.slope, self.bell)
        self.meanwhile(self.slope.to(pivot.slope - pivot.reach))
        self.swap(self.face, self.profile)
        self.play(self.slope.to(pivot.slope + pivot.reach), run_time=4.0)
        self.profile.traced.set(True)
        self.say(
            f"The likeliest slope is {tint('optimum', number(pivot.slope))}: exactly that of least squares."
        )
        self.own_up("The curve scores each slope. It is not the slope’s probability.")
        self.play(self.slope.to(pivot.slope), show(self.profile.best).during(0.6, 1), run_time=2.4)

    @beat
    def negative_log(self) -> None:
        """The negative logarithm turns bells into parabolas, and the product into a sum of squares."""
        pivot = self.pivot
        self.say("To see why, take minus the logarithm. Each bell becomes a parabola.")
        self.show_formula(math('-log p(residual(e)) = residual(e^2) slash (2 σ^2) + "constant"'))
        self.own_up("Each curve is rescaled, and measured from its lowest point.")
        self.readouts(self.tilt)
        hide(self.face.crowd).finish()
        self.swap(self.profile, self.face)
        self.play(self.bell.logged.through(0.5, 1.0), run_time=3.8)
        self.say(
            f"The product becomes a sum of {tint('residual', 'squares')}, and the likeliest line makes it least."
        )
        self.show_formula(SQUARES)
        self.play(self.slope.to(pivot.slope - 0.7 * pivot.reach), run_time=2.2)
        self.swap(self.face, self.profile)
        self.play(self.slope.to(pivot.slope), run_time=2.4)

    @beat
    def noise(self) -> None:
        """σ sharpens the peak without moving it."""
        sigma, usual = self.bell.sigma, self.pivot.sigma
        self.say("Wider bells blunt the peak and narrower ones sharpen it, but it stays at the same slope.")
        self.show_formula(DENSITY)
        likeliest = f" The likeliest {SIGMA} is {number(usual)}, the residuals’ root mean square."
        self.own_up("The curve is scaled to its peak." + likeliest * (not self.table.fit.exact))
        self.readouts(self.tilt, Readout(SIGMA, sigma, like=usual))
        self.play(self.bell.logged.to(0.0), run_time=1.3)
        self.play(sigma.through(1.7 * usual, 0.6 * usual, usual), run_time=4.4)

    @beat
    def laplace_noise(self) -> None:
        """Laplace noise gives the absolute loss."""
        pivot, face = self.pivot, self.face
        self.say(f"Now suppose {tint('rival', 'Laplace noise')}, which has a sharp point.")
        self.show_formula(math("p(residual(e)) ∝ b^(-1) exp(-abs(residual(e)) slash b)"))
        sampled = f" This fit uses {len(pivot.y):,} rows." if len(pivot.y) < self.data.n else ""
        self.own_up(f"Its spread is the same: {math('b = σ slash sqrt(2)')}.{sampled}")
        self.readouts(self.tilt)
        hide(face.stem).finish()
        self.swap(self.profile, face)
        self.play(self.bell.laplace.to(1.0), show(face.gaussian).during(0, 0.4), run_time=2.2)
        self.say("Minus its logarithm is a V instead of a parabola.")
        self.play(self.bell.logged.through(0.5, 1.0), run_time=3.0)
        self.say(f"So the likeliest line has the least sum of {tint('rival', 'absolute')} residuals.")
        self.show_formula(ABSOLUTES)
        self.swap(face, self.profile)
        self.ghost = self.plot.lines(pivot.line(pivot.slope), "optimum", width=3.5, dash="dotted")
        self.play(self.slope.to(pivot.absolute_slope), show(self.profile.rival, self.ghost), run_time=1.8)

    @beat
    def prior(self) -> None:
        """A prior is an ellipse and a fan of lines, and both tighten as rows arrive."""
        plot, pivot, table = self.plot, self.pivot, self.table
        order = likelihood.arrival_order(np.isin(table.row_numbers, plot.rows.row_numbers), seed=self.seed)
        levers, ranks = table.x[order, 0] - pivot.centre, np.argsort(order[: plot.rows.n])
        self.evidence = Evidence.of(np.column_stack([np.ones(table.n), levers]), table.y[order])
        self.seen, self.sureness, arrived = Signal(0.0), Signal(1.0), Signal(0.0)
        middle, spread = (table.y.min() + table.y.max()) / 2, float(np.ptp(table.y)) / 4
        self.before = Derived(
            lambda: Belief.prior([spread / max(self.sureness(), 1e-4), self.tau()], mean=[middle, 0])
        )
        self.after = Derived(lambda: self.evidence.update(self.before(), rows=self.seen(), sigma=pivot.sigma))
        self.plane = plane = BeliefPlot(
            self.stage,
            self.side,
            f"level at mean {self.x_name}",
            self.before,
            self.after,
            self.seen,
            self.sign,
        )
        fan = Derived(lambda: self.after().draws(FAN, seed=self.seed))
        self.fan = [plot.lines(fan, plane.colour, width=1.5), plane.dots(fan, plane.colour, radius=4)]

        self.say("Back to Gaussian noise. Plot each line as a point: its level and its slope.")
        self.show_formula(self.formula)
        self.own_up("")
        self.readouts()
        one = Signal(self.before().mean)
        example = [
            plot.lines(one, "ink"),
            *plot.level(one),
            plane.dots(one, "ink", radius=10, glow=True, z=FRONT),
        ]
        leaving = hide(self.bells.marks, self.line, self.ghost, self.profile, plot.points)
        self.play(leaving.during(0, 0.45), show(plane, example).during(0.55, 1), run_time=1.2)
        self.play(
            one.through(np.array([middle + spread, 0]), np.array([middle + spread, self.tau()])), run_time=3.4
        )

        self.say(f"A {tint('column', 'prior')} says which lines we expect before seeing any rows.")
        mass = (
            f"Ellipses hold {percent(likelihood.ellipse_mass(1))} and {percent(likelihood.ellipse_mass(2))}."
        )
        self.own_up(f"This example borrows its scale from the table. {mass}")
        self.play(
            show(plane.beliefs).during(0, 0.4), draw(*self.fan).during(0.3, 1), hide(example), run_time=2.4
        )

        self.say(
            f"A row favours the {tint('residual', 'strip')} of lines that pass near it. Multiply the prior by that."
        )
        self.show_formula(math('fit("posterior") ∝ column("prior") × residual("likelihood")'))
        self.own_up(f"{SIGMA} is taken as known. {mass}")
        self.count = Readout(
            "rows", lambda: f"{round(max(self.seen(), arrived())):,}", "data", like=f"{table.n:,}"
        )
        self.readouts(self.count)
        plot.presence.set(lambda: np.clip(max(self.seen(), arrived()) - ranks, 0, 1))
        self.strip = plane.strip(levers[0], table.y[order[0]], 2 * pivot.sigma)
        self.play(show(plot.points), arrived.to(1.0), show(self.strip).during(0.4, 1), run_time=2.0)
        self.play(self.seen.to(1.0), run_time=2.6)
        self.say(f"The result is the {tint('fit', 'posterior')}, and every new row tightens it.")
        self.play(hide(self.strip).during(0, 0.3), self.seen.through(2.0, 3.0), run_time=1.6)
        last = self.evidence.update(self.before(), rows=table.n, sigma=pivot.sigma)
        closing = plane.close_in(last) & hide(plane.beliefs[:3])
        self.play(run_to(self.seen, table.n), closing.during(0.5, 1), run_time=3.2)

    @beat
    def ridge_again(self) -> None:
        """With a flat prior on the level, the posterior's peak is ridge."""
        plot, self.logged = self.plot, Signal(0.0)
        self.few = few = SlopeEvidence.scant(self.evidence, sigma=self.pivot.sigma)
        tau = min(float(f"{max(abs(few.slope) / 2.3, few.sd):.2g}"), self.tau())
        which = "just" if few.rows < self.table.n else "all"
        self.say(f"Use {which} {few.rows:,} rows, and a prior that the slope is zero, give or take {TAU}.")
        self.own_up("The prior allows any level.")
        self.readouts(self.count, Readout(TAU, lambda: number(self.tau()), "column", like=f"{number(tau)}0"))
        self.factors = ProductPlot(self.stage, self.side, few, self.tau, self.logged)
        self.meanwhile(self.sureness.to(0.0), self.seen.to(float(few.rows), geometric), run_time=0.8)
        self.swap(self.plane, self.factors)
        self.play(self.tau.to(tau, geometric), run_time=3.0)

        self.say("Take minus the logarithm, and the prior becomes a penalty on the slope.")
        self.show_formula(math("residual(sum_i e_i^2) + column(λ β_1^2), quad column(λ) = σ^2 slash τ^2"))
        self.own_up("Curves are rescaled, and the squares are measured from their least sum.")
        self.play(self.logged.through(0.5, 1.0), run_time=4.2)

        self.say(f"So squares come from Gaussian noise, and {tint('fit', 'ridge')} from a Gaussian prior.")
        penalty = number((self.pivot.sigma / tau) ** 2)
        self.own_up(f"The posterior’s peak is ridge, with {math('λ')} = {penalty} in the table’s own units.")
        side = float(np.copysign(1, few.slope))
        best = plot.named_line("least squares", few.line, "optimum", side, "dotted")
        self.ridge = plot.named_line("ridge", self.after().mean, "fit", -side, "solid")
        self.play(draw(*best, *self.ridge), fade(0.12, self.fan[0]), run_time=2.2)
