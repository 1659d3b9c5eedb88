"""Absolute, Huber and RANSAC fits against a wild point. Render it with `manim render scenes/robust.py`."""

from collections.abc import Callable, Iterable
from typing import Annotated

import numpy as np
from msgspec import Meta

from ols_core import robust
from ols_core.arrays import Floats
from olsanim.errors import UserError
from olsanim.stage.kit import Lesson, Readout, Seed, beat, count, draw, fade, hide, math, number, show, tint
from olsanim.stage.panels.experiment import few_rows
from olsanim.stage.panels.losses import REACH, LossChart, Rounds
from olsanim.stage.panels.ransac import CONTENDERS, Scorecard, Trials, vote_chart
from olsanim.stage.panels.resistance import METHODS, RANSAC, ContestPlot, Method

SQUARES, ABSOLUTE, HUBER = METHODS.values()
SUMS = [math(total) for total in ("fit(sum_i e_i^2 slash 2)", "rival(sum_i abs(e_i))", 'column(sum_i "Huber"(e_i))')]
DELTA = math("δ")


def listed(keys: Iterable[str]) -> str:
    *others, last = (str(CONTENDERS[key]) for key in keys)
    return f"{', '.join(others)} and {last}" if others else last


class Robust(Lesson):
    """Set three losses against one wild point, and then let the rows vote."""

    title = "Fits that resist"
    formula = f"minimise {SUMS[0]},  {SUMS[1]}  or  {SUMS[2]}"
    order = 10

    outlier: Annotated[tuple[float, float] | None, "the x and y of the point that goes far out in x"] = None
    trials: Annotated[int, Meta(ge=4, le=200), "how many lines RANSAC tries"] = 30
    seed: Annotated[Seed, "for RANSAC's random pairs of rows"] = 0

    def setup(self) -> None:
        rows, self.small_print = few_rows(self.data)
        self.main, self.side = self.layout.body.split(0.56, 0.44)
        self.plot = plot = ContestPlot(self.stage, self.layout.body, rows)
        self.clean, self.home = plot.clean, plot.point()
        self.voted = robust.ransac(rows.x, rows.y, trials=self.trials, seed=self.seed)
        self.far = self.clean.wild_x(self.voted.coefficients) if self.outlier is None else np.array(self.outlier)
        too_far = (np.abs(self.far - self.home) > 1e6 * np.ptp(plot.rows, axis=0)).any()
        if self.outlier is not None and (self.far[0] <= rows.x.max() or too_far):
            raise UserError(f"outlier needs an x above {number(rows.x.max(), 6)}, and must be near enough to draw.")
        self.meanwhile(plot.view(self.layout.body))
        self.typical_slope = rows.y.std() / rows.x.std()
        self.slopes = [self.slope(method, plot.line_of(key)) for key, method in METHODS.items()]
        self.every_line = [mark for marks in plot.lines.values() for mark in marks]

    def slope(self, method: Method, line: Callable[[], Floats]) -> Readout:
        name = f"slope: {method.name}" if method is SQUARES else method.name
        return Readout(name, lambda: line()[1], method.colour, self.typical_slope)

    def own_up(self, words: str = "") -> None:
        def footnote() -> str:
            unsettled = "" if self.plot.contest().reweighting.converged else "Huber has not settled. "
            return self.small_print + unsettled + (words or "The red point is added." * self.plot.added())

        self.note(footnote)

    def followers(self) -> list[str]:
        return self.clean.followers(self.clean.lines, self.plot.contest().lines)

    def verdict(self, followers: list[str]) -> str:
        if not followers:
            return "It lies near the trend, so least squares hardly moves."
        if not (others := [key for key in METHODS if key not in followers]):
            return f"Here {ABSOLUTE} and {HUBER} are dragged off along with {SQUARES}."
        if len(others) == 2:
            return f"Least {SQUARES} chases it, while {listed(others)} resist."
        return f"Here {listed(followers)} chase it, and only {listed(others)} resists."

    @beat
    def three_fits(self) -> None:
        """The squared, absolute and Huber fits, before anything goes wrong."""
        plot = self.plot.shown()
        self.say("Three ways to fit a line, each with its own cost for a residual. Which can resist a wild point?")
        self.own_up()
        residuals = plot.residuals()
        self.play(draw(plot.points), run_time=1.2)
        for key, (line, *name) in plot.lines.items():
            self.play(draw(line), show(name).during(0.7, 1), run_time=1.1)
            if key == "squared":
                self.play(draw(*residuals), run_time=1.2)
        self.say("On these rows, they nearly agree." if self.clean.agree() else "On these rows, they already differ.")
        self.readouts(*self.slopes)
        self.play(hide(residuals))

    @beat
    def drag(self) -> None:
        """One y is dragged away."""
        plot = self.plot
        self.say(f"Add a {tint('residual', 'point')}, and drag it up and away.")
        plot.added.set(True)
        self.play(show(plot.handle), plot.view(self.layout.body, above=0.45), run_time=0.9)
        self.play(plot.point.to(self.clean.wild_y(), lambda near, far, t: near + (far - near) * t**2), run_time=4.0)
        chasers = self.clean.chasers()
        if stopped := [key for key in self.followers() if chasers and key not in chasers]:
            self.say(f"It shifts {listed(stopped)} only so far, but drags {listed(chasers)} on without end.")
            if "huber" in stopped and plot.contest().spread > 1.2 * self.clean.spread:
                self.own_up("Huber shifts because the added point widens its estimate of the noise.")
        else:
            self.say(self.verdict(self.followers()))

    @beat
    def losses(self) -> None:
        """What a residual costs under each fit."""
        plot = self.plot
        self.low, level, self.high = plot.contest().about_huber(self.home[0], spreads=0.9 * REACH)
        self.say(f"Compare the costs. {HUBER}’s is a parabola up to a threshold {DELTA}, and then straight.")
        scale = (
            "is 0, as most residuals are" if plot.contest().mostly_exact else "comes from the residuals’ median size"
        )
        self.own_up(f"{DELTA} is {robust.HUBER_TUNING} robust SDs. That SD {scale}.")
        self.chart = chart = LossChart(self.stage, self.side, plot.misses)
        self.play(plot.point.to(level), run_time=0.9)
        self.play(plot.close_up(self.main, self.low, self.high), plot.lit.to(0 * plot.lit()), run_time=1.2)
        curves = draw(*chart.curves.values())
        self.play(show(chart).during(0, 0.3), curves, show(chart.names).during(0.7, 1), run_time=1.6)
        self.miss = plot.miss()
        self.play(show(chart.riders, self.miss).during(0, 0.15), plot.point.to(self.high), run_time=2.6)

    @beat
    def pull(self) -> None:
        """The steepness of each cost is how hard a row pulls on the line."""
        plot, chart = self.plot, self.chart
        self.say("The steeper the cost, the harder the point pulls on the line.")
        self.arrows, tangents = plot.pulls(), chart.tangents()
        self.play(show(tangents, self.arrows), hide(self.miss), run_time=0.7)
        self.play(plot.point.to(self.low), run_time=3.6)
        self.say(f"Plot that pull. Under {SQUARES} it has no limit; {ABSOLUTE} and {HUBER} cap it.")
        self.play(hide(tangents, chart.names).during(0, 0.2), chart.to_pulls(), run_time=1.8)
        self.play(show(chart.pull_names).during(0, 0.15), plot.point.to(self.high), run_time=3.2)

    @beat
    def reweighting(self) -> None:
        """Huber's line is found by least squares, reweighted again and again."""
        plot, chart = self.plot, self.chart
        self.say(f"Divide pull by residual: {HUBER} is least squares with less weight on far rows.")
        self.show_formula(math('"weight" = "pull" ÷ residual(e) = column(min(1, thin δ slash abs(e)))'))
        absolute = [chart.curves["absolute"], *plot.lines["absolute"]]
        self.play(hide(chart.riders, chart.pull_names, absolute, self.arrows, plot.lines["huber"]), run_time=0.6)
        self.play(chart.to_weights(), show(chart.weight_names).during(0.8, 1), run_time=2.2)
        self.play(plot.view(self.main, above=0.45), plot.lit.to(1 + plot.lit()), run_time=1.0)
        self.play(plot.point.to(self.clean.wild_y()), run_time=1.2)

        self.rounds = rounds = Rounds(plot)
        run = rounds.run
        plot.sizes.set(rounds.weights)
        self.say(f"Start from least {SQUARES}. Shrink each dot outside the band to its weight, then refit.")
        self.own_up(f"{DELTA} is measured afresh in each round, so the band changes width.")
        self.readouts(
            Readout("round", lambda: str(int(np.ceil(rounds.weighed()))), like="200"),
            Readout("point’s weight", lambda: rounds.weights()[-1], "residual", like=0.1),
            Readout("slope", lambda: rounds.line()[1], HUBER.colour, self.typical_slope),
        )
        self.play(show(rounds.marks, chart.rows(rounds.spots)), fade(0.45, plot.lines["squared"][0]), run_time=1.4)
        for done, pace in zip(np.unique(np.minimum([1.0, 2.0], run.rounds)), (2.0, 0.9), strict=False):
            self.play(rounds.weighed.to(done), run_time=pace)
            self.play(rounds.fitted.to(done), run_time=pace)
        state = "It settles in" if run.converged else "It is still moving after"
        weight = f"a weight of {number(last, 2)}" if (last := run.weights[-1, -1]) > 1e-4 else "next to no weight"
        self.say(f"Repeat. {state} {count(run.rounds, 'round')}, with {weight} on the point.")
        self.play(rounds.weighed.to(float(run.rounds)), rounds.fitted.to(float(run.rounds)), run_time=2.0)

    @beat
    def far_out(self) -> None:
        """A point far out in x defeats the absolute and Huber fits too."""
        plot, body = self.plot, self.layout.body
        self.say(f"Now send it far out in {self.x_name}, off the trend. {HUBER} caps its pull, but not its lever.")
        self.show_formula(math('"turning force" = column("pull") × "lever"'))
        self.own_up(f"The red point is added. Its lever is its distance from the mean {self.x_name}.")
        self.readouts(*self.slopes)
        self.play(hide(self.rounds.marks, self.chart), plot.sizes.to(np.ones(len(plot.table()))), run_time=0.5)
        self.play(plot.view(body, below=0.2), plot.point.to(self.home), show(self.every_line), run_time=1.2)
        self.lever = plot.lever()
        stand = self.clean.last_stand(self.far)
        outward = plot.view(body, stand, below=0.1) & plot.point.to(stand[0])
        self.play(outward, show(self.lever).during(0.05, 0.2), run_time=4.0)
        self.play(plot.view(body, stand, self.far, below=0.1), plot.point.to(self.far), run_time=3.0)
        self.say(self.verdict(self.followers()))
        self.play(plot.view(body, self.far, below=0.2), run_time=1.6)

    @beat
    def ransac(self) -> None:
        """Lines through random pairs of rows, and the rows that vote for each."""
        plot = self.plot
        self.tries = tries = Trials(plot, robust.ransac(*plot.table().T, trials=self.trials, seed=self.seed))
        self.votes = vote_chart(self.stage, self.side, tries)
        self.say(f"{RANSAC} draws a line through two random points. Each row near it is a vote.")
        self.show_formula("maximise the number of rows in the band")
        self.own_up("Near means within about 1.5 robust SDs. A tie goes to the closer fit.")
        self.readouts()
        leaving, arriving = hide(self.every_line, self.lever), show(self.votes, tries.past)
        back = plot.view(self.main, below=0.12)
        self.play(leaving.during(0, 0.3), back.during(0.1, 0.8), arriving.during(0.8, 1), run_time=1.8)
        for trial in range(2):
            tries.now.set(trial)
            self.play(show(tries.pair).during(0, 0.4), draw(tries.line).during(0.3, 1), run_time=0.9)
            self.play(show(tries.band), plot.lit.to(tries.voters()), tries.tried.to(trial + 1.0), run_time=0.7)
            self.play(hide(tries.pair, tries.line, tries.band).during(0.5, 1), run_time=0.6)
        self.say("It tries again and again, and keeps the band with the most votes.")
        tries.keep_leader()
        self.play(show(tries.band), plot.lit.to(tries.voters), run_time=0.4)
        run = tries.now.to(self.trials - 0.01) & tries.tried.to(float(self.trials))
        self.play(show(tries.pair, tries.line).during(0, 0.05), run.steadily(), run_time=3.6)
        self.play(hide(tries.pair, tries.line), run_time=0.3)

    @beat
    def consensus(self) -> None:
        """Least squares on the rows that voted for the winner."""
        plot, found = self.plot, self.tries.found
        fate = "The added point is among them." if found.inliers[found.best, -1] else "The added point has no say."
        self.say(f"Fit least squares to those {found.votes[found.best]} rows. {fate}")
        self.own_up("The red arrow points to the added point.")
        self.winner = plot.named_line(found.coefficients, RANSAC)
        self.readouts(*self.slopes, self.slope(RANSAC, lambda: found.coefficients))
        self.play(hide(self.tries.past, plot.handle[2]), run_time=0.8)
        self.play(draw(self.winner[0]), show(self.winner[1:]).during(0.7, 1), run_time=1.6)
        self.play(show(self.every_line), run_time=1.0)

    @beat
    def scorecard(self) -> None:
        """Which fits resisted the wild y, and which the wild x."""
        scores = self.clean.scorecard(self.far, trials=self.trials, seed=self.seed)
        held = [key for key in CONTENDERS if all(score[key] == "resists" for score in scores.values())]
        only = "only " * (len(held) == 1)
        self.say(
            f"Here, {only}{listed(held)} stood up to both wild points." if held else "Here, none stood up to both."
        )
        self.show_formula(math("hat(y) = β_0 + β_1 thin data(x)"))
        self.own_up("To resist is to move less than a third as far as least squares.")
        self.card = card = Scorecard(self.stage, self.side, scores)
        self.play(hide(self.votes).during(0, 0.5), show(card).during(0.5, 1))
        for column in card.verdicts:
            self.play(show(column))

    @beat
    def own_rows(self) -> None:
        """All four fits on the table itself."""
        plot, found = self.plot, self.tries.found
        # A vote in which the point had no say still stands without it.
        voted = self.voted if found.inliers[found.best, -1] else found
        line, outside = voted.coefficients, plot.rows[~voted.inliers[voted.best, : len(plot.rows)]]
        self.say("Take the point away, and look at the table itself.")
        self.own_up()
        self.readouts(*self.slopes, self.slope(RANSAC, lambda: line))
        self.play(hide(self.card, self.tries.band), plot.lit.to(np.ones(len(plot.table()))), run_time=0.5)
        if voted is not found:
            self.play(hide(self.winner).during(0, 0.5), show(plot.named_line(line, RANSAC)).during(0.5, 1))
        home = plot.view(self.layout.body) & plot.point.to(self.home)
        self.play(home, hide(plot.handle).during(0.85, 1), run_time=2.6)
        plot.added.set(False)
        if self.clean.agree(line):
            self.say("All four nearly agree. On these rows, resisting costs next to nothing.")
        elif not len(outside):
            self.say("They differ: on these rows, the choice of method matters.")
        else:
            self.say(f"They differ. Look at the rows outside {RANSAC}’s band before you trust any line.")
            self.own_up("The band usually misses a few good rows too.")
            band = plot.band(voted.lines[voted.best], voted.threshold, RANSAC.colour)
            self.play(show(band), draw(plot.dots(outside, "residual", radius=15, ring=True)).during(0.4, 1), run_time=2)
