"""Absolute, Huber and RANSAC fits against a wild point. Render it with `manim render scenes/robust.py`."""

from collections.abc import Callable
from typing import Annotated

import numpy as np
from msgspec import Meta

from ols_core import robust
from ols_core.arrays import Floats
from olsanim.errors import UserError
from olsanim.stage.kit import Lesson, Readout, Seed, beat, count, draw, fade, hide, math, number, show, tint
from olsanim.stage.panels.experiment import few_rows
from olsanim.stage.panels.losses import REACH, LossChart, vote_chart, weight_chart
from olsanim.stage.panels.resistance import METHODS, RANSAC, ContestPlot, Method, Rounds, Trials

SQUARES, ABSOLUTE, HUBER = METHODS.values()
SUMS = [math(total) for total in ("fit(Σ thin e_i^2 slash 2)", "rival(Σ thin abs(e_i))", 'column(Σ "Huber"(e_i))')]
WEIGHT = math("column(w_i) = min(1, thin δ slash abs(residual(e_i)))")
DELTA = math("δ")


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

    def footnote(self) -> str:
        added = "The red point is added. " if self.plot.added() else ""
        unsettled = "" if self.plot.contest().reweighting.converged else "Huber has not settled. "
        return self.small_print + added + unsettled

    def verdict(self) -> str:
        """Which lines have followed the point from where they were."""
        followers = self.clean.followers(self.plot.contest())
        if not followers:
            return "It lies near the trend, so least squares hardly moves."
        if len(followers) == 1:
            return f"Least {SQUARES} chases it, while {ABSOLUTE} and {HUBER} resist."
        if len(followers) == 3:
            return f"Here {ABSOLUTE} and {HUBER} are dragged off along with {SQUARES}."
        follows, resists = (ABSOLUTE, HUBER) if "absolute" in followers else (HUBER, ABSOLUTE)
        return f"Here {follows} is dragged off along with {SQUARES}, and only {resists} resists."

    @beat
    def three_fits(self) -> None:
        """The squared, absolute and Huber fits, before anything goes wrong."""
        plot = self.plot.shown()
        self.say("Here are three ways to fit a line. Which can stand up to one wild point?")
        self.note(self.footnote)
        self.play(draw(plot.points), run_time=1.4)
        for line, name in plot.lines.values():
            self.play(draw(line), show(name).during(0.7, 1), run_time=1.2)
        self.say("On these rows, they nearly agree." if self.clean.agree() else "On these rows, they already differ.")
        self.readouts(*self.slopes)

    @beat
    def drag(self) -> None:
        """One y is dragged away."""
        plot = self.plot
        self.say(f"Add a {tint('residual', 'point')}, and drag it up and away.")
        plot.added.set(True)
        self.play(show(plot.handle), plot.view(self.layout.body, headroom=0.45), run_time=1.0)
        self.play(plot.point.to(self.clean.wild_y(), lambda near, far, t: near + (far - near) * t**2), run_time=5.0)
        self.say(self.verdict())

    @beat
    def losses(self) -> None:
        """What each fit charges for a residual."""
        plot = self.plot
        self.low, self.level, self.high = plot.contest().about_huber(self.home[0], spreads=0.9 * REACH)
        self.say(f"Each puts a price on a residual. {HUBER}’s is a parabola up to {DELTA}, and then straight.")
        scale = "is 0 here, as most residuals are" if plot.contest().mostly_exact else "comes from the median residual"
        self.note(lambda: f"{self.footnote()}The robust SD {scale}.")
        self.chart = chart = LossChart(self.stage, self.side, plot.misses)
        self.play(plot.view(self.main, self.low, self.high), plot.point.to(self.level), run_time=1.5)
        self.play(show(chart).during(0, 0.3), draw(*chart.curves), show(chart.names).during(0.7, 1), run_time=2.0)
        self.miss = plot.miss()
        self.play(show(chart.riders, self.miss).during(0, 0.15), plot.point.to(self.high), run_time=3.2)

    @beat
    def pull(self) -> None:
        """The slope of each loss is how hard a row pulls on the line."""
        plot, chart = self.plot, self.chart
        self.say("The slope of that price is how hard the point pulls on the line.")
        self.arrows, tangents = plot.pulls(), chart.tangents()
        self.play(show(tangents, self.arrows), hide(self.miss), run_time=0.8)
        self.play(plot.point.to(self.low), run_time=4.2)
        self.say(f"Plot the slopes. Under {SQUARES} the pull has no limit; {ABSOLUTE} and {HUBER} cap it.")
        self.play(hide(tangents, chart.names).during(0, 0.2), chart.differentiate(), run_time=2.0)
        self.play(show(chart.pull_names).during(0, 0.15), plot.point.to(self.high), run_time=4.2)

    @beat
    def reweighting(self) -> None:
        """Huber's line is found by least squares, reweighted again and again."""
        plot = self.plot
        self.say(f"To find {HUBER}’s line, start from least {SQUARES}.")
        self.play(hide(self.chart, self.arrows, plot.lines["absolute"], plot.lines["huber"]), run_time=0.5)
        self.play(plot.view(self.main, headroom=0.45), plot.point.to(self.clean.wild_y()), run_time=1.6)
        self.rounds = rounds = Rounds(plot)
        self.weights, run = weight_chart(self.stage, self.side, rounds.spots), rounds.run
        plot.sizes.set(rounds.weights)
        self.readouts(
            Readout("round", lambda: str(int(np.ceil(rounds.done()))), like="200"),
            Readout("its weight", lambda: rounds.weights()[-1], "residual", like=0.1),
            Readout("slope", lambda: rounds.line()[1], HUBER.colour, self.typical_slope),
        )
        self.play(show(rounds.marks, self.weights), fade(0.45, plot.lines["squared"][0]), run_time=0.9)
        self.say("Rows outside the band lose weight, and their dots shrink. Refit, and repeat.")
        self.show_formula(WEIGHT)
        for done in (*range(1, min(4, run.rounds)), run.rounds):
            self.play(rounds.done.to(float(done)), run_time=1.7)
        state = "It settles in" if run.converged else "It is still moving after"
        weight = f"a weight of {number(last, 2)}" if (last := run.weights[-1, -1]) > 1e-4 else "next to no weight"
        self.say(f"{state} {count(run.rounds, 'round')}, with {weight} on the point.")

    @beat
    def far_out(self) -> None:
        """A point far out in x defeats the absolute and Huber fits too."""
        plot, body = self.plot, self.layout.body
        self.say(f"Now send it out along {math('x')}. On a long lever, even a capped pull is strong.")
        self.show_formula("turning force = pull × " + math("(x_i - macron(x))"))
        self.note(self.footnote)
        self.readouts(*self.slopes)
        self.play(hide(self.rounds.marks, self.weights), plot.sizes.to(np.ones(len(plot.table()))), run_time=0.5)
        self.play(plot.view(body), plot.point.to(self.home), show(self.every_line), run_time=1.4)
        self.play(plot.view(body, self.far), plot.point.to(self.far), run_time=5.0)
        self.say(self.verdict())
        self.wait(1.0)
        self.play(plot.view(body, plot.way_out()), run_time=2.2)

    @beat
    def ransac(self) -> None:
        """Lines through random pairs of rows, and the rows that vote for each."""
        plot = self.plot
        self.tries = tries = Trials(plot, robust.ransac(*plot.table().T, trials=self.trials, seed=self.seed))
        self.votes = vote_chart(self.stage, self.side, tries)
        self.say(f"{RANSAC} draws a line through two random rows. Each row near it is a vote.")
        self.show_formula("maximise the number of rows in the band")
        self.readouts()
        self.play(
            hide(self.every_line),
            plot.view(self.main, plot.way_out()),
            show(self.votes, tries.past).during(0.7, 1),
            run_time=1.2,
        )
        for trial in range(3):
            tries.now.set(trial)
            self.play(show(tries.pair).during(0, 0.4), draw(tries.line).during(0.3, 1), run_time=0.9)
            self.play(show(tries.band), plot.lit.to(tries.voters()), tries.tried.to(trial + 1.0), run_time=0.7)
            self.play(hide(tries.pair, tries.line, tries.band).during(0.5, 1), run_time=0.6)
        self.say("It tries again and again, and keeps the band with the most votes.")
        tries.keep_leader()
        self.play(show(tries.band), plot.lit.to(tries.voters), run_time=0.5)
        run = tries.now.to(self.trials - 0.01) & tries.tried.to(float(self.trials))
        self.play(show(tries.pair, tries.line).during(0, 0.05), run.steadily(), run_time=5.0)
        self.play(hide(tries.pair, tries.line), run_time=0.3)

    @beat
    def consensus(self) -> None:
        """Least squares on the rows that voted for the winner."""
        plot, found = self.plot, self.tries.found
        fate = "The added point is among them." if found.inliers[found.best, -1] else "The added point has no say."
        self.say(f"Fit least squares to those {found.votes[found.best]} rows. {fate}")
        self.winner = plot.named_line(found.coefficients, RANSAC)
        self.readouts(*self.slopes, self.slope(RANSAC, lambda: found.coefficients))
        self.play(hide(self.tries.past), run_time=0.8)
        self.play(draw(self.winner[0]), show(self.winner[1]).during(0.7, 1), run_time=1.6)
        self.play(show(self.every_line), run_time=1.0)

    @beat
    def own_rows(self) -> None:
        """All four fits on the table itself."""
        plot, voted, line = self.plot, self.voted, self.voted.coefficients
        self.say("Take the point away. What do the four make of the table itself?")
        self.show_formula(self.formula)
        self.readouts(*self.slopes)
        self.play(hide(self.votes, self.winner, self.tries.band), plot.lit.to(np.ones(len(plot.table()))), run_time=0.6)
        home = plot.view(self.layout.body) & plot.point.to(self.home)
        self.play(home, hide(plot.handle).during(0.85, 1), run_time=2.4)
        plot.added.set(False)
        self.readouts(*self.slopes, self.slope(RANSAC, lambda: line))
        mark, name = plot.named_line(line, RANSAC)
        self.play(draw(mark), show(name).during(0.7, 1), run_time=1.6)
        if self.clean.agree(line):
            self.say("They nearly agree: on these rows, the choice of method hardly matters.")
        elif voted.inliers[voted.best].all():
            self.say("They differ: on these rows, the choice of method matters.")
        else:
            self.say(f"They differ. Look at the rows outside {RANSAC}’s band before you trust any line.")
            self.note(f"{self.footnote()}The band usually misses a few good rows too.")
            band = plot.band(voted.lines[voted.best], voted.threshold, RANSAC.colour)
            outside = plot.dots(plot.rows[~voted.inliers[voted.best]], "residual", radius=15, ring=True)
            self.play(show(band), draw(outside).during(0.4, 1), run_time=2.0)
