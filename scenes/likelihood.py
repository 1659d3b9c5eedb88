"""Least squares as probability. Render it with `manim render scenes/likelihood.py`."""

from typing import Annotated

import numpy as np

from ols_core import likelihood
from ols_core.arrays import Floats
from ols_core.likelihood import Belief, Evidence
from ols_core.penalised import Centred, ridge
from ols_core.pivoting import Pivot
from olsanim.errors import UserError
from olsanim.stage.kit import (
    FRONT, Derived, Lesson, Mark, Mix, Positive, Readout, Seed, Signal,
    beat, count, draw, geometric, hide, lerp, math, number, percent, show, tint,
)  # fmt: skip
from olsanim.stage.numerals import power_of_ten
from olsanim.stage.panels.beliefs import BeliefPlot, ProfilePlot
from olsanim.stage.panels.bells import Bells, FloorPlot
from olsanim.stage.panels.progress import run_to

PRODUCT = "likelihood " + math("= product_i p(residual(e_i))")
SQUARES = math('-log "likelihood" = sum_i residual(e_i^2) slash 2 σ^2 + "constant"')
ABSOLUTES = math('-log "likelihood" = sum_i residual(abs(e_i)) slash b + "constant"')
SIGMA, TAU = math("σ"), math("τ")
FAN = 24


class Likelihood(Lesson):
    """Find least squares, the absolute loss and ridge in assumptions about noise."""

    title = "From bells to beliefs"
    formula = math('data(y) = fit(β_0) + fit(β_1) thin data(x) + residual("noise")')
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
        self.slope, self.sigma = Signal(pivot.slope - 0.7 * pivot.reach), Signal(pivot.sigma)
        self.sign = float(np.copysign(1, pivot.slope))
        self.logged, self.laplace = Signal(0.0), Signal(0.0)
        self.beta = Derived(lambda: pivot.line(self.slope(), laplace=self.laplace()))

        self.main, self.side = self.layout.body.split(0.63, 0.37)
        self.floor = FloorPlot(self.stage, self.layout.body, rows, pivot.centre, pivot.band(3)).shown()
        self.colour = lambda: Mix("fit", "rival", self.laplace())
        self.line = self.floor.lines(self.beta, self.colour)
        self.bells = Bells(self.floor, self.beta, self.bell_height, self.bell_width, self.colour)
        self.numbers = [
            Readout("slope", self.slope, self.colour, abs(pivot.slope) + pivot.reach),
            Readout(SIGMA, self.sigma, like=pivot.sigma),
        ]
        self.product = Readout("likelihood", self.tiny_product, "residual", like=f"{self.tiny_product()}⁰")
        self.own_up("")

    def own_up(self, words: str) -> None:
        self.note(f"Only {self.x_name} is used. {words}".strip() if len(self.data.x_names) > 1 else words)

    def log_likelihood(self) -> float:
        return float(self.pivot.log_likelihood(self.slope(), sigma=self.sigma()))

    def tiny_product(self) -> str:
        """Far too small for a float, so it is written from its logarithm."""
        power, rest = divmod(round(self.log_likelihood() / np.log(10), 9), 1)
        return f"{min(10**rest, 9.9):.1f}×{power_of_ten(int(power))}"

    def bell_width(self) -> float:
        return (3 - 0.6 * self.logged()) * self.sigma()

    def bell_height(self, residuals: Floats) -> Floats:
        """The density, or its negative logarithm above the least, at scales that suit the floor."""
        landmarks = np.append([0, self.bell_width()], residuals)
        density, surprise = likelihood.noise_shape(landmarks, sigma=self.sigma(), laplace=self.laplace())
        shape = likelihood.towards_negative_log(np.minimum(surprise[2:], 50), edge=surprise[1], amount=self.logged())
        return np.asarray(shape * lerp(1.5 * self.pivot.sigma * density[0], 0.23 * surprise[1], self.logged()))

    @beat
    def bells_on_the_line(self) -> None:
        """A bell stands on the line at each row's x."""
        floor, bells = self.floor, self.bells
        self.say("Why squares? Ask instead: which line makes these rows most likely?")
        self.play(draw(floor.points), run_time=1.6)
        self.play(draw(self.line), run_time=1.2)
        self.say(f"Suppose that each row is the line plus noise, drawn from a {tint('fit', 'bell')} of width {SIGMA}.")
        self.own_up(f"The fit is exact, so {SIGMA} is made up." if self.table.fit.exact else "")
        self.play(bells.from_the_side(), run_time=2.2)
        self.name = bells.name(f"the {tint('residual', 'height')} of one row")
        self.play(
            show(bells.marks, bells.crowd).during(0, 0.1),
            bells.first.to(1.0),
            show(self.name).during(0.7, 1),
            run_time=1.6,
        )
        self.say(f"Every row has a bell. Multiply their {tint('residual', 'heights')}, and you have the likelihood.")
        self.own_up(f"{len(bells.x)} bells are drawn." if len(bells.x) < self.data.n else "")
        self.show_formula(PRODUCT)
        self.readouts(*self.numbers, self.product)
        self.play(bells.rest.to(1.0).steadily(), hide(self.name).during(0, 0.3), run_time=3.0)

    @beat
    def likeliest_line(self) -> None:
        """Tilting the line changes the product, which peaks at least squares."""
        pivot = self.pivot
        self.say("Tilt the line. Too flat or too steep, rows slide into the tails and the product collapses.")
        self.profile = ProfilePlot(self.stage, self.side, pivot, self.slope, self.sigma, self.laplace, self.logged)
        self.own_up(f"{count(self.bells.filled, 'bell')} drawn; the product is over all {self.data.n:,} rows.")
        making_room = self.floor.box.to(self.main) & hide(self.bells.crowd) & self.slope.to(pivot.slope - pivot.reach)
        self.play(making_room.during(0, 0.75), show(self.profile).during(0.75, 1), run_time=1.6)
        self.play(self.slope.to(pivot.slope + pivot.reach), run_time=4.5)
        self.profile.traced.set(True)
        self.say(f"The likeliest slope is {tint('optimum', number(pivot.slope))}: exactly that of least squares.")
        self.own_up("The likelihood scores lines; it is no distribution over them.")
        self.play(self.slope.to(pivot.slope), show(self.profile.best).during(0.6, 1), run_time=2.4)

    @beat
    def negative_log(self) -> None:
        """The negative logarithm turns bells into parabolas, and the product into a sum of squares."""
        pivot = self.pivot
        self.say("Here is why. Take the logarithm and turn it over: each bell becomes a parabola.")
        self.show_formula(SQUARES)
        self.own_up("Heights are rescaled, and measured from the bottom of each curve.")
        total = Readout("−log likelihood", lambda: -self.log_likelihood(), "residual", digits=4)
        self.readouts(*self.numbers, total)
        self.play(self.logged.through(0.5, 1.0), run_time=4.2)
        self.say(f"The product becomes a sum of {tint('residual', 'squares')}. Most likely is least squares.")
        self.play(self.slope.through(pivot.slope - 0.8 * pivot.reach, pivot.slope), run_time=4.0)

    @beat
    def noise(self) -> None:
        """σ sharpens the peak without moving it."""
        sigma, fit = self.pivot.sigma, self.table.fit
        self.say("Wider noise blunts the peak, and narrower noise sharpens it. It never moves.")
        self.show_formula(PRODUCT)
        self.own_up("The curve is scaled to its peak.")
        self.readouts(*self.numbers, self.product)
        self.play(self.logged.to(0.0), run_time=1.8)
        self.play(self.sigma.through(1.7 * sigma, 0.6 * sigma), run_time=4.0)
        if fit.exact:
            self.say(f"These rows lie exactly on a line, so the smaller {SIGMA} is, the likelier they are.")
        else:
            found, usual = number(sigma, 4), number(fit.residual_sd, 4)
            self.say(f"The likeliest {SIGMA} is {found}. Dividing RSS by {math('n - 2')} gives the usual {usual}.")
            self.show_formula(math('hat(σ)^2 = residual("RSS") slash n'))
        self.play(self.sigma.to(sigma), run_time=1.8)

    @beat
    def laplace_noise(self) -> None:
        """Laplace noise gives the absolute loss."""
        pivot = self.pivot
        self.say(f"Assume {tint('rival', 'Laplace noise')} instead, with a sharp point and heavier tails.")
        self.show_formula(math("p(residual(e)) ∝ exp(-abs(residual(e)) slash b)"))
        sampled = f" This fit uses {len(pivot.y):,} rows." if len(pivot.y) < self.data.n else ""
        self.own_up(f"Its spread is the same: {math('b = σ slash sqrt(2)')}.{sampled}")
        self.readouts(*self.numbers)
        self.play(self.laplace.to(1.0), run_time=2.6)
        self.say(
            f"Minus its logarithm is a V, so the likeliest line has the least {tint('rival', 'absolute')} residuals."
        )
        self.show_formula(ABSOLUTES)
        self.play(self.logged.through(0.5, 1.0), run_time=3.0)
        self.play(self.slope.to(pivot.absolute_slope), show(self.profile.rival), run_time=1.6)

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

        self.say(f"Before any rows, we hold a {tint('column', 'prior')} belief: an ellipse, or a fan of lines.")
        self.show_formula(math('fit("posterior") ∝ column("prior") × optimum("likelihood")'))
        mass = [percent(likelihood.ellipse_mass(radius)) for radius in (1, 2)]
        self.own_up(f"The prior is scaled to the table. Ellipses hold {mass[0]} and {mass[1]}.")
        self.readouts()
        self.play(
            hide(self.bells.marks, self.line, self.profile, floor.points).during(0, 0.5),
            floor.turn(0, 90),
            run_time=1.8,
        )
        ranks = np.argsort(order[: floor.rows.n])
        floor.presence.set(lambda: np.clip(self.seen() - ranks, 0, 1))
        self.play(show(plane, floor.points).during(0, 0.4), draw(*self.fan).during(0.3, 1), run_time=2.2)

        self.say(f"Add the rows one at a time. The {tint('fit', 'belief')} tightens, and the fan closes.")
        self.peak = Readout("peak slope", lambda: self.after().mean[1], "fit", self.numbers[0].like)
        self.readouts(Readout("rows", lambda: f"{round(self.seen()):,}", "data", like=f"{table.n:,}"), self.peak)
        self.wake = list[Mark]()
        for rows in np.unique(np.minimum([1, 2, 3, 10, table.n], table.n)):
            arrive = self.seen.to(float(rows)) if rows <= 3 else run_to(self.seen, rows)
            self.play(arrive, hide(self.fan[1]) if rows > 3 else show(self.fan[1]), run_time=1.2 if rows <= 3 else 2.2)
            self.wake.append(plane.wake(self.after()).shown())

    @beat
    def ridge_again(self) -> None:
        """With a flat prior on the intercept, the posterior's peak is ridge."""
        pivot, plane, table = self.pivot, self.plane, self.table
        centred = Centred.of(table.x, table.y, standardise=False)
        penalty = Derived(lambda: (pivot.sigma / self.tau()) ** 2)
        shrunk = Derived(lambda: np.append(centred.y_mean, ridge(centred, penalty=penalty())))
        tight = min(float(f"{1.4 * pivot.sigma / centred.singular_values[0]:.2g}"), self.tau() / 2)
        alone = self.evidence.update(Belief.prior([np.inf, np.inf]), rows=table.n, sigma=pivot.sigma)

        self.say(
            f"Let the {tint('column', 'prior')} say nothing of the height, and insist more and more on a small slope."
        )
        self.own_up(f"The prior on the slope has mean 0 and standard deviation {TAU}.")
        dial = Readout(math("λ"), lambda: number(penalty()), "column", like=f"{number((pivot.sigma / tight) ** 2)}00")
        self.readouts(Readout(TAU, lambda: number(self.tau()), "column", like=f"{number(tight)}0"), dial, self.peak)
        best = [
            *plane.reference(alone),
            *self.floor.named_line("least squares", alone.mean, "optimum", self.sign, "dotted"),
        ]
        self.play(self.sureness.to(0.0), hide(self.wake, self.fan[1]), run_time=1.4)
        self.play(plane.frame_down_to_zero(alone), show(best).during(0.6, 1), run_time=1.6)
        self.play(self.tau.to(tight, geometric), run_time=4.0)

        matching = f"{tint('rival', 'ridge')} with {math('λ')} = {number(penalty())}"
        self.say(f"The peak of the posterior is {matching}. A penalty is a prior.")
        self.show_formula(
            math("column(λ) = σ^2 slash column(τ)^2") + " in " + math('residual("RSS") + column(λ β_1^2)')
        )
        self.ring = plane.dots(shrunk, "rival", radius=12, ring=True, z=FRONT)
        name = plane.name("ridge", self.after, "rival", (-1, 0))
        self.play(draw(self.ring, name, *self.floor.named_line("ridge", shrunk, "rival", -self.sign)), run_time=1.8)
