"""Why least squares is best, and when. Render it with `manim render scenes/gauss_markov.py`."""

from typing import Annotated

import numpy as np
from msgspec import Meta

from ols_core import sampling
from ols_core.arrays import Floats
from ols_core.sampling import Experiment, Rivalry, line_weights
from olsanim.stage.kit import (
    Derived, Lesson, Readout, Seed, Signal, Text, beat, draw, hide, math, number, percent, show, tint,
)  # fmt: skip
from olsanim.stage.panels.redraws import RedrawPlot
from olsanim.stage.panels.slopes import Cloud, SlopePlot
from olsanim.stage.panels.weights import WeightArrows, WeightPlot

MOST_ROWS = 300
FAINT = 1.2  # a true slope of this many standard errors is one that ridge can profit from
SWAP = 1.5  # seconds in which both panels change together
RIVAL, TRUTH = tint("rival", "rival"), tint("optimum", "truth")
ASSUMPTIONS = [
    f"The {TRUTH} is linear in {math('β')}",
    f"The {math('column(x)')} values vary",
    f"The {tint('residual', 'noise')} averages zero",
    "Its variance is constant",
    "Rows’ noise is uncorrelated",
]


class GaussMarkov(Lesson):
    """Redraw the noise many times, and see why no unbiased linear rival is steadier."""

    title = "Why least squares is best"
    formula = math("data(y) = optimum(β_0 + β_1 thin x) + residual(ε)")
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
        self.spread = Readout("spread", self.slopes.ours.spread, "fit", self.error)
        self.misses = Readout("misses", lambda: str(self.slopes.miss_count), "residual", "100")
        sampled = f"A sample of {rows.n} of {whole.n:,} rows. " if rows.n < whole.n else ""
        self.used = sampled + ("" if whole is self.data else "First predictor only. ")
        self.small_print = f"{self.used}Simulated from the table’s fit, with {math('σ')} = {number(self.sigma)}."

    def simulate(self, truth: Floats, fan: float = 1.0, echo: float = 0.0) -> Experiment:
        sd = sampling.fanned(self.x, sigma=self.sigma, ratio=fan)
        return Experiment.of(self.x, truth=truth, sd=sd, correlation=echo, draws=self.draws, seed=self.seed)

    def against(self, name: str, cloud: Cloud) -> None:
        self.readouts(self.spread, Readout(name, cloud.spread, "rival", self.error))

    @beat
    def assumptions(self) -> None:
        """The table's fit is declared true, and noise is simulated round it under five assumptions."""
        plot, fitted = self.plot, self.plot.line(self.truth)
        self.say("Could another recipe beat least squares? To tell, we need to know the truth.")
        self.note(self.used)
        self.play(draw(plot.points), run_time=1.6)
        self.play(draw(fitted), run_time=1.2)
        self.play(plot.box.to(self.left), run_time=1.2)

        self.say(f"So call this line the {TRUTH}, and simulate new noise under five assumptions.")
        self.note(self.small_print)
        boxes = self.right.trim(left=0.04 * self.right.width, top=40, bottom=70).rows(*[1] * 5, gap=0)
        self.terms = [
            Text(self.stage, f"{index}.  {words}", box, anchor=(0, 0.5), size=min(46, box.width / 13.5))
            for index, (words, box) in enumerate(zip(ASSUMPTIONS, boxes, strict=True), start=1)
        ]
        shown = [
            [hide(fitted), show(plot.truth, plot.truth_name)],
            [draw(plot.rug)],
            [draw(plot.noise), plot.table.to(1.0)],
            [show(plot.tube, plot.tube_name), plot.table.to(2.0)],
            [hide(plot.noise), show(plot.runs), plot.table.to(3.0)],
        ]
        for term, tweens in zip(self.terms, shown, strict=True):
            self.play(show(term).during(0, 0.4), *tweens, run_time=1.4)

    @beat
    def redraw(self) -> None:
        """Each redraw of the noise gives another slope. They make a cloud centred on the truth."""
        plot, slopes, cloud = self.plot, self.slopes, self.slopes.ours
        self.say("Redraw the noise and refit. Each table gives a slightly different slope.")
        leaving = hide(self.terms, plot.runs, plot.rug, plot.tube, plot.tube_name, plot.truth_name)
        slope = Derived(lambda: float((self.ours @ plot.y())[1]))
        needle = slopes.needle(slope)
        self.play(leaving.during(0, 0.5), show(slopes, cloud.dots, cloud.name, self.line, needle).during(0.5, 1))
        tables = Readout("tables", lambda: f"{int(cloud.count())}", like="200")
        self.readouts(tables, Readout("slope", slope, "fit", self.error, digits=2))
        self.fan_of_lines = plot.ghosts(self.ours, "fit", cloud.count).shown()
        for count in (1.0, 2.0, 3.0):
            self.play(plot.redraw().during(0, 0.55), cloud.count.to(count).during(0.5, 1), run_time=1.3)
        self.say(f"The slopes of {self.draws} tables centre on the {TRUTH}: least squares is unbiased.")
        self.play(plot.redraw(7), cloud.count.to(float(self.draws)), hide(needle).during(0.3, 0.5), run_time=3.4)
        self.readouts(self.spread)
        self.play(draw(*cloud.outline), run_time=1.0)

    @beat
    def rival(self) -> None:
        """The line through the two end points is centred too, but wider."""
        plot, slopes, ends = self.plot, self.slopes, sampling.end_point_weights(self.x)
        self.rivalry = rivalry = Rivalry.of(self.x, ends)
        self.reach, ratio = Signal(rivalry.reach), rivalry.widening(rivalry.reach)
        self.most = max(rivalry.reach, 1.0)
        self.other = slopes.rival("rival", lambda: rivalry.weights(self.reach()))
        self.say(f"Here is a {RIVAL}: just join the two end points. Try it on the same tables.")
        line, rings = plot.estimate(ends, "rival"), plot.ringed(ends, "rival")
        self.rival_marks = [line, rings, plot.ghosts(ends, "rival", self.other.count).shown()]
        wide = slopes.look(self.plain, 3.3 * rivalry.widening(self.most)) & slopes.shared.to(1.0)
        self.play(wide, hide(self.fan_of_lines), show(rings, self.other.dots), draw(line), run_time=1.5)
        self.play(
            plot.redraw(5), self.other.count.to(float(self.draws)), show(self.other.name).during(0, 0.2), run_time=3.2
        )
        width = (
            f"but {number(ratio, 2 if ratio > 1.2 else 3)} times as wide" if ratio > 1.01 else "and here hardly differs"
        )
        self.say(f"Its cloud is centred too, {width}.")
        self.against("rival’s", self.other)
        self.play(draw(*self.other.outline), run_time=1.2)

    @beat
    def proof(self) -> None:
        """A rival's weights are ours plus a perpendicular part, so they are longer."""
        top, bottom = self.left.rows(0.56, 0.44)
        self.weights = weights = WeightPlot(self.stage, top, self.rows, self.rivalry, self.reach)
        self.arrows = arrows = WeightArrows(self.stage, bottom, self.reach, self.most)
        self.say(
            f"Why? A slope is a weighted sum of the {math('y')} values. {tint('fit', 'Our weights')} lie on a line."
        )
        self.show_formula("slope " + math("= fit(w) ⋅ data(y)") + ",  spread " + math("= σ thin norm(fit(w))"))
        self.play(hide(self.plot, self.other.marks).during(0, 0.5), show(weights, arrows).during(0.5, 1), run_time=1.0)
        self.readouts(self.spread)
        self.play(draw(*weights.ours), run_time=1.8)
        self.reach.set(0.0)
        self.play(draw(*arrows.ours), run_time=1.0)

        self.say(
            f"An unbiased rival’s {tint('column', 'extra')} must cancel on every line, so it is perpendicular to ours."
        )
        self.against("rival’s", self.other)
        self.play(show(arrows.unbiased, weights.extra, weights.theirs, self.other.marks), run_time=0.8)
        small = 0.3 * self.most
        self.play(
            self.reach.to(small),
            weights.make_room(small),
            show(arrows.extra, arrows.theirs).during(0.2, 0.7),
            run_time=1.8,
        )
        self.play(self.reach.to(self.most), weights.make_room(self.most), run_time=2.2)

        self.say("So no linear, unbiased rival has a shorter arrow or a narrower cloud. That is Gauss–Markov.")
        self.show_formula(math("norm(rival(w + d))^2 = norm(fit(w))^2 + norm(column(d))^2"))
        self.play(draw(arrows.circle), run_time=0.7)
        self.play(self.reach.through(-0.3 * self.most, self.most), run_time=4.2)

    def stack(self, experiment: Experiment) -> None:
        """Line least squares' slopes up, ready for their intervals."""
        slopes = self.slopes
        lined_up = slopes.stacked.to(1.0) & slopes.shared.to(0.0) & slopes.look_at_intervals(experiment)
        self.play(hide(self.other.marks, slopes.ours.outline, slopes.ours.name).during(0, 0.4), lined_up, run_time=SWAP)
        self.readouts(self.misses)

    def unstack(self, rival: Cloud, experiment: Experiment) -> None:
        """Return to two clouds, with a new rival."""
        slopes, self.other = self.slopes, rival
        apart = slopes.stacked.to(0.0) & slopes.shared.to(1.0) & slopes.look(experiment, 4.0)
        rival.count.set(float(self.draws))
        arriving = show(slopes, slopes.ours.marks, rival.marks).during(0.6, 1)
        self.play(hide(slopes.hits, slopes.misses).during(0, 0.2), apart, arriving, run_time=SWAP)

    def count_misses(self) -> None:
        missed, rows = tint("residual", str(self.slopes.miss_count)), self.slopes.rows
        self.say(
            f"They promise to miss the truth {percent(1 - self.level)} of the time. Of these {rows}, {missed} did."
        )

    @beat
    def intervals(self) -> None:
        """Confidence intervals are stacked, and their misses counted."""
        slopes = self.slopes
        self.say(f"How sure can one table be? Give each slope its {percent(self.level)} confidence interval.")
        self.show_formula(math('fit(hat(β)_1) ± t ⋅ "standard error"'))
        self.note("Simulated. The intervals assume Gaussian noise; the theorem does not.")
        self.meanwhile(
            hide(self.weights, self.arrows, self.rival_marks).during(0, 0.5), show(self.plot).during(0.5, 1), run_time=1
        )
        self.stack(self.plain)
        opening = slopes.opened.to(float(slopes.rows)), show(slopes.hits, slopes.misses).during(0, 0.01)
        self.play(*opening, self.plot.redraw(4), run_time=3.6)
        self.count_misses()

    @beat
    def bands(self) -> None:
        """One table's band for the mean, and its wider band for a new point."""
        plot, opened, mean, new = self.plot, Signal(0.0), tint("fit", "the mean"), tint("data", "a new point")
        self.say(f"A table also gives a band for {mean}, and a wider one for {new}.")
        self.show_formula(math('fit(hat(y)) ± t ⋅ "standard error"'))
        self.note(f"Simulated. Each band holds {percent(self.level)} of the time at any one {math('x')}.")
        self.readouts()
        widening = plot.box.to(self.layout.body) & plot.make_room_for_bands(self.level, 2)
        self.play(hide(self.slopes).during(0, 0.3), widening, run_time=1.0)
        self.ribbons = plot.bands(self.level, opened)
        for index, band in enumerate(self.ribbons):
            self.play(show(band), opened.to(index + 1.0), run_time=1.2)
        self.play(plot.redraw(2), run_time=2.4)

    @beat
    def unequal_noise(self) -> None:
        """With unequal variance, a weighted fit wins."""
        plot, broken = self.plot, self.simulate(self.truth(), fan=self.fan)
        weighted = Derived(lambda: line_weights(self.x, sd=self.experiment().sd))
        self.say(f"Now break the assumptions. Let the noise grow with {self.x_name}.")
        self.show_formula("Broken: constant variance")
        self.note(self.small_print)
        self.meanwhile(hide(*self.ribbons).during(0, 0.3), plot.box.to(self.left).during(0, 0.6), run_time=SWAP)
        self.unstack(self.slopes.rival("weighted", weighted), broken)
        self.against("weighted", self.other)
        self.weighted_line = plot.estimate(weighted, "rival")
        self.play(show(plot.tube, self.weighted_line), run_time=0.5)
        self.play(self.fanning.to(self.fan), plot.make_room(broken), run_time=2.6)

        gain = 1 - self.other.spread() / self.slopes.ours.spread()
        outcome = f"wins: it is {percent(gain)} narrower" if gain > 0.01 else "gains little or nothing here"
        self.say(f"A {tint('rival', 'weighted fit')}, which trusts the quiet rows more, {outcome}.")
        reported = percent(broken.reported_share())
        self.note(f"Simulated. The standard error can now be too big or small: here {reported} of the spread.")
        self.play(plot.redraw(3), run_time=3.0)

    @beat
    def correlated_noise(self) -> None:
        """With correlated noise, the intervals break their promise."""
        plot, slopes = self.plot, self.slopes
        self.say("Or correlate the noise of neighbouring rows, and watch the intervals.")
        self.show_formula("Broken: uncorrelated noise")
        self.note(f"Simulated, with correlation {self.correlation:g}. The theorem asks for none, not for independence.")
        self.meanwhile(
            self.fanning.to(1.0), plot.make_room(self.plain), hide(self.weighted_line, plot.tube), run_time=SWAP
        )
        self.stack(self.simulate(self.truth(), echo=self.correlation))
        self.play(show(slopes.hits, slopes.misses, plot.runs), run_time=0.5)
        self.play(self.echo.to(self.correlation), run_time=2.8)
        self.count_misses()
        self.play(plot.redraw(3), run_time=3.0)

    @beat
    def ridge(self) -> None:
        """Ridge is biased, and can be nearer the truth for it."""
        plot, slope, penalty = self.plot, FAINT * self.error * self.plot.rising, Signal(0.0)
        faint = self.simulate(np.array([self.plain.mean.mean() - slope * self.x.mean(), slope]))
        shrunk = Derived(lambda: line_weights(self.x, penalty=penalty()))
        self.say(f"Or allow some bias. Make the true slope faint, and let {tint('rival', 'ridge')} shrink it.")
        self.show_formula(math('"error"^2 = "bias"^2 + "spread"^2'))
        self.note(f"Simulated, with a true slope of {FAINT} standard errors and the {math('λ')} that suits it best.")
        ridge = self.slopes.rival("ridge", shrunk)
        ours, theirs = self.slopes.ours.error, ridge.error
        self.readouts(Readout("error", ours, "fit", self.error), Readout("ridge’s", theirs, "rival", self.error))
        self.meanwhile(
            self.echo.to(0.0), self.truth.to(faint.truth), plot.make_room(faint), hide(plot.runs), run_time=SWAP
        )
        self.unstack(ridge, faint)
        best = penalty.to(sampling.best_penalty(slope=slope, sigma=self.sigma))
        self.play(best, show(plot.estimate(shrunk, "rival")).during(0, 0.2), run_time=3.2)
        saved = percent(1 - theirs() / ours())
        self.say(f"Off-centre but narrower, it errs {saved} less. “Best” meant best linear and unbiased.")
        self.play(plot.redraw(3), run_time=3.0)
