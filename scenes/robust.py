"""Absolute, Huber and RANSAC fits against an outlier. Render it with `manim render scenes/robust.py`."""

from collections.abc import Callable
from functools import partial
from typing import Annotated

import numpy as np
from msgspec import Meta
from olsanim.scenes.figures.robust.fits_plot import FitsPlot
from olsanim.scenes.figures.robust.forces import Levers, pull_arrows
from olsanim.scenes.figures.robust.losses import HIGHEST_RESIDUAL, LossChart
from olsanim.scenes.figures.robust.methods import (
    ABSOLUTE,
    HUBER,
    LOSS_METHODS,
    RANSAC,
    SQUARES,
    Method,
    listed,
)
from olsanim.scenes.figures.robust.ransac import Trials, VoteChart
from olsanim.scenes.figures.robust.reweighting import Rounds
from olsanim.scenes.figures.robust.verdict_table import VerdictTable

from ols_core import robust
from ols_core.arrays import Floats
from ols_core.lessons.robust import RobustFits
from olsanim.data import Dataset
from olsanim.errors import UserError
from olsanim.stage.kit import (
    Duration,
    Lesson,
    Radius,
    Readout,
    Seed,
    Signal,
    beat,
    count,
    draw,
    fade,
    hide,
    lerp,
    math,
    number,
    short_name,
    show,
    tint,
)
from olsanim.stage.panels.added_points import few_rows, is_too_far_to_draw

SQUARED_LOSS = math("fit(sum_i e_i^2 slash 2)")
ABSOLUTE_LOSS = math("rival(sum_i abs(e_i))")
HUBER_LOSS = math('column(sum_i "Huber"(e_i))')
DELTA = math("δ")
TRIALS_SHOWN_SLOWLY = 2


class Robust(Lesson):
    """Set three losses against one wild point, and then let the rows vote."""

    title = "Fits that resist"
    formula = f"minimise {SQUARED_LOSS},  {ABSOLUTE_LOSS}  or  {HUBER_LOSS}"
    order = 10

    outlier: Annotated[tuple[float, float] | None, "the x and y of the point that goes far out in x"] = None
    trials: Annotated[int, Meta(ge=4, le=200), "how many lines RANSAC tries"] = 30
    seed: Annotated[Seed, "for RANSAC's random pairs of rows"] = 0

    def setup(self) -> None:
        rows = few_rows(self.data)
        self.main, self.side = self.layout.body.split(0.56, 0.44)
        self.plot = FitsPlot(self.stage, self.layout.body, rows)
        self.plot.view(self.layout.body).finish()
        self.standing_note(self.rows_used_note(rows.n), self.first_predictor_note(), self.unsettled_note)
        self.clean = self.plot.clean
        self.clean_vote = self.vote(self.clean)
        self.choose_places(rows)
        self.make_loss_figures()
        self.make_ransac_figures()

    def choose_places(self, rows: Dataset) -> None:
        """Where the added point goes, and the fits with it there."""
        self.inlier = self.clean.inlier()
        self.y_outlier = self.clean.y_outlier()
        self.x_outlier = self.choose_x_outlier(rows)
        self.with_y_outlier = self.clean.with_point(self.y_outlier)
        self.with_x_outlier = self.clean.with_point(self.x_outlier)
        x, _ = self.inlier
        self.on_huber = self.with_y_outlier.above_huber(x, scales=0)
        self.above_huber = self.with_y_outlier.above_huber(x, scales=HIGHEST_RESIDUAL)

    def choose_x_outlier(self, rows: Dataset) -> Floats:
        if self.outlier is None:
            return self.clean.x_outlier(self.clean_vote.coefficients)
        x, _ = self.outlier
        point = np.array(self.outlier)
        if x <= rows.x.max() or is_too_far_to_draw(point, rows):
            raise UserError(
                f"outlier needs an x above {number(rows.x.max(), 6)}, and must be near enough to draw."
            )
        return point

    def make_loss_figures(self) -> None:
        plot = self.plot
        self.three_lines = [mark for line in plot.lines.values() for mark in line]
        self.slopes = [
            self.slope_readout(method, partial(plot.coefficients, key))
            for key, method in LOSS_METHODS.items()
        ]
        self.chart = LossChart(self.stage, self.side, plot)
        self.point_residual = plot.point_residual()
        self.arrows = pull_arrows(plot)
        self.rounds = Rounds(plot, self.with_y_outlier)
        self.levers = Levers(plot)

    def make_ransac_figures(self) -> None:
        plot = self.plot
        vote = self.vote(self.with_x_outlier)
        self.attempts = Trials(plot, vote)
        self.vote_chart = VoteChart(self.stage, self.side, self.attempts)
        self.ransac_fit = Signal(vote.coefficients)
        self.ransac_line = plot.named_line(self.ransac_fit, RANSAC)

        # A vote in which the point had no say still stands without it.
        self.point_has_a_say = bool(vote.consensus[-1])
        self.own_vote = own_vote = self.clean_vote if self.point_has_a_say else vote
        self.outside_band = plot.row_points[~own_vote.consensus[: len(plot.row_points)]]
        self.suspects = [
            plot.band(own_vote.lines[own_vote.best], own_vote.threshold, RANSAC.colour),
            plot.dots(self.outside_band, "residual", radius=Radius.HUGE, ring=True),
        ]

    def slope_readout(self, method: Method, line: Callable[[], Floats]) -> Readout:
        name = f"slope: {method.name}" if method is SQUARES else method.name
        return Readout(name, lambda: line()[1], method.colour, like=self.clean.typical_slope)

    def unsettled_note(self) -> str:
        return "" if self.plot.fits().irls.converged else "Huber has not settled."

    def vote(self, fits: RobustFits) -> robust.RansacResult:
        return fits.ransac(trials=self.trials, seed=self.seed)

    def followers(self, fits: RobustFits) -> list[str]:
        """The lines that an added point has taken with it."""
        return self.clean.followers(self.clean.lines, fits.lines)

    def verdict(self, followers: list[str]) -> str:
        resisting = [key for key in LOSS_METHODS if key not in followers]
        if not followers:
            return "It lies near the trend, so least squares hardly moves."
        if not resisting:
            return f"Here {ABSOLUTE} and {HUBER} are dragged off along with {SQUARES}."
        if len(resisting) == 2:
            return f"Least {SQUARES} chases it, while {listed(resisting)} resist."
        return f"Here {listed(followers)} chase it, and only {listed(resisting)} resists."

    @beat
    def three_fits(self) -> None:
        """The squared, absolute and Huber fits, before anything goes wrong."""
        plot = self.plot.shown()
        residuals = plot.residuals()
        self.say("Here are three ways to fit a line. Which can resist a wild point?")
        self.play(draw(plot.points), run_time=Duration.SHORT)
        self.draw_line("squared")
        self.play(draw(*residuals), run_time=Duration.SHORT)
        self.draw_line("absolute")
        self.draw_line("huber")
        if not self.clean.agree():
            self.say("On these rows, the lines already differ.")
        elif self.clean.agree(self.clean_vote.coefficients):
            self.say("On these rows, the lines lie close together.")
        else:
            self.say("On these rows, the lines lie close together. But are they right?")
        self.readouts(*self.slopes)
        self.play(hide(residuals), run_time=Duration.SHORT)

    def draw_line(self, key: str) -> None:
        line = self.plot.lines[key]
        self.play(draw(line.stroke), show(line.name, line.leader).during(0.7, 1), run_time=Duration.SHORT)

    @beat
    def drag(self) -> None:
        """One y is dragged away."""
        plot = self.plot
        self.say(f"Add a {tint('residual', 'point')}, and drag it up and away.")
        plot.is_added.set(True)
        self.play(show(plot.handle), plot.view(self.layout.body, above=0.45), run_time=Duration.SHORT)
        gathering_speed = plot.point.to(self.y_outlier, lambda near, far, time: lerp(near, far, time**3))
        self.play(gathering_speed, run_time=Duration.LONGER)

        followers = self.followers(self.with_y_outlier)
        unbounded = self.clean.unbounded_fits()
        stopped = [key for key in followers if key not in unbounded]
        if not (stopped and unbounded):
            self.say(self.verdict(followers))
            return
        self.say(f"It shifts {listed(stopped)} only so far, but drags {listed(unbounded)} on without end.")
        if "huber" in stopped and self.with_y_outlier.scale > 1.2 * self.clean.scale:
            self.note("Huber shifts because the added point widens its estimate of the noise.")

    @beat
    def losses(self) -> None:
        """What a residual costs under each fit."""
        plot = self.plot
        chart = self.chart
        self.say(
            f"Each fit puts a cost on a residual. {HUBER}’s is a parabola up to {DELTA}, and then straight."
        )
        threshold = f"{DELTA} is {robust.HUBER_TUNING} robust SDs."
        if self.with_y_outlier.mostly_exact:
            self.note(threshold, "That SD is 0, as most residuals are.")
        else:
            self.note(threshold, "That SD is set by the residuals’ median size.")
        self.readouts()
        self.play(plot.point.to(self.on_huber), run_time=Duration.SHORT)
        close_up = plot.close_up(self.main, self.on_huber, self.above_huber)
        self.play(close_up, plot.dim_rows(), run_time=Duration.SHORT)
        self.play(
            show(chart).during(0, 0.3),
            draw(*chart.curves.values()),
            show(chart.cost_names).during(0.7, 1),
            run_time=Duration.MEDIUM,
        )
        follow = show(chart.markers.values(), self.point_residual)
        self.play(follow.during(0, 0.15), plot.point.to(self.above_huber), run_time=Duration.LONG)

    @beat
    def pull(self) -> None:
        """The steepness of each cost is how hard a row pulls on the line."""
        point = self.plot.point
        chart = self.chart
        tangents = chart.tangents()
        self.say("The steeper the cost, the harder the point pulls on the line.")
        self.note()
        self.play(show(tangents, self.arrows), hide(self.point_residual), run_time=Duration.BRIEF)
        self.play(point.through(self.on_huber, self.above_huber), run_time=Duration.LONGER)

        self.say(f"Under {SQUARES} that pull has no limit, but {ABSOLUTE} and {HUBER} cap it.")
        self.play(hide(tangents, chart.cost_names).during(0, 0.2), chart.to_pulls(), run_time=Duration.MEDIUM)
        self.play(
            show(chart.pull_names).during(0, 0.15),
            point.through(self.on_huber, self.above_huber),
            run_time=Duration.LONGER,
        )

    @beat
    def reweighting(self) -> None:
        """Huber's line is found by least squares, reweighted again and again."""
        self.turn_pulls_into_weights()
        self.first_round()
        self.later_rounds()

    def turn_pulls_into_weights(self) -> None:
        plot = self.plot
        chart = self.chart
        self.say(f"Capping a pull is the same as giving a far point less {tint('column', 'weight')}.")
        self.show_formula(math('"pull" = column("weight") × residual(e)'))
        self.note("A dot’s area shows its weight.")
        clear = hide(chart, self.arrows, plot.lines["absolute"])
        self.play(clear, plot.point.to(self.on_huber), run_time=Duration.SHORT)
        chart.jump_to_weights()
        plot.weights.set(lambda: np.append(np.ones(len(plot.row_points)), chart.huber_weight()))
        self.play(show(chart), run_time=Duration.BRIEF)
        self.play(plot.point.to(self.above_huber), run_time=Duration.LONG)

    def first_round(self) -> None:
        plot = self.plot
        rounds = self.rounds
        self.say(
            f"To find {HUBER}’s line, start from least squares. Shrink the dots outside the band, and refit."
        )
        self.note(f"{DELTA} is measured afresh in each round, so the band changes width.")
        self.play(hide(self.chart, plot.lines["huber"]), plot.weigh_equally(), run_time=Duration.BRIEF)
        x, _ = self.y_outlier
        self.play(
            plot.view(self.layout.body, rounds.first_band_top(x), above=0.2),
            plot.light_rows(),
            plot.point.to(self.y_outlier).during(0.3, 1),
            run_time=Duration.MEDIUM,
        )
        plot.weights.set(rounds.weights)
        self.readouts(Readout("round", lambda: str(int(np.ceil(rounds.weighed()))), like="200"))
        self.play(show(rounds.marks), fade(0.45, plot.lines["squared"].stroke), run_time=Duration.SHORT)
        first = min(1.0, rounds.irls.rounds)
        self.play(rounds.weighed.to(first), run_time=Duration.MEDIUM)
        self.play(rounds.fitted.to(first), run_time=Duration.MEDIUM)

    def later_rounds(self) -> None:
        rounds = self.rounds
        self.say(self.how_the_rounds_end())
        last = float(rounds.irls.rounds)
        for done in (min(2.0, last), last):
            self.play(rounds.weighed.to(done), rounds.fitted.to(done), run_time=Duration.MEDIUM)

    def how_the_rounds_end(self) -> str:
        irls = self.rounds.irls
        rounds = count(irls.rounds, "round")
        *_, point_weight = irls.weights_at(irls.rounds)
        weight = number(point_weight, 2)
        has_weight = point_weight > 1e-4
        if irls.converged and has_weight:
            return f"Repeat. The line settles in {rounds}, with a weight of {weight} on the point."
        if irls.converged:
            return f"Repeat. The line settles in {rounds}, with next to no weight on the point."
        if has_weight:
            return f"Repeat. The line still moves after {rounds}, with a weight of {weight} on the point."
        return f"Repeat. The line still moves after {rounds}, with next to no weight on the point."

    @beat
    def far_out(self) -> None:
        """A point far out in x defeats the absolute and Huber fits too."""
        plot = self.plot
        body = self.layout.body
        self.say(f"Now send the point far out in {self.x_name}. Its pull is capped, but its lever is not.")
        self.show_formula(math('"turning effect" = column("pull") × residual("lever")'))
        self.note(f"A lever is a distance from the original rows’ mean {self.x_name}.")
        self.readouts(*self.slopes)
        self.play(hide(self.rounds.marks), plot.weigh_equally(), run_time=Duration.BRIEF)
        self.play(
            plot.view(body, below=0.3),
            plot.point.to(self.inlier),
            show(self.three_lines),
            run_time=Duration.SHORT,
        )
        pause = self.clean.most_resisted(self.x_outlier)
        x, _ = pause
        unmoved_line = self.clean.above_huber(x, scales=0)
        self.play(
            plot.view(body, pause, unmoved_line, below=0.35),
            plot.point.to(pause),
            show(self.levers.own).during(0.05, 0.2),
            run_time=Duration.LONGER,
        )

        followers = self.followers(self.with_x_outlier)
        has_longest_lever = self.clean.lever(self.x_outlier) > self.clean.total_lever
        if has_longest_lever and len(followers) == len(LOSS_METHODS):
            self.say("By the time its lever outweighs all the others, every line has given way.")
        else:
            self.say(self.verdict(followers))
        self.play(draw(*self.levers.others), run_time=Duration.SHORT)
        self.play(
            plot.view(body, self.x_outlier, below=0.45),
            plot.point.to(self.x_outlier),
            run_time=Duration.LONGER,
        )

    @beat
    def ransac(self) -> None:
        """Lines through random pairs of rows, and the rows that vote for each."""
        plot = self.plot
        attempts = self.attempts
        self.say(f"{RANSAC} draws a line through two random points. Each row near it is a vote.")
        self.show_formula("RANSAC: random sample consensus")
        near = number(attempts.result.threshold, 2)
        y_name = short_name(self.data.y_name, 14)
        self.note(f"Near means within {near} in {y_name}.", "A tie goes to the closer fit.")
        self.readouts()
        self.play(
            hide(self.three_lines, self.levers.own, self.levers.others).during(0, 0.3),
            plot.view(self.main, below=0.22).during(0.1, 0.8),
            show(self.vote_chart).during(0.8, 1),
            run_time=Duration.MEDIUM,
        )
        for trial in range(TRIALS_SHOWN_SLOWLY):
            self.show_trial(trial)

        self.say("It tries many pairs, and keeps the band with the most votes.")
        attempts.keep_leader()
        self.play(show(attempts.band), plot.lit.to(attempts.voters), run_time=Duration.BRIEF)
        the_rest = attempts.current.to(self.trials - 0.01) & attempts.counted.to(float(self.trials))
        self.play(
            show(attempts.pair, attempts.line).during(0, 0.05), the_rest.steadily(), run_time=Duration.LONGER
        )
        attempts.current.set(attempts.result.best)

    def show_trial(self, trial: int) -> None:
        attempts = self.attempts
        attempts.current.set(trial)
        self.play(
            show(attempts.pair).during(0, 0.4), draw(attempts.line).during(0.3, 1), run_time=Duration.SHORT
        )
        count_votes = self.plot.lit.to(attempts.voters()) & attempts.counted.to(trial + 1.0)
        self.play(show(attempts.band), count_votes, run_time=Duration.BRIEF)
        self.play(hide(attempts.pair, attempts.line, attempts.band).during(0.6, 1), run_time=Duration.SHORT)

    @beat
    def consensus(self) -> None:
        """Least squares on the rows that voted for the winner."""
        attempts = self.attempts
        line = self.ransac_line
        voters = attempts.result.votes[attempts.result.best]
        if self.point_has_a_say:
            self.say(f"Fit least squares to those {voters} rows. The wild point is among them.")
        else:
            self.say(f"Fit least squares to those {voters} rows. The wild point has no say.")
        self.note()
        self.readouts(*self.slopes, self.slope_readout(RANSAC, self.ransac_fit))
        self.play(
            hide(attempts.pair, attempts.line, self.vote_chart).during(0, 0.3),
            self.plot.view(self.layout.body, below=0.22),
            run_time=Duration.SHORT,
        )
        self.play(draw(line.stroke), show(line.name, line.leader).during(0.7, 1), run_time=Duration.MEDIUM)
        self.play(show(self.three_lines), run_time=Duration.SHORT)

    @beat
    def own_rows(self) -> None:
        """All four fits on the original rows."""
        plot = self.plot
        lines_agree = self.clean.agree(self.own_vote.coefficients)
        if lines_agree:
            self.say("Take the wild point away, and the four lines nearly agree.")
        else:
            self.say("Take the wild point away, and the four lines still differ.")
        self.ransac_fit.set(self.own_vote.coefficients)
        self.play(hide(self.attempts.band), plot.light_rows(), run_time=Duration.BRIEF)
        self.play(plot.point.to(self.inlier), hide(plot.handle).during(0.85, 1), run_time=Duration.LONG)
        plot.is_added.set(False)
        if len(self.outside_band) and not lines_agree:
            self.say(f"Check the rows outside {RANSAC}’s band before trusting any line.")
            self.note("The band usually misses a few good rows too.")
            self.play(draw(*self.suspects), run_time=Duration.MEDIUM)

    @beat
    def scorecard(self) -> None:
        """RANSAC meets the outlier in y too, and all four fits are scored against both outliers."""
        plot = self.plot
        verdicts = self.clean.verdicts(self.x_outlier, trials=self.trials, seed=self.seed)
        table = VerdictTable(self.stage, self.side, verdicts)
        self.say("Now bring back the first wild point, and test all four on it.")
        self.show_formula("")
        self.note("To resist is to move less than a third as far as least squares.")
        plot.is_added.set(True)
        self.play(
            hide(self.suspects, self.ransac_line),
            show(plot.handle),
            plot.view(self.main, above=0.45),
            run_time=Duration.SHORT,
        )
        self.play(plot.point.to(self.y_outlier), show(table).during(0, 0.4), run_time=Duration.MEDIUM)
        self.ransac_fit.set(self.vote(self.with_y_outlier).coefficients)
        self.play(draw(*self.ransac_line), show(table.y_column).during(0.5, 1), run_time=Duration.SHORT)

        resisting = verdicts.resisting_both
        if not resisting:
            self.say("On this table, none resists both kinds of wild point.")
        elif len(resisting) == 1:
            self.say(f"On this table, only {listed(resisting)} resists both kinds of wild point.")
        else:
            self.say(f"On this table, {listed(resisting)} resist both kinds of wild point.")
        self.play(show(table.x_column), run_time=Duration.SHORT)
