"""Why least squares is best, and when. Render it with `manim render scenes/gauss_markov.py`."""

from typing import Annotated

import numpy as np
from msgspec import Meta
from olsanim.scenes.figures.gauss_markov.redraws import RedrawPlot
from olsanim.scenes.figures.gauss_markov.slopes import Cloud, SlopePlot
from olsanim.scenes.figures.gauss_markov.weights import Products, WeightArrows, Weights

from ols_core import sampling
from ols_core.arrays import Floats
from ols_core.sampling import Experiment, Rivalry, line_weights
from olsanim.stage.kit import (
    Derived,
    Lesson,
    Readout,
    Seed,
    Signal,
    Text,
    beat,
    draw,
    fade,
    hide,
    math,
    number,
    percent,
    show,
    tint,
)  # fmt: skip

MOST_ROWS = 300
FAINT = 1.2  # a true slope of this many standard errors is one that ridge can profit from
SWAP = 1.3  # seconds in which both panels change together
RIVAL, TRUTH = tint("rival", "rival"), tint("optimum", "truth")
ASSUMPTIONS = [
    f"The {TRUTH} is linear in {math('β')}",
    f"The {math('data(x)')} values are fixed, not all equal",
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
    correlation: Annotated[float, Meta(ge=-0.95, le=0.95), "of the correlated noise, between neighbours"] = (
        0.8
    )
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
        self.note(
            f"{self.used}Simulated, with noise of standard deviation {math('σ')} = {number(self.sigma)}."
        )
        self.meanwhile(plot.box.to(self.left), run_time=0.7)
        self.wait(0.5)
        boxes = self.right.trim(top=40, bottom=70).rows(*[1] * 5, gap=0)
        self.terms = [
            Text(
                self.stage, f"{index}.  {words}", box, anchor=(0, 0.5), size=min(44, max(28, box.width / 18))
            )
            for index, (words, box) in enumerate(zip(ASSUMPTIONS, boxes, strict=True), start=1)
        ]
        shown = [
            [hide(fitted), show(plot.truth, plot.truth_name)],
            [draw(plot.rug)],
            [draw(plot.noise), plot.table.to(1.0)],
            [show(plot.tube, plot.tube_name), plot.table.to(2.0)],
            [plot.table.to(3.0)],
        ]
        for term, tweens in zip(self.terms, shown, strict=True):
            self.play(show(term).during(0, 0.25), *tweens, run_time=1.8)

    @beat
    def redraw(self) -> None:
        """Each redraw of the noise gives another slope. They make a cloud centred on the truth."""
        plot, slopes, cloud = self.plot, self.slopes, self.slopes.ours
        self.say("Redraw the noise and refit. Each table gives another slope.")
        leaving = hide(self.terms, plot.noise, plot.rug, plot.tube, plot.tube_name, plot.truth_name)
        slope = Derived(lambda: float((self.ours @ plot.y())[1]))
        needle = slopes.needle(slope)
        self.play(
            leaving.during(0, 0.5), show(slopes, cloud.dots, cloud.name, self.line, needle).during(0.5, 1)
        )
        tables = Readout("slopes so far", lambda: str(int(np.ceil(cloud.count()))), like="200")
        self.readouts(tables, Readout("slope", slope, "fit", self.error, digits=2))
        self.fan_of_lines = plot.ghosts(self.ours, "fit", cloud.count).shown()
        for count in (1.0, 2.0, 3.0):
            self.play(plot.redraw().during(0, 0.55), cloud.count.to(count).during(0.5, 1), run_time=1.0)
        self.say(f"They centre on the {TRUTH}: no bias. Their width is the spread.")
        self.note(
            f"{self.used}Simulated, with {math('σ')} = {number(self.sigma)}. Spread is standard deviation."
        )
        self.play(
            plot.redraw(6), cloud.count.to(float(self.draws)), hide(needle).during(0, 0.1), run_time=2.5
        )
        self.readouts(self.spread)
        self.gauges = cloud.spread_arrow()
        self.play(
            draw(*cloud.outline), draw(*self.gauges).during(0.5, 1), fade(0.5, cloud.dots), run_time=1.3
        )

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
            wide,
            hide(self.fan_of_lines),
            show(rings, self.other.dots, self.other.name),
            draw(line),
            run_time=1.3,
        )
        self.play(plot.redraw(4), self.other.count.to(float(self.draws)), run_time=2.4)
        times = number(ratio, 2 if ratio > 1.2 else 3)
        width = f"with about {times} times the spread" if ratio > 1.01 else "and hardly differs"
        self.say(f"It is unbiased too, {width}.")
        self.against("rival", self.other)
        self.gauges += (arrow := self.other.spread_arrow())
        self.play(draw(*self.other.outline, *arrow), fade(0.5, self.other.dots), run_time=1.2)

    @beat
    def proof(self) -> None:
        """A rival's weights are ours plus a perpendicular part, so they are longer."""
        most, d = self.rivalry.reach or 1.0, math("column(d)")
        weights = Weights(self.stage, self.layout.body, self.rows, self.rivalry, most)
        self.say(f"Why? Both recipes are linear: weighted sums of the {math('y')} values.")
        self.show_formula("slope " + math("= sum fit(w_i) thin data(y_i)"))
        self.readouts()
        if not self.rivalry.reach:
            self.note("Simulated. That rival equals least squares here, so this is another.")
        leaving = hide(self.plot, self.slopes).during(0, 0.5)
        self.play(leaving, show(weights).during(0.5, 1), self.reach.to(most), run_time=0.8)
        self.play(draw(*weights.ours), run_time=1.5)
        self.play(weights.zoom().during(0, 0.7), draw(*weights.theirs), run_time=1.8)
        self.say(f"Subtract our weights from the rival’s, to leave {d}.")
        self.play(weights.subtracted.to(1.0), fade(0.3, weights.ours[:2]), run_time=2.0)
        self.play(weights.box.to(self.left), run_time=1.2)

        self.products = products = Products(self.stage, self.right, self.rows, weights)
        self.say(
            f"If {math('y')} lies on a line, both recipes find its slope. So {d} × {math('data(y)')} adds up to 0."
        )
        self.show_formula(math("sum column(d_i) thin data(y_i) = 0"))
        self.play(show(products).during(0, 0.3), draw(*products.line), run_time=1.3)
        self.play(draw(products.bars), run_time=1.2)
        self.play(
            show(products.piles).during(0, 0.1),
            products.piled.to(1.0),
            show(products.totals).during(0.8, 1),
            run_time=2.2,
        )
        self.say(f"Our weights lie on a line too, so {d} × {math('fit(w)')} adds up to 0.")
        self.show_formula(math("sum column(d_i) thin fit(w_i) = 0"))
        self.play(products.is_ours.to(1.0), show(weights.ours), run_time=2.2)

        self.arrows = arrows = WeightArrows(self.stage, self.left, self.reach).shown()
        moved = Signal(0.0)
        flying = arrows.gather(weights, moved)
        self.say("Draw each list as an arrow. That 0 means a right angle.")
        self.play((hide(weights) & show(flying)).during(0, 0.25), moved.to(1.0).during(0.2, 1), run_time=2.2)
        self.play(hide(flying), show(arrows.ours, arrows.extra, arrows.extra_name), run_time=0.5)
        self.play(draw(arrows.theirs, arrows.their_name), run_time=1.0)

        self.say(f"With equal, uncorrelated noise, spread is {math('σ')} times an arrow’s length.")
        self.show_formula("spread " + math("= sqrt(sum fit(w_i^2) thin σ^2) = σ thin norm(fit(w))"))
        self.against("rival", self.other)
        worked = arrows.worked(
            f"{number(self.sigma)} × {number(self.error / self.sigma)} ≈ {number(self.error)}"
        )
        self.play(hide(products).during(0, 0.5), show(self.slopes, worked).during(0.5, 1), run_time=1.0)
        names = arrows.extra_name, arrows.their_name
        self.play(self.reach.to(0.0), draw(arrows.circle), hide(names).during(0.4, 0.7), run_time=3.4)
        self.say(f"So any such {d} adds spread. That is the Gauss–Markov theorem.")
        self.play(self.reach.to(most), show(names).during(0.3, 0.6), run_time=3.0)

    def tally(self, verb: str) -> str:
        missed, rows = self.slopes.miss_count, self.slopes.rows
        verdict = "too many" if missed > rows * (1 - self.level) else "too few"
        verdict = "within chance" if sampling.is_chance(missed, rows, self.level) else verdict
        return f"{tint('residual', str(missed))} of {rows} {verb}: {verdict}."

    @beat
    def intervals(self) -> None:
        """Confidence intervals are stacked, and their misses counted."""
        slopes, multiple = self.slopes, number(sampling.t_multiple(len(self.x), self.level))
        self.say(f"Each table can estimate the spread, and give a {percent(self.level)} interval.")
        self.show_formula(f"{tint('fit', 'slope')} ± {multiple} × estimated spread")
        self.note("Simulated. The intervals assume Gaussian noise; the theorem does not.")
        self.meanwhile(
            hide(self.arrows, self.rival_marks).during(0, 0.5), show(self.plot).during(0.5, 1), run_time=1
        )
        self.play(*slopes.stack(self.plain), hide(self.gauges).during(0, 0.4), run_time=SWAP)
        self.readouts(self.misses)
        opening = slopes.opened.to(float(slopes.rows)), show(slopes.hits, slopes.misses).during(0, 0.01)
        self.play(*opening, self.plot.redraw_to_typical(), run_time=3.0)
        self.say(f"{percent(1 - self.level)} should miss the truth. {self.tally('do')}")

    @beat
    def bands(self) -> None:
        """One table's band for the true line, and its wider band for a new point."""
        plot, opened = self.plot, Signal(0.0)
        self.say(
            f"Likewise, {tint('fit', 'one band')} bounds the truth, and {tint('data', 'a wider one')} a new point."
        )
        self.show_formula(self.formula)
        self.note(
            f"Simulated. Each band is a {percent(self.level)} interval at each {math('x')}, taken singly."
        )
        self.readouts()
        widening = plot.box.to(self.layout.body) & plot.make_room_for_bands(self.level)
        self.play(hide(self.slopes).during(0, 0.3), widening, fade(0.4, self.line), run_time=1.0)
        self.ribbons = plot.bands(self.level, opened)
        for index, band in enumerate(self.ribbons):
            self.play(show(band), opened.to(index + 1.0), run_time=1.4)

    @beat
    def unequal_noise(self) -> None:
        """With unequal variance, a weighted fit wins."""
        plot, broken = self.plot, self.simulate(self.truth(), fan=self.fan)
        self.say(f"Now break an assumption: let the noise grow with {math('x')}.")
        self.show_formula("Assumption 4 broken: unequal noise")
        self.note(f"{self.used}Simulated.")
        self.readouts(self.spread)
        self.meanwhile(
            hide(*self.ribbons).during(0, 0.3), plot.box.to(self.left).during(0, 0.6), run_time=SWAP
        )
        self.play(*self.slopes.unstack(broken), show(self.line), run_time=SWAP)
        self.play(
            show(plot.tube).during(0, 0.2), self.fanning.to(self.fan), plot.make_room(broken), run_time=2.3
        )

        weighted = line_weights(self.x, sd=broken.sd)
        self.weighted_line, rival = (
            plot.estimate(weighted, "rival"),
            self.slopes.rival("weighted fit", weighted),
        )
        gain = 1 - rival.spread() / self.slopes.ours.spread()
        outcome = f"has {percent(gain)} less spread" if gain > 0.01 else "gains little or nothing"
        self.say(f"A fit that {tint('rival', 'trusts quiet rows more')} {outcome}.")
        self.note("Simulated, with known noise sizes. Larger dots are trusted more.")
        self.against("weighted fit", rival)
        self.play(rival.arrive(), show(self.weighted_line), plot.trusted.to(1.0), run_time=SWAP)
        self.play(plot.redraw(2), run_time=2.0)

    @beat
    def correlated_noise(self) -> None:
        """With correlated noise, the intervals break their promise."""
        plot, slopes, broken = self.plot, self.slopes, self.simulate(self.truth(), echo=self.correlation)
        change = broken.spread(self.ours)[1] / self.error
        scatter = "more" if change > 1.05 else "less" if change < 0.95 else "much as before"
        self.say(f"Or correlate neighbours’ noise. The slopes scatter {scatter}.")
        self.show_formula("Assumption 5 broken: correlated noise")
        self.note(f"Simulated, with a correlation of {number(self.correlation)} between neighbours.")
        mended = self.fanning.to(1.0) & plot.trusted.to(0.0) & plot.make_room(self.plain)
        self.readouts(self.misses)
        self.play(*slopes.stack(broken), mended, hide(self.weighted_line, plot.tube), run_time=SWAP)
        self.play(show(slopes.hits, slopes.misses, plot.runs, plot.noise), run_time=0.5)
        self.play(self.echo.to(self.correlation), run_time=2.2)
        self.say(f"The intervals ignore that, and {self.tally('miss')}")
        self.play(plot.redraw(3), run_time=3.0)

    @beat
    def ridge(self) -> None:
        """Ridge is biased, and can be nearer to a faint truth for it."""
        plot, slope, penalty = self.plot, FAINT * self.error * self.plot.rising, Signal(0.0)
        faint = self.simulate(np.array([self.plain.mean.mean() - slope * self.x.mean(), slope]))
        best = sampling.best_penalty(slope=slope, sigma=self.sigma)
        shrunk, tuned = (
            Derived(lambda: line_weights(self.x, penalty=penalty())),
            line_weights(self.x, penalty=best),
        )
        saved = percent(1 - faint.typical_error(tuned)[1] / self.error)
        self.say(
            f"Keep all five, but allow bias: on a faint slope, {tint('rival', 'ridge')} errs {saved} less."
        )
        self.show_formula("root-mean-square error " + math('= sqrt("bias"^2 + "spread"^2)'))
        self.note(f"Simulated, with a true slope of only {number(slope)}, and the best penalty for it.")
        ridge = self.slopes.rival("ridge", shrunk, narrowest=0.85 * faint.spread(tuned)[1])
        ours = Readout("least squares error", self.slopes.ours.error, "fit", self.error)
        self.readouts(ours, Readout("ridge error", ridge.error, "rival", self.error))
        changed = (
            self.echo.to(0.0)
            & self.truth.to(faint.truth)
            & plot.make_room(faint)
            & hide(plot.runs, plot.noise)
        )
        self.play(changed, *self.slopes.unstack(faint), ridge.arrive().during(0.5, 1), run_time=1.6)
        self.ridge_line = plot.estimate(shrunk, "rival")
        self.play(penalty.to(best), show(self.ridge_line, ridge.bias_arrow()).during(0, 0.3), run_time=3.0)

    @beat
    def theorem(self) -> None:
        """The answer, beside its five assumptions."""
        plot = self.plot
        self.say("So if these hold, no linear, unbiased recipe beats least squares.")
        self.show_formula(self.formula)
        self.note(f"{self.used}Simulated.")
        self.readouts()
        restored = self.truth.to(self.plain.truth) & plot.make_room(self.plain)
        self.play(
            hide(self.slopes, self.ridge_line).during(0, 0.5), restored, show(self.terms).during(0.5, 1)
        )
        self.play(show(self.fan_of_lines).during(0, 0.3), plot.redraw(3), run_time=2.8)
