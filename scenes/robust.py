"""Absolute, Huber and RANSAC fits against a wild point. Render it with `manim render scenes/robust.py`."""

from collections.abc import Callable, Iterable
from typing import Annotated

import numpy as np
from msgspec import Meta
from olsanim.scenes.figures.robust.losses import REACH, LossChart, Rounds
from olsanim.scenes.figures.robust.ransac import CONTENDERS, Scorecard, Trials, vote_chart
from olsanim.scenes.figures.robust.resistance import METHODS, RANSAC, ContestPlot, Method

from ols_core import robust
from ols_core.arrays import Floats
from olsanim.errors import UserError
from olsanim.stage.kit import (
    Lesson,
    Readout,
    Seed,
    Signal,
    beat,
    count,
    draw,
    fade,
    hide,
    math,
    number,
    show,
    tint,
)
from olsanim.stage.panels.added_points import few_rows

SQUARES, ABSOLUTE, HUBER = METHODS.values()
SUMS = [
    math(total)
    for total in ("fit(sum_i e_i^2 slash 2)", "rival(sum_i abs(e_i))", 'column(sum_i "Huber"(e_i))')
]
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
        self.far = (
            self.clean.wild_x(self.voted.coefficients) if self.outlier is None else np.array(self.outlier)
        )
        too_far = (np.abs(self.far - self.home) > 1e6 * np.ptp(plot.rows, axis=0)).any()
        if self.outlier is not None and (self.far[0] <= rows.x.max() or too_far):
            raise UserError(
                f"outlier needs an x above {number(rows.x.max(), 6)}, and must be near enough to draw."
            )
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
            return self.small_print + unsettled + words

        self.note(footnote)

    def followers(self, point: Floats) -> list[str]:
        return self.clean.followers(self.clean.lines, self.clean.with_point(point).lines)

    def vote(self) -> robust.Consensus:
        return robust.ransac(*self.plot.table().T, trials=self.trials, seed=self.seed)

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
        self.say("Here are three ways to fit a line. Which can resist a wild point?")
        self.own_up()
        residuals = plot.residuals()
        self.play(draw(plot.points), run_time=1.0)
        for key, (line, *name) in plot.lines.items():
            self.play(draw(line), show(name).during(0.7, 1), run_time=0.9)
            if key == "squared":
                self.play(draw(*residuals))
        if self.clean.agree():
            doubt = "" if self.clean.agree(self.voted.coefficients) else " But are they right?"
            self.say(f"On these rows, the lines lie close together.{doubt}")
        else:
            self.say("On these rows, the lines already differ.")
        self.readouts(*self.slopes)
        self.play(hide(residuals))

    @beat
    def drag(self) -> None:
        """One y is dragged away."""
        plot = self.plot
        self.say(f"Add a {tint('residual', 'point')}, and drag it up and away.")
        plot.added.set(True)
        self.play(show(plot.handle), plot.view(self.layout.body, above=0.45), run_time=0.9)
        self.play(
            plot.point.to(self.clean.wild_y(), lambda near, far, t: near + (far - near) * t**3), run_time=3.6
        )
        followers, chasers = self.followers(plot.point()), self.clean.chasers()
        if stopped := [key for key in followers if chasers and key not in chasers]:
            self.say(f"It shifts {listed(stopped)} only so far, but drags {listed(chasers)} on without end.")
            if "huber" in stopped and plot.contest().spread > 1.2 * self.clean.spread:
                self.own_up("Huber shifts because the added point widens its estimate of the noise.")
        else:
            self.say(self.verdict(followers))

    @beat
    def losses(self) -> None:
        """What a residual costs under each fit."""
        plot = self.plot
        self.level, self.high = plot.contest().above_huber(self.home[0], spreads=0.9 * REACH)
        self.say(
            f"Each fit puts a cost on a residual. {HUBER}’s is a parabola up to {DELTA}, and then straight."
        )
        scale = (
            "0, as most residuals are" if plot.contest().mostly_exact else "set by the residuals’ median size"
        )
        self.own_up(f"The threshold {DELTA} is {robust.HUBER_TUNING} robust SDs. That SD is {scale}.")
        self.readouts()
        self.chart = chart = LossChart(self.stage, self.side, plot.misses)
        self.play(plot.point.to(self.level), run_time=0.9)
        self.play(plot.close_up(self.main, self.level, self.high), plot.lit.to(0 * plot.lit()), run_time=1.2)
        curves = draw(*chart.curves.values())
        self.play(show(chart).during(0, 0.3), curves, show(chart.names).during(0.7, 1), run_time=1.6)
        self.miss = plot.miss()
        self.play(show(chart.riders, self.miss).during(0, 0.15), plot.point.to(self.high), run_time=2.6)

    @beat
    def pull(self) -> None:
        """The steepness of each cost is how hard a row pulls on the line."""
        plot, chart = self.plot, self.chart
        self.say("The steeper the cost, the harder the point pulls on the line.")
        self.own_up()
        self.arrows, tangents = plot.pulls(), chart.tangents()
        self.play(show(tangents, self.arrows), hide(self.miss), run_time=0.7)
        self.play(plot.point.through(self.level, self.high), run_time=4.2)
        self.say(f"Under {SQUARES} that pull has no limit, but {ABSOLUTE} and {HUBER} cap it.")
        self.play(hide(tangents, chart.names).during(0, 0.2), chart.to_pulls(), run_time=1.8)
        self.play(
            show(chart.pull_names).during(0, 0.15), plot.point.through(self.level, self.high), run_time=3.8
        )

    @beat
    def reweighting(self) -> None:
        """Huber's line is found by least squares, reweighted again and again."""
        plot, chart = self.plot, self.chart
        self.say(f"Capping a pull is the same as giving a far point less {tint('column', 'weight')}.")
        self.show_formula(math('"pull" = column("weight") × residual(e)'))
        self.own_up("A dot’s area shows its weight.")
        self.play(hide(chart, self.arrows, plot.lines["absolute"]), plot.point.to(self.level), run_time=0.8)
        chart.jump_to_weights()
        (
            hide(chart.pull_names, chart.curves["absolute"], chart.riders[:2]) & show(chart.weight_names)
        ).finish()
        plot.sizes.set(lambda: np.append(np.ones(len(plot.rows)), chart.huber_weight()))
        self.play(show(chart), run_time=0.6)
        self.play(plot.point.to(self.high), run_time=2.6)

        self.say(
            f"To find {HUBER}’s line, start from least squares. Shrink the dots outside the band, and refit."
        )
        self.own_up(f"{DELTA} is measured afresh in each round, so the band changes width.")
        self.play(hide(chart, plot.lines["huber"]), plot.sizes.to(np.ones(len(plot.table()))), run_time=0.4)
        self.rounds = rounds = Rounds(plot, self.clean.wild_y())
        run, widen = rounds.run, plot.view(self.layout.body, rounds.band_top, above=0.2)
        self.play(
            widen,
            plot.lit.to(1 + plot.lit()),
            plot.point.to(self.clean.wild_y()).during(0.3, 1),
            run_time=1.6,
        )
        plot.sizes.set(rounds.weights)
        self.readouts(Readout("round", lambda: str(int(np.ceil(rounds.weighed()))), like="200"))
        self.play(show(rounds.marks), fade(0.45, plot.lines["squared"][0]))
        self.play(rounds.weighed.to(min(1.0, run.rounds)), run_time=1.6)
        self.play(rounds.fitted.to(min(1.0, run.rounds)), run_time=1.6)
        state = "The line settles in" if run.converged else "The line still moves after"
        weight = (
            f"a weight of {number(last, 2)}" if (last := run.weights[-1, -1]) > 1e-4 else "next to no weight"
        )
        self.say(f"Repeat. {state} {count(run.rounds, 'round')}, with {weight} on the point.")
        for rounds_done in (min(2.0, run.rounds), float(run.rounds)):
            self.play(rounds.weighed.to(rounds_done), rounds.fitted.to(rounds_done), run_time=1.4)

    @beat
    def far_out(self) -> None:
        """A point far out in x defeats the absolute and Huber fits too."""
        plot, body = self.plot, self.layout.body
        self.say(f"Now send the point far out in {self.x_name}. Its pull is capped, but its lever is not.")
        self.show_formula(math('"turning effect" = column("pull") × residual("lever")'))
        self.own_up(f"A lever is a distance from the original rows’ mean {self.x_name}.")
        self.readouts(*self.slopes)
        self.play(hide(self.rounds.marks), plot.sizes.to(np.ones(len(plot.table()))), run_time=0.4)
        self.play(plot.view(body, below=0.3), plot.point.to(self.home), show(self.every_line))
        lever, others, stand = plot.lever(), plot.other_levers(), self.clean.last_stand(self.far)
        self.levers = [*lever, *others]
        outward = plot.view(body, stand, below=0.35) & plot.point.to(stand[0])
        self.play(outward, show(lever).during(0.05, 0.2), run_time=3.4)
        followers = self.followers(self.far)
        if len(followers) == 3 and self.far[0] - plot.rows[:, 0].mean() > self.clean.total_lever:
            self.say("By the time its lever outweighs all the others, every line has given way.")
        else:
            self.say(self.verdict(followers))
        self.play(draw(*others), run_time=0.8)
        self.play(plot.view(body, self.far, below=0.45), plot.point.to(self.far), run_time=4.6)

    @beat
    def ransac(self) -> None:
        """Lines through random pairs of rows, and the rows that vote for each."""
        plot = self.plot
        self.tries = tries = Trials(plot, self.vote())
        self.votes = vote_chart(self.stage, self.side, tries)
        self.say(f"{RANSAC} draws a line through two random points. Each row near it is a vote.")
        self.show_formula("RANSAC: random sample consensus")
        self.own_up(
            f"Near means within {number(tries.found.threshold, 2)} in {self.y_name}. A tie goes to the closer fit."
        )
        self.readouts()
        leaving, back = hide(self.every_line, self.levers), plot.view(self.main, below=0.22)
        self.play(
            leaving.during(0, 0.3), back.during(0.1, 0.8), show(self.votes).during(0.8, 1), run_time=1.4
        )
        for trial in range(2):
            tries.now.set(trial)
            self.play(show(tries.pair).during(0, 0.4), draw(tries.line).during(0.3, 1), run_time=0.8)
            self.play(
                show(tries.band), plot.lit.to(tries.voters()), tries.tried.to(trial + 1.0), run_time=0.7
            )
            self.play(hide(tries.pair, tries.line, tries.band).during(0.5, 1), run_time=0.6)
        self.say("It tries many pairs, and keeps the band with the most votes.")
        tries.keep_leader()
        self.play(show(tries.band), plot.lit.to(tries.voters), run_time=0.3)
        run = tries.now.to(self.trials - 0.01) & tries.tried.to(float(self.trials))
        self.play(show(tries.pair, tries.line).during(0, 0.05), run.steadily(), run_time=3.4)
        tries.now.set(tries.found.best)

    @beat
    def consensus(self) -> None:
        """Least squares on the rows that voted for the winner."""
        plot, tries, found = self.plot, self.tries, self.tries.found
        fate = (
            "The wild point is among them." if found.inliers[found.best, -1] else "The wild point has no say."
        )
        self.say(f"Fit least squares to those {found.votes[found.best]} rows. {fate}")
        self.own_up()
        self.answer = Signal(found.coefficients)
        self.winner = plot.named_line(self.answer, RANSAC)
        self.readouts(*self.slopes, self.slope(RANSAC, self.answer))
        self.play(
            hide(tries.pair, tries.line, self.votes).during(0, 0.3), plot.view(self.layout.body, below=0.22)
        )
        self.play(draw(self.winner[0]), show(self.winner[1:]).during(0.7, 1), run_time=1.4)
        self.play(show(self.every_line))

    @beat
    def own_rows(self) -> None:
        """All four fits on the original rows."""
        plot, found = self.plot, self.tries.found
        # A vote in which the point had no say still stands without it.
        voted = self.voted if found.inliers[found.best, -1] else found
        outside = plot.rows[~voted.inliers[voted.best, : len(plot.rows)]]
        agree = self.clean.agree(voted.coefficients)
        self.say(
            f"Take the wild point away, and the four lines {'nearly agree' if agree else 'still differ'}."
        )
        self.answer.set(voted.coefficients)
        self.play(hide(self.tries.band), plot.lit.to(np.ones(len(plot.table()))), run_time=0.4)
        self.play(plot.point.to(self.home), hide(plot.handle).during(0.85, 1), run_time=2.0)
        plot.added.set(False)
        self.suspects = [
            plot.band(voted.lines[voted.best], voted.threshold, RANSAC.colour),
            plot.dots(outside, "residual", radius=15, ring=True),
        ]
        if len(outside) and not agree:
            self.say(f"Check the rows outside {RANSAC}’s band before trusting any line.")
            self.own_up("The band usually misses a few good rows too.")
            self.play(draw(*self.suspects), run_time=2)

    @beat
    def scorecard(self) -> None:
        """RANSAC meets the wild y too, and all four fits are scored against both wild points."""
        plot, scores = self.plot, self.clean.scorecard(self.far, trials=self.trials, seed=self.seed)
        self.say("Now bring back the first wild point, and test all four on it.")
        self.show_formula("")
        self.own_up("To resist is to move less than a third as far as least squares.")
        self.card = card = Scorecard(self.stage, self.side, scores)
        plot.added.set(True)
        self.play(
            hide(self.suspects, self.winner),
            show(plot.handle),
            plot.view(self.main, above=0.45),
            run_time=0.8,
        )
        self.play(plot.point.to(self.clean.wild_y()), show(card).during(0, 0.4), run_time=1.4)
        self.answer.set(self.vote().coefficients)
        self.play(draw(*self.winner), show(card.verdicts[0]).during(0.5, 1))
        held = [key for key in CONTENDERS if all(score[key] == "resists" for score in scores.values())]
        who = (
            f"only {listed(held)} resists"
            if len(held) == 1
            else f"{listed(held)} resist"
            if held
            else "none resists"
        )
        self.say(f"On this table, {who} both kinds of wild point.")
        self.play(show(card.verdicts[1]))
