"""Least squares as probability. Render it with `manim render scenes/likelihood.py`."""

from typing import Annotated

import numpy as np
from olsanim.scenes.figures.likelihood.bells import Bells, DensityPlot, NoiseDensity
from olsanim.scenes.figures.likelihood.line_plot import LinePlot
from olsanim.scenes.figures.likelihood.negative_log import LOGARITHM, NEGATIVE_LOGARITHM
from olsanim.scenes.figures.likelihood.posterior import PosteriorPlot, Updating
from olsanim.scenes.figures.likelihood.product import ProductPlot
from olsanim.scenes.figures.likelihood.profile import ProfilePlot

from ols_core.lessons.likelihood import ShuffledRows, SlopeLikelihood, SlopeProfile, two_figures
from ols_core.likelihood import ellipse_mass
from olsanim.data import Dataset
from olsanim.errors import UserError
from olsanim.stage.kit import (
    FRONT,
    Derived,
    Duration,
    Lesson,
    Mark,
    Plot,
    Positive,
    Radius,
    Readout,
    Seed,
    Signal,
    Width,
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
)
from olsanim.stage.numerals import power_of_ten
from olsanim.stage.panels.progress import run_to

DENSITY = math("p(residual(e)) ∝ σ^(-1) exp(-residual(e^2) slash (2 σ^2))")
PRODUCT = "likelihood " + math("= product_i p(residual(e_i))")
SQUARES = math('-log "likelihood" = sum_i residual(e_i^2) slash (2 σ^2) + "constant"')
ABSOLUTES = math('-log "likelihood" = sum_i residual(abs(e_i)) slash b + "constant"')
SIGMA = math("σ")
TAU = math("τ")
ELLIPSES_NOTE = f"Ellipses hold {percent(ellipse_mass(1))} and {percent(ellipse_mass(2))}."

LINES_IN_THE_FAN = 24
MOST_STEMS = 80
MOST_LAPLACE_ROWS = 1000


class Likelihood(Lesson):
    """Find least squares, the absolute loss and ridge in assumptions about noise."""

    title = "From bells to beliefs"
    formula = math("data(y) = fit(β_0) + fit(β_1) thin data(x) + residual(ε)")
    order = 12

    prior_sd: Annotated[Positive | None, "τ, the prior's spread of slopes; by default sd(y) / sd(x)"] = None
    seed: Annotated[Seed, "for the fan of lines, and the order in which rows arrive"] = 0

    def setup(self) -> None:
        self.table = self.data.first_predictor()
        rows = self.drawn.first_predictor()
        self.profile = self.slope_profile(rows)
        self.main, self.side = self.layout.body.split(0.6, 0.4)
        self.plot = LinePlot(self.stage, self.layout.body, rows, self.profile).shown()
        self.set_up_likelihood()
        self.set_up_posterior(rows)
        self.standing_note(self.first_predictor_note())

    def slope_profile(self, rows: Dataset) -> SlopeProfile:
        sample = self.table.sample(MOST_LAPLACE_ROWS, keep_influential=False)
        if not np.ptp(sample.x):
            # A fair sample can miss a rare value of x, whereas the drawn rows always hold its extremes.
            sample = rows
        return SlopeProfile.of(self.table.fit, sample.fit)

    def set_up_likelihood(self) -> None:
        profile = self.profile
        self.poor_slope = profile.slope - 0.7 * profile.half_range
        self.slope = Signal(self.poor_slope)
        self.density = NoiseDensity(profile.sigma)
        self.beta = Derived(lambda: profile.line(self.slope(), laplace=self.density.laplace()))

        self.line = self.plot.lines(self.beta, self.density.colour)
        self.bells = Bells(self.plot, self.beta, self.density)
        self.least_squares_line = self.plot.lines(
            profile.line(profile.slope), "optimum", width=Width.MEDIUM, dash="dotted"
        )
        residuals = self.plot.residuals(self.beta)
        self.stem_residuals = residuals[:: 1 + len(residuals) // MOST_STEMS]
        self.density_plot = DensityPlot(
            self.stage,
            self.side,
            self.density,
            residual=self.bells.first_residual,
            other_residuals=self.stem_residuals,
        )
        self.profile_plot = ProfilePlot(self.stage, self.side, profile, self.slope, self.density)
        steepest = abs(profile.slope) + profile.half_range
        self.slope_readout = Readout("slope", self.slope, self.density.colour, like=steepest)

    def set_up_posterior(self, rows: Dataset) -> None:
        table = self.table
        is_drawn = np.isin(table.row_numbers, rows.row_numbers)
        shuffled = ShuffledRows(table.x[:, 0] - self.profile.x_mean, table.y, first=is_drawn, seed=self.seed)
        updating = Updating(shuffled, sigma=self.profile.sigma, tau=self.first_tau())
        self.updating = updating
        self.posterior_plot = PosteriorPlot(
            self.stage, self.side, updating, x_name=self.x_name, is_rising=self.profile.slope >= 0
        )
        fan = Derived(lambda: updating.posterior().draws(LINES_IN_THE_FAN, seed=self.seed))
        self.fan_of_lines = self.plot.lines(fan, updating.colour, width=Width.HAIRLINE)
        self.fan_as_dots = self.posterior_plot.dots(fan, updating.colour, radius=Radius.TINY)
        self.rows_readout = Readout(
            "rows", lambda: f"{round(updating.rows_shown()):,}", "data", like=f"{table.n:,}"
        )

    def first_tau(self) -> float:
        scale = self.profile.slope_scale
        tau = self.prior_sd or two_figures(scale)
        if not scale / 1000 <= tau <= scale * 1000:
            raise UserError(
                f"prior_sd is too far from this table's slopes to draw. Try about {number(scale, 2)}."
            )
        return tau

    def written_likelihood(self) -> str:
        """It is far too small for a float, so it is written from its logarithm."""
        logarithm = float(self.profile.log_likelihood(self.slope(), sigma=self.density.sigma()))
        exponent, fraction = divmod(round(logarithm / np.log(10), 9), 1)
        mantissa = min(10**fraction, 9.9)
        return f"{mantissa:.1f}×{power_of_ten(int(exponent))}"

    def swap(self, old: Plot, new: Plot) -> None:
        self.play(hide(old).during(0, 0.45), show(new).during(0.55, 1), run_time=Duration.SHORT)

    @beat
    def bells_on_the_line(self) -> None:
        """A bell lies across the line at each row's x."""
        self.say("Why square the residuals? Ask which line makes these rows most likely.")
        self.play(draw(self.plot.points), run_time=Duration.MEDIUM)
        self.play(draw(self.line), run_time=Duration.MEDIUM)
        self.raise_one_bell()
        self.read_its_height()
        self.multiply_the_heights()

    def raise_one_bell(self) -> None:
        self.say(
            f"Suppose that the noise {math('ε')} follows a Gaussian {tint('fit', 'bell')}, of width {SIGMA}."
        )
        if self.table.fit.exact:
            self.note(f"The fit is exact, so {SIGMA} is made up.")
        self.play(self.plot.box.to(self.main), fade(0.45, self.plot.points), run_time=Duration.SHORT)
        self.play(
            show(self.bells.marks, self.density_plot).during(0, 0.2),
            self.bells.first_raised.to(1.0),
            draw(self.density_plot.curve),
            run_time=Duration.MEDIUM,
        )
        self.play(draw(*self.density_plot.sigma_arrow), run_time=Duration.SHORT)

    def read_its_height(self) -> None:
        height = tint("residual", "height")
        self.say(f"The bell’s {height} at a row’s residual {math('e')} says how likely that row is.")
        self.show_formula(DENSITY)
        self.play(draw(*self.density_plot.stem), run_time=Duration.SHORT)
        self.play(self.slope.through(self.profile.slope, self.poor_slope), run_time=Duration.LONGER)

    def multiply_the_heights(self) -> None:
        density_plot = self.density_plot
        self.say(
            f"For independent rows, all those heights multiply into the {tint('residual', 'likelihood')}."
        )
        stems = len(self.stem_residuals)
        if stems < self.drawn.n:
            self.note(f"The product is over all {self.data.n:,} rows, and {stems} heights are drawn.")
        else:
            self.note(f"The product is over all {self.data.n:,} rows.")
        self.show_formula(PRODUCT)
        widest = f"{self.written_likelihood()}⁰"
        self.readouts(self.slope_readout, Readout("likelihood", self.written_likelihood, "residual", widest))
        self.play(
            self.bells.rest_raised.to(1.0),
            hide(density_plot.sigma_arrow, density_plot.stem_name),
            run_time=Duration.SHORT,
        )
        self.play(draw(*density_plot.other_stems), run_time=Duration.LONG)

    @beat
    def likeliest_line(self) -> None:
        """Tilting the line changes the product, which peaks at least squares."""
        best = self.profile.slope
        self.say("Tilt the line too far either way, and the product collapses.")
        self.note("The line turns about the mean point.")
        self.meanwhile(self.slope.to(best - self.profile.half_range))
        self.swap(self.density_plot, self.profile_plot)
        self.play(self.slope.to(best + self.profile.half_range), run_time=Duration.LONGER)
        self.profile_plot.is_traced.set(True)

        self.say(f"The likeliest slope is {tint('optimum', number(best))}: exactly that of least squares.")
        self.note("The curve scores each slope. It is not the slope’s probability.")
        self.play(
            self.slope.to(best), show(self.profile_plot.least_squares).during(0.6, 1), run_time=Duration.LONG
        )

    @beat
    def negative_log(self) -> None:
        """The negative logarithm turns bells into parabolas, and the product into a sum of squares."""
        self.say("To see why, take minus the logarithm. Each bell becomes a parabola.")
        self.show_formula(math('-log p(residual(e)) = residual(e^2) slash (2 σ^2) + "constant"'))
        self.note("Each curve is rescaled, and measured from its lowest point.")
        self.readouts(self.slope_readout)
        hide(self.density_plot.other_stems).finish()
        self.swap(self.profile_plot, self.density_plot)
        self.play(self.density.logged.through(LOGARITHM, NEGATIVE_LOGARITHM), run_time=Duration.LONGER)

        squares = tint("residual", "squares")
        self.say(f"The product becomes a sum of {squares}, and the likeliest line makes it least.")
        self.show_formula(SQUARES)
        self.play(self.slope.to(self.poor_slope), run_time=Duration.LONG)
        self.swap(self.density_plot, self.profile_plot)
        self.play(self.slope.to(self.profile.slope), run_time=Duration.LONG)

    @beat
    def noise(self) -> None:
        """σ sharpens the peak without moving it."""
        sigma = self.density.sigma
        fitted = self.profile.sigma
        self.say("Wider bells blunt the peak and narrower ones sharpen it, but it stays at the same slope.")
        self.show_formula(DENSITY)
        scaled = "Scaled to its peak."
        if self.table.fit.exact:
            self.note(scaled)
        else:
            self.note(scaled, f"The likeliest {SIGMA} is {number(fitted)}, the RMS residual.")
        self.readouts(self.slope_readout, Readout(SIGMA, sigma, like=fitted))
        self.play(self.density.logged.to(0.0), run_time=Duration.MEDIUM)
        self.play(sigma.through(1.7 * fitted, 0.6 * fitted, fitted), run_time=Duration.LONGER)

    @beat
    def laplace_noise(self) -> None:
        """Laplace noise gives the absolute loss."""
        density_plot = self.density_plot
        self.say(f"Now suppose {tint('rival', 'Laplace noise')}, which has a sharp point.")
        self.show_formula(math("p(residual(e)) ∝ b^(-1) exp(-abs(residual(e)) slash b)"))
        self.note(
            f"Same spread: {math('b = σ slash sqrt(2)')}.",
            self.rows_used_note(len(self.profile.sample_y)),
        )
        self.readouts(self.slope_readout)
        hide(density_plot.stem).finish()
        self.swap(self.profile_plot, density_plot)
        self.play(
            self.density.laplace.to(1.0),
            show(density_plot.gaussian_curve, density_plot.gaussian_name).during(0, 0.4),
            run_time=Duration.LONG,
        )

        self.say("Minus its logarithm is a V instead of a parabola.")
        self.play(self.density.logged.through(LOGARITHM, NEGATIVE_LOGARITHM), run_time=Duration.LONGER)

        self.say(f"So the likeliest line has the least sum of {tint('rival', 'absolute')} residuals.")
        self.show_formula(ABSOLUTES)
        self.swap(density_plot, self.profile_plot)
        self.play(
            self.slope.to(self.profile.absolute_slope),
            show(self.profile_plot.least_absolute, self.least_squares_line),
            run_time=Duration.MEDIUM,
        )

    @beat
    def prior(self) -> None:
        """A prior is an ellipse and a fan of lines, and both tighten as rows arrive."""
        example = self.plot_a_line_as_a_point()
        self.show_the_prior(in_place_of=example)
        strip = self.multiply_by_one_row()
        self.add_the_other_rows(in_place_of=strip)

    def plot_a_line_as_a_point(self) -> list[Mark]:
        plot = self.plot
        updating = self.updating
        self.say("Back to Gaussian noise. Plot each line as a point: its level and its slope.")
        self.show_formula(self.formula)
        self.note()
        self.readouts()
        beta = Signal(updating.prior().mean)
        example = [
            plot.lines(beta, "ink"),
            *plot.level(beta),
            self.posterior_plot.dots(beta, "ink", radius=Radius.LARGE, glow=True, z=FRONT),
        ]
        leaving = hide(self.bells.marks, self.line, self.least_squares_line, self.profile_plot, plot.points)
        arriving = show(self.posterior_plot, example)
        self.play(leaving.during(0, 0.45), arriving.during(0.55, 1), run_time=Duration.SHORT)
        higher = updating.level_mean + updating.level_sd
        raised = np.array([higher, 0])
        tilted = np.array([higher, updating.tau()])
        self.play(beta.through(raised, tilted), run_time=Duration.LONGER)
        return example

    def show_the_prior(self, *, in_place_of: list[Mark]) -> None:
        self.say(f"A {tint('column', 'prior')} says which lines we expect before seeing any rows.")
        self.note("This example borrows its scale from the table.", ELLIPSES_NOTE)
        self.play(
            show(self.posterior_plot.prior, self.posterior_plot.posterior).during(0, 0.4),
            draw(self.fan_of_lines, self.fan_as_dots).during(0.3, 1),
            hide(in_place_of),
            run_time=Duration.LONG,
        )

    def multiply_by_one_row(self) -> list[Mark]:
        updating = self.updating
        word = tint("residual", "strip")
        self.say(f"A row favours the {word} of lines that pass near it. Multiply the prior by that.")
        self.show_formula(math('fit("posterior") ∝ column("prior") × residual("likelihood")'))
        self.note(f"{SIGMA} is taken as known.", ELLIPSES_NOTE)
        self.readouts(self.rows_readout)
        self.plot.presence.set(updating.presence)
        strip = self.posterior_plot.first_row_strip()
        self.play(
            show(self.plot.points),
            updating.rows_previewed.to(1.0),
            show(strip).during(0.4, 1),
            run_time=Duration.MEDIUM,
        )
        self.play(updating.rows_used.to(1.0), run_time=Duration.LONG)
        return strip

    def add_the_other_rows(self, *, in_place_of: list[Mark]) -> None:
        rows_used = self.updating.rows_used
        self.say(f"The result is the {tint('fit', 'posterior')}, and every new row tightens it.")
        self.play(hide(in_place_of).during(0, 0.3), rows_used.through(2.0, 3.0), run_time=Duration.MEDIUM)
        last = self.updating.after(self.table.n)
        closing_in = self.posterior_plot.close_in(last) & hide(self.posterior_plot.prior)
        self.play(run_to(rows_used, self.table.n), closing_in.during(0.5, 1), run_time=Duration.LONGER)

    @beat
    def ridge_again(self) -> None:
        """With a flat prior on the level, the posterior's peak is ridge."""
        likelihood = SlopeLikelihood.of_few_rows(self.updating.rows.factors, sigma=self.profile.sigma)
        product_plot = ProductPlot(self.stage, self.side, likelihood, self.updating.tau)
        self.narrow_the_prior(likelihood, product_plot)

        self.say("Take minus the logarithm, and the prior becomes a penalty on the slope.")
        self.show_formula(math("residual(sum_i e_i^2) + column(λ β_1^2), quad column(λ) = σ^2 slash τ^2"))
        self.note("Curves are rescaled, and the squares are measured from their least sum.")
        self.play(product_plot.logged.through(LOGARITHM, NEGATIVE_LOGARITHM), run_time=Duration.LONGER)
        self.draw_ridge(likelihood)

    def narrow_the_prior(self, likelihood: SlopeLikelihood, product_plot: ProductPlot) -> None:
        updating = self.updating
        rows = likelihood.rows
        if rows < self.table.n:
            self.say(f"Use just {rows:,} rows, and a prior that the slope is zero, give or take {TAU}.")
        else:
            self.say(f"Use all {rows:,} rows, and a prior that the slope is zero, give or take {TAU}.")
        self.note("The prior allows any level.")
        narrow = min(likelihood.example_tau, updating.tau())
        tau_readout = Readout(TAU, lambda: number(updating.tau()), "column", like=f"{number(narrow)}0")
        self.readouts(self.rows_readout, tau_readout)
        self.meanwhile(
            updating.level_prior.to(0.0),
            updating.rows_used.to(float(rows), geometric),
            run_time=Duration.SHORT,
        )
        self.swap(self.posterior_plot, product_plot)
        self.play(updating.tau.to(narrow, geometric), run_time=Duration.LONG)

    def draw_ridge(self, likelihood: SlopeLikelihood) -> None:
        self.say(f"So squares come from Gaussian noise, and {tint('fit', 'ridge')} from a Gaussian prior.")
        penalty = number(likelihood.ridge_penalty(self.updating.tau()))
        self.note(f"The posterior’s peak is ridge, with {math('λ')} = {penalty} in the table’s own units.")
        is_rising = likelihood.slope >= 0
        least_squares = self.plot.named_line(
            "least squares", likelihood.line, "optimum", above=is_rising, dash="dotted"
        )
        ridge = self.plot.named_line("ridge", self.updating.posterior().mean, "fit", above=not is_rising)
        self.play(draw(*least_squares, *ridge), fade(0.12, self.fan_of_lines), run_time=Duration.LONG)
