"""Why least squares is best, and when. Render it with `manim render scenes/gauss_markov.py`."""

from typing import Annotated

import numpy as np
from msgspec import Meta
from olsanim.scenes.figures.gauss_markov.assumptions import Assumptions
from olsanim.scenes.figures.gauss_markov.bands import Bands
from olsanim.scenes.figures.gauss_markov.redraws import RedrawPlot
from olsanim.scenes.figures.gauss_markov.slopes import SlopeDistribution, SlopePlot
from olsanim.scenes.figures.gauss_markov.weights import ProductsFigure, WeightArrows, WeightsPlot

from ols_core import sampling
from ols_core.lessons.gauss_markov import (
    EstimatorComparison,
    error_saved,
    judge_misses,
    slope_sd,
    with_faint_slope,
)
from ols_core.sampling import Simulation, line_weights
from olsanim.stage.kit import (
    Derived,
    Duration,
    Lesson,
    Readout,
    Seed,
    Signal,
    Text,
    TextSize,
    Tween,
    beat,
    draw,
    fade,
    hide,
    math,
    number,
    percent,
    show,
    tint,
)

Correlation = Annotated[float, Meta(ge=-0.95, le=0.95)]

MOST_ROWS = 300
TRUTH = tint("optimum", "truth")
SIGMA = math("σ")
D = math("column(d)")


class GaussMarkov(Lesson):
    """Redraw the noise many times, and see why no unbiased linear rival is steadier."""

    title = "Why least squares is best"
    formula = math("data(y) = optimum(β_0) + optimum(β_1) thin data(x) + residual(ε)")
    order = 13

    draws: Annotated[int, Meta(ge=20, le=500), "how many tables to simulate"] = 200
    level: Annotated[float, Meta(ge=0.5, le=0.999), "the confidence level of the intervals and bands"] = 0.95
    fan: Annotated[float, Meta(ge=2, le=100), "how many times the unequal noise grows across x"] = 12.0
    correlation: Annotated[Correlation, "of the correlated noise, between neighbours"] = 0.8
    seed: Annotated[Seed, "for the noise"] = 0

    def setup(self) -> None:
        self.left, self.right = self.layout.body.split(0.5, 0.5)
        self.set_up_simulations()
        self.set_up_least_squares()
        self.set_up_end_point_rival()
        self.set_up_weighted_fit()
        self.set_up_ridge()
        has_wide_panels = self.layout.is_wide or self.layout.is_tall
        size = TextSize.BODY if has_wide_panels else TextSize.LABEL
        self.assumption_list = Assumptions.listed(self.stage, self.right, size=size)
        self.standing_note(self.rows_used_note(self.rows.n), self.first_predictor_note())

    def set_up_simulations(self) -> None:
        table = self.data.first_predictor()
        self.rows = table.sample(MOST_ROWS)
        self.x = self.rows.x[:, 0]
        self.sigma = sampling.noise_level(table.fit)
        self.truth = Signal(table.fit.coefficients)
        self.noise_growth = Signal(1.0)
        self.noise_correlation = Signal(0.0)
        self.simulation = Derived(lambda: self.simulate(self.noise_growth(), self.noise_correlation()))
        self.ideal = self.simulate()
        self.unequal = self.simulate(growth=self.fan)

    def simulate(self, growth: float = 1.0, correlation: float = 0.0) -> Simulation:
        sd = sampling.heteroscedastic_sd(self.x, sigma=self.sigma, ratio=growth)
        return Simulation.of(
            self.x, truth=self.truth(), sd=sd, correlation=correlation, draws=self.draws, seed=self.seed
        )

    def set_up_least_squares(self) -> None:
        self.our_weights = line_weights(self.x)
        self.standard_error = slope_sd(self.ideal, self.our_weights)
        self.plot = RedrawPlot(self.stage, self.layout.body, self.rows, self.simulation).shown()
        self.slopes = SlopePlot(self.stage, self.right, self.simulation, self.level)
        self.ours = self.slopes.least_squares
        self.our_line = self.plot.estimate(self.our_weights, "fit")
        self.our_past_lines = self.plot.past_lines(self.our_weights, "fit", self.ours.count)
        self.our_spread_arrow = self.ours.spread_arrow()
        self.interval_bands = Bands(self.plot, self.level)
        self.spread_readout = Readout("least squares spread", self.ours.sd, "fit", self.standard_error)
        self.misses_readout = Readout("misses", lambda: str(self.slopes.miss_count()), "residual", "100")

    def set_up_end_point_rival(self) -> None:
        weights = sampling.end_point_weights(self.x)
        self.comparison = EstimatorComparison.of(self.x, weights)
        self.distance = Signal(self.comparison.distance)
        # Where joining the end points is least squares, the proof needs some other rival.
        self.proof_distance = self.comparison.distance or 1.0
        self.theirs = SlopeDistribution(
            self.slopes, "rival", lambda: self.comparison.weights(self.distance()), arranged_for=self.ideal
        )
        self.their_line = self.plot.estimate(weights, "rival")
        self.end_points = self.plot.rows_used(weights, "rival")
        self.their_past_lines = self.plot.past_lines(weights, "rival", self.theirs.count)
        self.their_spread_arrow = self.theirs.spread_arrow()
        self.arrows = WeightArrows(self.stage, self.left, self.distance, farthest=self.proof_distance)

    def set_up_weighted_fit(self) -> None:
        weights = line_weights(self.x, sd=self.unequal.sd)
        self.weighted = SlopeDistribution(self.slopes, "weighted fit", weights, arranged_for=self.unequal)
        self.weighted_line = self.plot.estimate(weights, "rival")
        self.saved_by_weighting = error_saved(self.unequal, weights)

    def set_up_ridge(self) -> None:
        self.penalty = Signal(0.0)
        self.ridge_weights = Derived(lambda: line_weights(self.x, penalty=self.penalty()))
        self.ridge_line = self.plot.estimate(self.ridge_weights, "rival")

    def compare_spreads(self, label: str, rival: SlopeDistribution) -> None:
        self.readouts(self.spread_readout, Readout(label, rival.sd, "rival", self.standard_error))

    @beat
    def assumptions(self) -> None:
        """The table's fit is declared true, and noise is simulated round it under five assumptions."""
        plot = self.plot
        fitted = plot.line(self.truth)
        self.say("Could another recipe beat least squares?")
        self.play(draw(plot.points).during(0, 0.6), draw(fitted).during(0.5, 1), run_time=Duration.LONG)

        self.say(f"To find out, call this line the {TRUTH}, and simulate noise under five assumptions.")
        self.note(f"Simulated, with noise of standard deviation {SIGMA} = {number(self.sigma)}.")
        self.play(plot.box.to(self.left), run_time=Duration.SHORT)
        listed = self.assumption_list
        self.assume(listed.linear, hide(fitted), show(plot.truth, plot.truth_name))
        self.assume(listed.fixed_x, draw(plot.rug))
        self.assume(listed.zero_mean, draw(plot.errors), plot.redraw())
        self.assume(listed.equal_variance, show(plot.noise_band, plot.noise_band_name), plot.redraw())
        self.assume(listed.uncorrelated, plot.redraw())

    def assume(self, assumption: Text, *illustration: Tween) -> None:
        self.play(show(assumption).during(0, 0.25), *illustration, run_time=Duration.MEDIUM)

    @beat
    def redraw(self) -> None:
        """Each redraw of the noise gives another slope. They make a cloud centred on the truth."""
        plot = self.plot
        ours = self.ours
        slope = Derived(lambda: float(self.our_weights[1] @ plot.y()))
        marker = self.slopes.marker(slope)
        self.say("Redraw the noise and refit. Each table gives another slope.")
        leaving = hide(
            self.assumption_list,
            plot.errors,
            plot.rug,
            plot.noise_band,
            plot.noise_band_name,
            plot.truth_name,
        )
        arriving = show(self.slopes, ours.dots, ours.name, self.our_line, marker)
        self.play(leaving.during(0, 0.5), arriving.during(0.5, 1), run_time=Duration.SHORT)
        self.readouts(
            Readout("slopes so far", lambda: str(int(np.ceil(ours.count()))), like="200"),
            Readout("slope", slope, "fit", self.standard_error, digits=2),
        )
        self.our_past_lines.shown()
        for count in (1.0, 2.0, 3.0):
            landing = ours.count.to(count)
            self.play(plot.redraw().during(0, 0.55), landing.during(0.5, 1), run_time=Duration.SHORT)

        self.say(f"They centre on the {TRUTH}: no bias. Their width is the spread.")
        self.note(f"Simulated, with {SIGMA} = {number(self.sigma)}. Spread is standard deviation.")
        self.play(
            plot.redraw(6),
            ours.count.to(float(self.draws)),
            hide(marker).during(0, 0.1),
            run_time=Duration.LONG,
        )
        self.readouts(self.spread_readout)
        self.play(
            draw(*ours.bell),
            draw(*self.our_spread_arrow).during(0.5, 1),
            fade(0.5, ours.dots),
            run_time=Duration.MEDIUM,
        )

    @beat
    def rival(self) -> None:
        """The line through the two end points is centred too, but wider."""
        theirs = self.theirs
        comparison = self.comparison
        self.say(f"Here is a {tint('rival', 'rival')} recipe: just join the two end points.")
        self.their_past_lines.shown()
        widest = comparison.sd_ratio(max(comparison.distance, 1))
        self.play(
            self.slopes.look(self.ideal, 3.3 * widest),
            self.slopes.two_lanes.to(1.0),
            hide(self.our_past_lines),
            show(self.end_points, theirs.dots, theirs.name),
            draw(self.their_line),
            run_time=Duration.MEDIUM,
        )
        self.play(self.plot.redraw(4), theirs.count.to(float(self.draws)), run_time=Duration.LONG)

        ratio = comparison.sd_ratio(comparison.distance)
        if ratio > 1.01:
            times = number(ratio, 2 if ratio > 1.2 else 3)
            self.say(f"It is unbiased too, with about {times} times the spread.")
        else:
            self.say("It is unbiased too, and hardly differs.")
        self.compare_spreads("rival spread", theirs)
        self.play(
            draw(*theirs.bell, *self.their_spread_arrow), fade(0.5, theirs.dots), run_time=Duration.SHORT
        )

    @beat
    def proof(self) -> None:
        """A rival's weights are ours plus a perpendicular part, so they are longer."""
        weights = WeightsPlot(
            self.stage, self.layout.body, self.rows, self.comparison, distance=self.proof_distance
        )
        products = ProductsFigure(self.stage, self.right, weights)
        self.subtract_the_weights(weights)
        self.add_up_the_products(weights, products)
        self.turn_weights_into_arrows(weights)
        self.measure_the_arrows(in_place_of=products)

    def subtract_the_weights(self, weights: WeightsPlot) -> None:
        self.say(f"Why? Both recipes are linear: weighted sums of the {math('y')} values.")
        self.show_formula("slope " + math("= sum fit(w_i) thin data(y_i)"))
        self.readouts()
        if not self.comparison.distance:
            self.note("Simulated. That rival equals least squares here, so this is another.")
        self.play(
            hide(self.plot, self.slopes).during(0, 0.5),
            show(weights).during(0.5, 1),
            self.distance.to(self.proof_distance),
            run_time=Duration.SHORT,
        )
        self.play(draw(*weights.our_stems, weights.our_name), run_time=Duration.MEDIUM)
        self.play(
            weights.zoom().during(0, 0.7),
            draw(*weights.their_stems, weights.their_name),
            run_time=Duration.MEDIUM,
        )

        self.say(f"Subtract our weights from the rival’s, to leave {D}.")
        self.play(weights.subtracted.to(1.0), fade(0.3, weights.our_stems), run_time=Duration.LONG)
        self.play(weights.box.to(self.left), run_time=Duration.SHORT)

    def add_up_the_products(self, weights: WeightsPlot, products: ProductsFigure) -> None:
        self.say(
            f"If {math('y')} lies on a line, both recipes find its slope. "
            f"So {D} × {math('data(y)')} adds up to 0."
        )
        self.show_formula(math("sum column(d_i) thin data(y_i) = 0"))
        self.play(show(products).during(0, 0.3), draw(*products.line), run_time=Duration.MEDIUM)
        self.play(draw(products.bars), run_time=Duration.SHORT)
        self.play(
            show(products.piles).during(0, 0.1),
            products.piled.to(1.0),
            show(products.totals).during(0.8, 1),
            run_time=Duration.LONG,
        )

        self.say(f"Our weights lie on a line too, so {D} × {math('fit(w)')} adds up to 0.")
        self.show_formula(math("sum column(d_i) thin fit(w_i) = 0"))
        self.play(products.is_ours.to(1.0), show(weights.our_stems), run_time=Duration.LONG)

    def turn_weights_into_arrows(self, weights: WeightsPlot) -> None:
        arrows = self.arrows.shown()
        flown = Signal(0.0)
        stems = arrows.flying_stems(weights, flown)
        self.say("Draw each list as an arrow. That 0 means a right angle.")
        taking_off = hide(weights) & show(stems)
        self.play(taking_off.during(0, 0.25), flown.to(1.0).during(0.2, 1), run_time=Duration.LONG)
        self.play(
            hide(stems),
            show(arrows.ours, arrows.our_name, arrows.difference, arrows.difference_name, arrows.corner),
            run_time=Duration.BRIEF,
        )
        self.play(draw(arrows.theirs, arrows.their_name), run_time=Duration.SHORT)

    def measure_the_arrows(self, *, in_place_of: ProductsFigure) -> None:
        arrows = self.arrows
        self.say(f"With equal, uncorrelated noise, spread is {SIGMA} times an arrow’s length.")
        self.show_formula("spread " + math("= sqrt(sum fit(w_i^2) thin σ^2) = σ thin norm(fit(w))"))
        self.compare_spreads("rival spread", self.theirs)
        length = self.comparison.length
        working = arrows.under_our_arrow(
            f"{number(self.sigma)} × {number(length)} ≈ {number(self.standard_error)}"
        )
        self.play(
            hide(in_place_of).during(0, 0.5),
            show(self.slopes, working).during(0.5, 1),
            run_time=Duration.SHORT,
        )
        names = [arrows.difference_name, arrows.their_name]
        self.play(
            self.distance.to(0.0), draw(arrows.circle), hide(names).during(0.4, 0.7), run_time=Duration.LONGER
        )

        self.say(f"So any such {D} adds spread. That is the Gauss–Markov theorem.")
        self.play(self.distance.to(self.proof_distance), show(names).during(0.3, 0.6), run_time=Duration.LONG)

    @beat
    def intervals(self) -> None:
        """Confidence intervals are stacked, and their misses counted."""
        slopes = self.slopes
        multiple = number(sampling.t_critical(self.rows.n, self.level))
        self.say(f"Each table can estimate the spread, and give a {percent(self.level)} interval.")
        self.show_formula(f"{tint('fit', 'slope')} ± {multiple} × estimated spread")
        self.note("Simulated. Only the intervals need Gaussian noise.")
        self.meanwhile(
            hide(self.arrows, self.their_line, self.end_points, self.their_past_lines).during(0, 0.5),
            show(self.plot).during(0.5, 1),
            run_time=Duration.SHORT,
        )
        self.play(
            slopes.stack(self.ideal, without=self.theirs),
            hide(self.our_spread_arrow, self.their_spread_arrow).during(0, 0.4),
            run_time=Duration.MEDIUM,
        )
        self.readouts(self.misses_readout)
        show(slopes.hits, slopes.misses).finish()
        self.play(
            slopes.opened.to(float(slopes.stack_size)), self.plot.redraw_to_typical(), run_time=Duration.LONG
        )
        self.count_the_misses()

    def count_the_misses(self) -> None:
        misses = self.slopes.miss_count()
        total = self.slopes.stack_size
        expected = percent(1 - self.level)
        missed = tint("residual", str(misses))
        match judge_misses(misses, total, level=self.level):
            case "within_chance":
                self.say(f"{expected} should miss the truth. {missed} of {total} do: within chance.")
            case "too_many":
                self.say(f"{expected} should miss the truth. {missed} of {total} do: too many.")
            case "too_few":
                self.say(f"{expected} should miss the truth. {missed} of {total} do: too few.")

    @beat
    def bands(self) -> None:
        """One table's band for the true line, and its wider band for a new point."""
        bands = self.interval_bands
        one_band = tint("fit", "one band")
        self.say(f"Likewise, {one_band} bounds the truth, and {tint('data', 'a wider one')} a new point.")
        self.show_formula(self.formula)
        self.note(f"Simulated. A band is {percent(self.level)} at each {math('x')}, taken singly.")
        self.readouts()
        self.play(
            hide(self.slopes).during(0, 0.3),
            self.plot.box.to(self.layout.body),
            bands.make_room(),
            fade(0.4, self.our_line),
            run_time=Duration.SHORT,
        )
        for band in (bands.confidence, bands.prediction):
            self.play(show(band.marks), band.opened.to(1.0), run_time=Duration.MEDIUM)

    @beat
    def unequal_noise(self) -> None:
        """With unequal variance, a weighted fit wins."""
        plot = self.plot
        self.say(f"Now break an assumption: let the noise grow with {math('x')}.")
        self.show_formula("Assumption 4 broken: unequal noise")
        self.note("Simulated.")
        self.readouts(self.spread_readout)
        self.play(
            hide(self.interval_bands.marks).during(0, 0.3),
            plot.box.to(self.left).during(0, 0.6),
            self.slopes.unstack(self.unequal),
            show(self.our_line),
            run_time=Duration.MEDIUM,
        )
        self.play(
            show(plot.noise_band).during(0, 0.2),
            self.noise_growth.to(self.fan),
            plot.make_room(self.unequal),
            run_time=Duration.LONG,
        )

        trusts = tint("rival", "trusts quiet rows more")
        if self.saved_by_weighting > 0.01:
            self.say(f"A fit that {trusts} has {percent(self.saved_by_weighting)} less spread.")
        else:
            self.say(f"A fit that {trusts} gains little or nothing.")
        self.note("Simulated, with known noise. Larger dots count more.")
        self.compare_spreads("weighted fit spread", self.weighted)
        self.slopes.rival_sd.set(self.weighted.sd)
        self.play(
            self.weighted.arrive(), show(self.weighted_line), plot.weighted.to(1.0), run_time=Duration.MEDIUM
        )
        self.play(plot.redraw(2), run_time=Duration.MEDIUM)

    @beat
    def correlated_noise(self) -> None:
        """With correlated noise, the intervals break their promise."""
        plot = self.plot
        slopes = self.slopes
        correlated = self.simulate(correlation=self.correlation)
        change = slope_sd(correlated, self.our_weights) / self.standard_error
        if change > 1.05:
            self.say("Or correlate neighbours’ noise. The slopes scatter more.")
        elif change < 0.95:
            self.say("Or correlate neighbours’ noise. The slopes scatter less.")
        else:
            self.say("Or correlate neighbours’ noise. The slopes scatter much as before.")
        self.show_formula("Assumption 5 broken: correlated noise")
        self.note(f"Simulated, with a correlation of {number(self.correlation)} between neighbours.")
        self.readouts(self.misses_readout)
        equal_again = self.noise_growth.to(1.0) & plot.weighted.to(0.0) & plot.make_room(self.ideal)
        self.play(
            slopes.stack(correlated, without=self.weighted),
            equal_again,
            hide(self.weighted_line, plot.noise_band),
            run_time=Duration.MEDIUM,
        )
        self.play(show(slopes.hits, slopes.misses, plot.neighbours, plot.errors), run_time=Duration.BRIEF)
        self.play(self.noise_correlation.to(self.correlation), run_time=Duration.LONG)
        self.count_the_misses_again()
        self.play(plot.redraw(3), run_time=Duration.LONG)

    def count_the_misses_again(self) -> None:
        misses = self.slopes.miss_count()
        total = self.slopes.stack_size
        missed = tint("residual", str(misses))
        match judge_misses(misses, total, level=self.level):
            case "within_chance":
                self.say(f"The intervals ignore that, and {missed} of {total} miss: within chance.")
            case "too_many":
                self.say(f"The intervals ignore that, and {missed} of {total} miss: too many.")
            case "too_few":
                self.say(f"The intervals ignore that, and {missed} of {total} miss: too few.")

    @beat
    def ridge(self) -> None:
        """Ridge is biased, and can be nearer to a faint truth for it."""
        plot = self.plot
        faint = with_faint_slope(self.ideal)
        _, true_slope = faint.truth
        best_penalty = sampling.best_penalty(slope=true_slope, sigma=self.sigma)
        best_weights = line_weights(self.x, penalty=best_penalty)
        saved = percent(error_saved(faint, best_weights))
        ridge = SlopeDistribution(self.slopes, "ridge", self.ridge_weights, arranged_for=faint)
        # Leaving room for the tallest bell to come keeps ours still.
        self.slopes.rival_sd.set(0.85 * slope_sd(faint, best_weights))

        self.say(
            f"Keep all five, but allow bias: on a faint slope, {tint('rival', 'ridge')} errs {saved} less."
        )
        self.show_formula("root-mean-square error " + math('= sqrt("bias"^2 + "spread"^2)'))
        self.note(f"Simulated, with true slope {number(true_slope)} and its best penalty.")
        self.readouts(
            Readout("least squares error", self.ours.rms_error, "fit", self.standard_error),
            Readout("ridge error", ridge.rms_error, "rival", self.standard_error),
        )
        self.play(
            self.noise_correlation.to(0.0),
            self.truth.to(faint.truth),
            plot.make_room(faint),
            hide(plot.neighbours, plot.errors),
            self.slopes.unstack(faint),
            ridge.arrive().during(0.5, 1),
            run_time=Duration.MEDIUM,
        )
        self.play(
            self.penalty.to(best_penalty),
            show(self.ridge_line, ridge.bias_arrow()).during(0, 0.3),
            run_time=Duration.LONGER,
        )

    @beat
    def theorem(self) -> None:
        """The answer, beside its five assumptions."""
        self.say("So if these hold, no linear, unbiased recipe beats least squares.")
        self.show_formula(self.formula)
        self.note("Simulated.")
        self.readouts()
        self.play(
            hide(self.slopes, self.ridge_line).during(0, 0.5),
            self.truth.to(self.ideal.truth),
            self.plot.make_room(self.ideal),
            show(self.assumption_list).during(0.5, 1),
            run_time=Duration.SHORT,
        )
        self.play(show(self.our_past_lines).during(0, 0.3), self.plot.redraw(3), run_time=Duration.LONG)
