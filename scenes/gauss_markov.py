"""Why least squares is best, and when. Render it with `manim render scenes/gauss_markov.py`."""

from typing import Annotated

import numpy as np
from msgspec import Meta

from ols_core import sampling
from ols_core.arrays import Floats
from ols_core.sampling import Experiment, Rivalry, line_weights
from olsanim.stage.kit import (
    Derived, Lesson, Readout, Seed, Signal, Text, beat, draw, fade, hide, math, number, percent, quote, show, tint,
)  # fmt: skip
from olsanim.stage.panels.redraws import RedrawPlot
from olsanim.stage.panels.slopes import Cloud, SlopePlot
from olsanim.stage.panels.weights import WeightArrows, Weights

MOST_ROWS = 300
FAINT = 1.2  # a true slope of this many standard errors is one that ridge can profit from
SWAP = 1.3  # seconds in which both panels change together
RIVAL, TRUTH = tint("rival", "rival"), tint("optimum", "truth")
ASSUMPTIONS = [
    f"The {TRUTH} is linear in {math('β')}",
    f"The {math('data(x)')} values differ, and stay fixed",
    f"The noise {math('residual(ε)')} averages 0 at every {math('x')}",
    f"Its size {math('σ')} is equal for all rows",
    "It is uncorrelated between rows",
]


class GaussMarkov(Lesson):
    """Redraw the noise many times, and see why no unbiased linear rival is steadier."""

    title = "Why least squares is best"
    formula = math("data(y) = optimum(β_0) + optimum(β_1) thin data(x) + residual(ε)")
    order = 13

    draws: Annotated[int, Meta(ge=20, le=500), "how many tables to simulate"] = 200
    level: Annotated[float, Meta(ge=0.5, le=0.999), "the confidence level of the intervals and bands"] = 0.95
    fan: Annotated[float, Meta(ge=2, le=100), "how many times the unequal noise grows across x"] = 12.0
    correlation: Annotated[float, Meta(ge=-0.95, le=0.95), "of the correlated noise, between neighbours"] = 0.8
    seed: Annotated[Seed, "for the noise"] = 0

    def setup(self) -> None:
        whole = self.data.first_predictor()
        self.rows = rows = whole.sample(MOST_ROWS)
        self.x, self.sigma = rows.x[:, 0], sampling.noise_level(whole.fit)
        self.truth, self.fanning, self.echo = Signal(whole.fit.coefficients), Signal(1.0), Signal(0.0)
        self.experiment = Derived(lambda: self.simulate(self.truth(), self.fanning(), self.echo()))
        self.plain, self.ours = self.experiment(), line_weights(self.x)
        self.error = float(self.plain.spread(self.ours)[1])

        self.left, self.right = self.layout.body.split(0.5, 0.5)
        self.plot = RedrawPlot(self.stage, self.layout.body, rows, self.experiment).shown()
        self.slopes = SlopePlot(self.stage, self.right, self.experiment, self.level)
        self.line = self.plot.estimate(self.ours, "fit")
        self.spread = Readout("least squares spread", self.slopes.ours.spread, "fit", self.error)
        self.misses = Readout("misses", lambda: str(self.slopes.miss_count), "residual", "100")
        sampled = f"A sample of {rows.n} of {whole.n:,} rows. " if rows.n < whole.n else ""
        self.used = sampled + ("" if whole is self.data else "First predictor only. ")

    def simulate(self, truth: Floats, fan: float = 1.0, echo: float = 0.0) -> Experiment:
        sd = sampling.fanned(self.x, sigma=self.sigma, ratio=fan)
        return Experiment.of(self.x, truth=truth, sd=sd, correlation=echo, draws=self.draws, seed=self.seed)

    def against(self, name: str, cloud: Cloud) -> None:
        self.readouts(self.spread, Readout(f"{name} spread", cloud.spread, "rival", self.error))

    @beat
    def assumptions(self) -> None:
        """The table's fit is declared true, and noise is simulated round it under five assumptions."""
        plot, fitted = self.plot, self.plot.line(self.truth)
        self.say("Could another recipe beat least squares?")
        self.note(self.used)
        self.play(draw(plot.points).during(0, 0.6), draw(fitted).during(0.5, 1), run_time=2.4)

        self.say(f"To find out, call this line the {TRUTH}, and simulate noise under five assumptions.")
        self.note(f"{self.used}Simulated, with noise of standard deviation {math('σ')} = {number(self.sigma)}.")
        self.meanwhile(plot.box.to(self.left), run_time=0.7)
        self.wait(0.5)
        boxes = self.right.trim(top=40, bottom=70).rows(*[1] * 5, gap=0)
        self.terms = [
            Text(self.stage, f"{index}.  {words}", box, anchor=(0, 0.5), size=min(44, max(28, box.width / 18)))
            for index, (words, box) in enumerate(zip(ASSUMPTIONS, boxes, strict=True), start=1)
        ]
        shown = [
            [hide(fitted), show(plot.truth, plot.truth_name)],
            [draw(plot.rug)],
            [draw(plot.noise), plot.table.to(1.0)],
            [show(plot.tube, plot.tube_name), plot.table.to(2.0)],
            [hide(plot.noise), draw(plot.runs), plot.table.to(3.0)],
        ]
        for term, tweens in zip(self.terms, shown, strict=True):
            self.play(show(term).during(0, 0.25), *tweens, run_time=1.9)

    @beat
    def redraw(self) -> None:
        """Each redraw of the noise gives another slope. They make a cloud centred on the truth."""
        plot, slopes, cloud = self.plot, self.slopes, self.slopes.ours
        self.say("Redraw the noise and refit. Each table gives another slope.")
        leaving = hide(self.terms, plot.runs, plot.rug, plot.tube, plot.tube_name, plot.truth_name)
        slope = Derived(lambda: float((self.ours @ plot.y())[1]))
        needle = slopes.needle(slope)
        self.play(leaving.during(0, 0.5), show(slopes, cloud.dots, cloud.name, self.line, needle).during(0.5, 1))
        tables = Readout("slopes so far", lambda: str(int(np.ceil(cloud.count()))), like="200")
        self.readouts(tables, Readout("slope", slope, "fit", self.error, digits=2))
        self.fan_of_lines = plot.ghosts(self.ours, "fit", cloud.count).shown()
        for count in (1.0, 2.0, 3.0):
            self.play(plot.redraw().during(0, 0.55), cloud.count.to(count).during(0.5, 1), run_time=1.1)
        self.say(f"They centre on the {TRUTH}: no bias. Their standard deviation is the spread.")
        self.play(plot.redraw(6), cloud.count.to(float(self.draws)), hide(needle).during(0, 0.1), run_time=2.8)
        self.readouts(self.spread)
        self.gauges = cloud.spread_arrow()
        self.play(draw(*cloud.outline), draw(*self.gauges).during(0.5, 1), fade(0.5, cloud.dots), run_time=1.3)

    @beat
    def rival(self) -> None:
        """The line through the two end points is centred too, but wider."""
        plot, slopes, ends = self.plot, self.slopes, sampling.end_point_weights(self.x)
        self.rivalry = rivalry = Rivalry.of(self.x, ends)
        self.reach, ratio = Signal(rivalry.reach), rivalry.widening(rivalry.reach)
        self.other = slopes.rival("rival", lambda: rivalry.weights(self.reach()))
        self.say(f"Here is a {RIVAL} recipe: just join the two end points.")
        line, rings = plot.estimate(ends, "rival"), plot.ringed(ends, "rival")
        self.rival_marks = [line, rings, plot.ghosts(ends, "rival", self.other.count).shown()]
        wide = slopes.look(self.plain, 3.3 * rivalry.widening(max(rivalry.reach, 1))) & slopes.shared.to(1.0)
        self.play(
            wide, hide(self.fan_of_lines), show(rings, self.other.dots, self.other.name), draw(line), run_time=1.3
        )
        self.play(plot.redraw(4), self.other.count.to(float(self.draws)), run_time=2.6)
        times = number(ratio, 2 if ratio > 1.2 else 3)
        width = f"with about {times} times the spread" if ratio > 1.01 else "and hardly differs"
        self.say(f"It is unbiased too, {width}.")
        self.against("rival", self.other)
        self.gauges += (arrow := self.other.spread_arrow())
        self.play(draw(*self.other.outline, *arrow), fade(0.5, self.other.dots), run_time=1.2)

    @beat
    def proof(self) -> None:
        """A rival's weights are ours plus a perpendicular part, so they are longer."""
        most, w, d = self.rivalry.reach or 1.0, math("fit(w)"), math("column(d)")
        self.weights = weights = Weights(self.stage, self.left, self.right, self.rows, self.rivalry, most)
        self.say(f"Why? Both recipes are linear: weighted sums of the {math('y')} values.")
        self.show_formula("slope " + math("= fit(w) ⋅ data(y) = sum fit(w_i) thin data(y_i)"))
        if not self.rivalry.reach:
            self.note("Simulated. That rival equals least squares here, so this is another.")
        self.play(hide(self.plot).during(0, 0.5), show(weights).during(0.5, 1), self.reach.to(most), run_time=0.8)
        self.play(draw(*weights.ours.stems), run_time=1.5)
        self.play(draw(*weights.theirs.stems), run_time=1.5)
        self.say(f"Subtract ours, to leave the rival’s extra, {d}.")
        self.play(weights.subtracted.to(1.0), run_time=2.0)

        self.say(f"Being unbiased, both get any exact line right. So on a line, {d} must add nothing.")
        self.show_formula(math('column(d) ⋅ "line" = 0'))
        arriving = show(weights.totals, weights.trial) & fade(0.2, weights.ours.stems)
        self.play(hide(self.slopes).during(0, 0.5), arriving.during(0.5, 1), run_time=0.8)
        self.play(draw(weights.staircase), show(weights.total).during(0.8, 1), run_time=1.8)
        self.play(weights.try_lines(), run_time=2.8)
        self.say(f"But {w} is itself a line, so {d} and {w} are perpendicular.")
        self.show_formula(math("column(d) ⋅ fit(w) = 0"))
        self.play((weights.try_ours() & show(weights.ours.stems)).during(0, 0.65), run_time=2.2)
        self.arrows = arrows = WeightArrows(self.stage, self.left, self.reach).shown()
        moved = Signal(0.0)
        flying = arrows.gather(weights, moved)
        self.play((hide(weights) & show(flying)).during(0.1, 0.35), moved.to(1.0).during(0.25, 1), run_time=1.8)
        self.play(hide(flying), show(arrows.ours, arrows.extra, self.slopes), run_time=0.5)

        self.say(f"With equal, uncorrelated noise, spread is {math('σ')} times an arrow’s length.")
        self.show_formula("rival spread " + math("= σ thin sqrt(norm(fit(w))^2 + norm(column(d))^2)"))
        self.play(draw(*arrows.theirs), run_time=1.2)
        self.play(self.reach.to(0.0), draw(arrows.circle), run_time=3.0)
        self.say("So no linear, unbiased rival has less spread. That is Gauss–Markov.")
        self.play(self.reach.to(most), run_time=3.0)

    def stack(self, experiment: Experiment) -> None:
        """Line least squares' slopes up, ready for their intervals."""
        slopes = self.slopes
        lined_up = slopes.stacked.to(1.0) & slopes.shared.to(0.0) & slopes.look_at_intervals(experiment)
        leaving = hide(self.other.marks, self.gauges, slopes.ours.outline, slopes.ours.name)
        self.play(leaving.during(0, 0.4), lined_up, show(slopes.ours.dots), run_time=SWAP)
        self.readouts(self.misses)

    def unstack(self, rival: Cloud, experiment: Experiment) -> None:
        """Return to two clouds, with a new rival."""
        slopes, self.other = self.slopes, rival
        apart = slopes.stacked.to(0.0) & slopes.shared.to(1.0) & slopes.look(experiment, 4.0)
        rival.count.set(float(self.draws))
        arriving = show(slopes, slopes.ours.marks, rival.marks).during(0.6, 1)
        self.play(hide(slopes.hits, slopes.misses).during(0, 0.2), apart, arriving, run_time=SWAP)

    def count_misses(self) -> None:
        missed, rows = self.slopes.miss_count, self.slopes.rows
        verdict = "too many" if missed > rows * (1 - self.level) else "too few"
        verdict = "within chance" if sampling.is_chance(missed, rows, self.level) else verdict
        share, shown = percent(1 - self.level), tint("residual", str(missed))
        self.say(f"{share} should miss the truth. {shown} of {rows} did: {verdict}.")

    @beat
    def intervals(self) -> None:
        """Confidence intervals are stacked, and their misses counted."""
        slopes, self.multiple = self.slopes, quote(number(sampling.t_multiple(len(self.x), self.level)))
        self.say(f"A table’s standard error estimates the spread, and gives a {percent(self.level)} interval.")
        self.show_formula(math(f'fit("slope") ± {self.multiple}') + " standard errors (se)")
        self.note("Simulated. The intervals assume Gaussian noise; the theorem does not.")
        self.meanwhile(hide(self.arrows, self.rival_marks).during(0, 0.5), show(self.plot).during(0.5, 1), run_time=1)
        self.stack(self.plain)
        opening = slopes.opened.to(float(slopes.rows)), show(slopes.hits, slopes.misses).during(0, 0.01)
        self.play(*opening, self.plot.redraw(4), run_time=3.8)
        self.count_misses()

    @beat
    def bands(self) -> None:
        """One table's band for the mean, and its wider band for a new point."""
        plot, opened, mean, new = self.plot, Signal(0.0), tint("fit", "the mean"), tint("data", "a new point")
        self.say(f"Likewise a band for {mean}. For {new}, add its own noise.")
        reach = f"hat(y) ± {self.multiple} thin"
        self.show_formula(math(f'fit({reach} "se") quad data({reach} sqrt("se"^2 + hat(σ)^2))'))
        self.note(f"Simulated. Here se is that of {math('hat(y)')}, and {math('hat(σ)')} estimates {math('σ')}.")
        self.readouts()
        widening = plot.box.to(self.layout.body) & plot.make_room_for_bands(self.level, 1)
        self.play(hide(self.slopes).during(0, 0.3), widening, run_time=1.0)
        self.ribbons = plot.bands(self.level, opened)
        for index, band in enumerate(self.ribbons):
            self.play(show(band), opened.to(index + 1.0), run_time=1.4)
        self.play(plot.redraw(), run_time=1.4)

    @beat
    def unequal_noise(self) -> None:
        """With unequal variance, a weighted fit wins."""
        plot, broken = self.plot, self.simulate(self.truth(), fan=self.fan)
        weighted = Derived(lambda: line_weights(self.x, sd=self.experiment().sd))
        self.say(f"Now break an assumption: let the noise grow with {math('x')}.")
        self.show_formula("Assumption 4 broken: unequal noise")
        self.note(f"{self.used}Simulated.")
        self.meanwhile(hide(*self.ribbons).during(0, 0.3), plot.box.to(self.left).during(0, 0.6), run_time=SWAP)
        self.unstack(self.slopes.rival("weighted fit", weighted), broken)
        self.against("weighted fit", self.other)
        self.weighted_line = plot.estimate(weighted, "rival")
        arriving = show(plot.tube, self.weighted_line).during(0, 0.2)
        self.play(arriving, self.fanning.to(self.fan), plot.make_room(broken), run_time=2.5)

        gain = 1 - self.other.spread() / self.slopes.ours.spread()
        outcome = f"cuts the spread by {percent(gain)}" if gain > 0.01 else "gains little or nothing"
        self.say(f"If we know which rows are quiet, {tint('rival', 'trusting them more')} {outcome}.")
        reported = percent(broken.reported_share())
        self.note(f"Simulated, with known noise sizes. The usual standard error is now {reported} of the spread.")
        self.play(plot.redraw(3), run_time=3.6)

    @beat
    def correlated_noise(self) -> None:
        """With correlated noise, the intervals break their promise."""
        plot, slopes = self.plot, self.slopes
        self.say("Or correlate neighbours’ noise, and watch the intervals.")
        self.show_formula("Assumption 5 broken: correlated noise")
        self.note(f"Simulated, with a correlation of {number(self.correlation)} between neighbours.")
        self.meanwhile(
            self.fanning.to(1.0), plot.make_room(self.plain), hide(self.weighted_line, plot.tube), run_time=SWAP
        )
        self.stack(self.simulate(self.truth(), echo=self.correlation))
        self.play(show(slopes.hits, slopes.misses, plot.runs, plot.noise), run_time=0.5)
        self.play(self.echo.to(self.correlation), run_time=2.2)
        self.count_misses()
        self.play(plot.redraw(3), run_time=3.0)

    @beat
    def ridge(self) -> None:
        """Ridge is biased, and can be nearer the truth for it."""
        plot, slope, penalty = self.plot, FAINT * self.error * self.plot.rising, Signal(0.0)
        faint = self.simulate(np.array([self.plain.mean.mean() - slope * self.x.mean(), slope]))
        shrunk = Derived(lambda: line_weights(self.x, penalty=penalty()))
        self.say(f"Or allow bias: let {tint('rival', 'ridge')} shrink a faint slope towards zero.")
        self.show_formula(math('"error"^2 = "bias"^2 + "spread"^2'))
        self.note("Simulated. Ridge has its best penalty, which takes knowing the truth.")
        ridge = self.slopes.rival("ridge", shrunk)
        ours = Readout("least squares error", self.slopes.ours.error, "fit", self.error)
        self.readouts(ours, Readout("ridge error", ridge.error, "rival", self.error))
        self.meanwhile(
            self.echo.to(0.0),
            self.truth.to(faint.truth),
            plot.make_room(faint),
            hide(plot.runs, plot.noise),
            run_time=SWAP,
        )
        self.unstack(ridge, faint)
        best = penalty.to(sampling.best_penalty(slope=slope, sigma=self.sigma))
        self.play(best, show(plot.estimate(shrunk, "rival"), ridge.bias_arrow()).during(0, 0.3), run_time=3.2)
        saved = percent(1 - ridge.error() / self.slopes.ours.error())
        self.say(f"Its typical error is {saved} less. “Best” meant best linear and unbiased.")
        self.play(plot.redraw(3), run_time=3.0)
