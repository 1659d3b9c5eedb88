"""Ridge and the lasso. Render it with `manim render scenes/ridge.py`."""

from functools import partial
from typing import Annotated

import msgspec
import numpy as np

from ols_core import penalised
from ols_core.arrays import Floats
from ols_core.held_out import Folds
from ols_core.penalised import Centred, lasso, ridge
from ols_core.penalty_plane import ball, fresh_residuals
from ols_core.sampling import noise_level
from olsanim.errors import UserError
from olsanim.stage.kit import (
    DOT, LINE, Derived, Lesson, Positive, Readout, Seed, Signal, Switch,
    beat, draw, fade, geometric, hide, lerp, math, number, percent, show, steady, tint,
)  # fmt: skip
from olsanim.stage.panels.data import dot_radius
from olsanim.stage.panels.pair import Pair, PredictionPlot
from olsanim.stage.panels.penalty import PenaltyView
from olsanim.stage.panels.penalty_charts import ErrorChart, FoldPlot, HeldOutChart, share_chart, slope_chart

RIDGE = math('residual("RSS") + column(λ thin (β_1^2 + β_2^2))')
LASSO = math('residual("RSS") + column(λ thin (abs(β_1) + abs(β_2)))')
LAMBDA = math("λ")
TABLES = 200
MOST_HELD_OUT = 20_000


class RidgeAndLasso(Lesson):
    """Steady the slopes of collinear predictors with a penalty."""

    title = "Ridge and lasso"
    formula = math("fit(hat(y)) = fit(β_0) + fit(β_1) thin data(x_1) + fit(β_2) thin data(x_2)")
    order = 11
    default_data = "wrong_sign"

    penalty: Annotated[Positive | None, "λ in RSS + λ‖slopes‖²; by default, enough to see"] = None
    folds: Annotated[int, msgspec.Meta(ge=2, le=50), "how many parts of the rows are held out in turn"] = 10
    seed: Annotated[Seed, "for the simulated tables and the folds"] = 0

    def setup(self) -> None:
        self.pair = pair = Pair.of(self.data)
        self.table = table = Centred.of(pair.rows.x, pair.rows.y)
        if len(table.singular_values) < 2:
            raise UserError(f"{self.data.x_names[0]!r} can hardly be told from its square. Add a predictor with -x.")
        self.grid, self.sigma = penalised.ridge_penalties(table, count=120), noise_level(pair.rows.fit)
        self.usual = self.penalty or penalised.visible_penalty(table)
        if not self.grid[0] <= self.usual <= self.grid[-1]:
            low, high = number(1.01 * self.grid[0]), number(0.99 * self.grid[-1])
            raise UserError(f"That penalty does next to nothing, or leaves next to nothing. Choose {low} to {high}.")
        self.best, self.strength, self.sunk, self.grown = self.ridge_at(0), Signal(0.0), Signal(0.0), Signal(1.0)
        self.slopes: Switch[Floats] = Switch(self.best)
        self.probe = Derived(lambda: lerp(self.best, self.slopes(), self.grown()))

        body = self.layout.body
        self.main, self.side = body.split(0.58, 0.42)
        self.centre = body.columns(1, 5, 1, gap=0)[1] if self.layout.is_wide else body
        reach = 1.1 * max(float(np.linalg.norm(self.best)), 0.3 * self.sigma / table.singular_values[1])
        self.view = view = PenaltyView(self.stage, self.main, table, pair.names, self.usual, reach)
        self.marker = view.rider(self.slopes, self.sunk)
        self.answer = view.dots(view.on_floor(self.best), "optimum", radius=9, z=DOT + 1)
        self.answer_name = view.name("least squares", self.best, "optimum", 1, gap=64)
        self.dots = view.dots(lambda: view.on_floor(self.simulated(self.strength())), "fit", radius=3.6, z=LINE)
        self.betas = [Readout(math(f"β_{j + 1}"), partial(self.slope, j), "fit", reach) for j in (0, 1)]
        self.rss = Readout("RSS", lambda: table.rss(self.probe()), "residual", table.rows * self.sigma**2)
        self.dial = Readout(LAMBDA, lambda: number(self.strength()), "column", like=f"{number(self.grid[1])}0")

    def own_up(self, words: str) -> None:
        self.note(f"{self.pair.note} {words}".strip())

    def slope(self, index: int) -> float:
        return float(self.slopes()[index])

    def ridge_at(self, penalty: Floats | float) -> Floats:
        return ridge(self.table, penalty=penalty)

    def lasso_at(self, penalty: Floats | float) -> Floats:
        return lasso(self.table, penalty=penalty)

    def simulated(self, penalty: float) -> Floats:
        return penalised.resampled_ridge(self.table, penalty=penalty, sigma=self.sigma, draws=TABLES, seed=self.seed)

    @beat
    def trough(self) -> None:
        """The loss has a long valley, and refits to simulated tables scatter along it."""
        view, rows, cloud = self.view, self.pair.rows.sample(150, keep_influential=False), self.simulated(0)
        correlation, narrow = self.pair.correlation_in_words, abs(self.pair.correlation) > 0.8
        self.say(f"Two predictors have correlation {correlation}. Which deserves the credit for {self.y_name}?")
        sampled = f"{rows.n} rows are drawn." if rows.n < self.data.n else ""
        self.own_up(sampled)
        twins = self.pair.plot(self.stage, self.layout.body).shown()
        self.play(draw(twins.dots(rows.x, radius=dot_radius(rows.n))), run_time=2.2)

        self.say(f"Map the {tint('residual', 'RSS')}, the sum of squared residuals, for every pair of slopes.")
        self.own_up(f"Predictors are standardised. {sampled}")
        self.readouts(*self.betas, self.rss)
        refits = cloud[np.argsort(cloud @ self.table.directions[1])[[8, -9, 40]]]
        across, along = self.best + 2 * self.sigma * self.table.directions / self.table.singular_values[:, None]
        self.plot = plot = PredictionPlot(
            self.stage, self.side, rows, self.table, self.slopes, [*refits, across, along]
        )
        view.frame_round(cloud).finish()
        self.play(hide(twins).during(0, 0.4), show(plot).during(0.5, 1), run_time=1.2)
        self.play(show(view, view.contours).during(0, 0.6), show(self.answer, self.answer_name).during(0.6, 1))

        if narrow:
            self.say("A short step across the valley does as much harm as a long walk along it.")
        else:
            self.say("Step away from the bottom in any direction, and the RSS rises.")
        self.play(show(self.marker).during(0, 0.1), self.slopes.to(across), run_time=1.3)
        for stop in (self.best, along, 2 * self.best - along):
            self.play(self.slopes.to(stop), run_time=1.3)

        self.say(f"Redraw the noise and refit: the {tint('fit', 'slopes')} scatter{' along the valley' * narrow}.")
        self.own_up(f"{TABLES} tables are simulated from the fit. {sampled}")
        self.readouts(*self.betas)
        self.play(self.slopes.to(self.best), run_time=0.6)
        view.bottom.set(self.slopes)
        residuals = Signal(rows.y - plot.predicted())
        plot.y.set(lambda: plot.predicted() + residuals())
        for refit, fresh in zip(refits, fresh_residuals(rows.x, self.sigma, draws=3, seed=self.seed), strict=True):
            self.play((self.slopes.to(refit) & residuals.to(fresh)).during(0, 0.7), run_time=1.2)
        self.play(draw(self.dots), self.slopes.to(self.best), plot.y.to(rows.y), hide(self.marker), run_time=1.4)
        view.bottom.set(self.best)

    @beat
    def add_a_bowl(self) -> None:
        """A penalty bowl is added to the bowl of RSS, and the minimum moves."""
        view, lifted = self.view, Signal(0.0)

        def charge() -> float:
            return float(self.strength() * self.slopes() @ self.slopes())

        self.say(f"Ridge adds a {tint('column', 'penalty')} for large slopes: a round bowl, of strength {LAMBDA}.")
        self.own_up("Predictors are standardised, and the intercept has no penalty.")
        self.show_formula(RIDGE)
        self.play(hide(self.dots, self.answer_name, self.plot), run_time=0.4)
        widen = view.box.to(self.centre) & view.frame_bowls() & view.broadside()
        self.play(widen, show(view.surface, self.marker).during(0.4, 1), run_time=2.2)
        total = Readout("sum", lambda: self.table.rss(self.slopes()) + charge(), "surface", self.rss.like)
        self.readouts(self.dial, self.rss, Readout("penalty", charge, "column", self.rss.like), total)
        self.names = view.bowl_names()
        rising = view.penalty.to(self.usual) & self.strength.to(self.usual)
        self.play(show(view.dish, self.names).during(0, 0.3), rising.during(0.2, 1), run_time=2.2)

        self.say(f"Stack it on the RSS. The {tint('fit', 'lowest point')} of the sum lies nearer to zero.")
        self.posts = [*view.posts(lifted), *view.ghost()]
        self.play(show(self.posts), run_time=0.5)
        self.play(lifted.to(1.0), fade(0.5, view.dish), run_time=1.6)
        self.slopes.set(lambda: view.problem().optimum)
        self.play(view.added.to(1.0), run_time=2.6)
        self.slopes.set(lambda: self.ridge_at(self.strength()))

    @beat
    def circle(self) -> None:
        """From above, the same point is where a contour of RSS touches a circle."""
        view, self.power = self.view, Signal(2.0)
        self.say(f"Slice the penalty at that point: a {tint('column', 'circle')} of slopes that all pay the same.")
        self.readouts(self.dial, *self.betas, self.rss)
        self.radius: Switch[float] = Switch(lambda: float(np.linalg.norm(self.slopes())))
        self.budget, self.level = view.budget(self.radius, self.power), view.level(self.probe)
        contour = view.loss.contours(view.loss.excess(self.slopes()))[0]
        self.overview = np.vstack([ball(float(np.linalg.norm(self.best))), 1.5 * self.best])
        self.play(hide(self.posts, self.names, view.surface).during(0, 0.5), self.sunk.to(1.0), run_time=1.2)
        self.play(draw(*self.budget), view.added.to(0.0), run_time=1.2)
        flatten = view.from_above() & view.frame_round(ball(self.radius()), contour)
        self.play(flatten, hide(view.dish).during(0.4, 0.9), show(self.answer_name).during(0.8, 1), run_time=2.2)
        self.say(
            f"Which of them has the least RSS? Grow a {tint('residual', 'contour')}: it touches at the same point."
        )
        self.name = view.name(lambda: "ridge" if self.power() > 1.5 else "lasso", self.slopes, "fit", -1)
        self.grown.set(0.0)
        self.play(show(self.level).during(0, 0.1), self.grown.to(1.0), show(self.name).during(0.85, 1), run_time=3.2)

    @beat
    def sweep(self) -> None:
        """As λ sweeps, the slopes trace their paths and each singular direction shrinks."""
        view, table = self.view, self.table
        self.say(f"Raise {LAMBDA} and the circle shrinks, but neither slope sticks at zero.")
        self.paths = slope_chart(self.stage, self.side, "ridge", self.grid, self.ridge_at, self.strength)
        trail = view.path(view.on_floor(self.ridge_at(np.append(0, self.grid))), width=2.5, dash="dashed")
        rewind = view.frame_round(self.overview, pad=0.03) & self.strength.to(self.grid[0], geometric)
        rewind &= view.box.to(self.main)
        self.play(rewind.during(0, 0.75), show(self.paths, trail).during(0.75, 1), run_time=1.8)
        self.play(self.strength.to(self.grid[-20], geometric), run_time=3.8)

        self.say("Split the least-squares slopes along the bowl’s two axes.")
        self.parts, parts = view.parts(self.strength), penalised.singular_parts(table, penalty=0)
        close = view.frame_round(np.zeros(2), parts[0], 1.15 * self.best, pad=0.3) & fade(0.55, view.contours)
        leaving = hide(self.budget, self.level, self.name, self.paths, trail).during(0, 0.4)
        self.play(leaving, close, self.strength.to(self.grid[0], geometric), run_time=1.6)
        self.strength.set(0.0)
        self.kept = share_chart(self.stage, self.side, table, self.grid, self.strength)
        self.play(draw(*self.parts), show(self.kept).during(0.5, 1), run_time=1.6)
        steep, flat = table.singular_values
        most = "the flat part most: the rows say least about it" if steep > 1.05 * flat else "both parts alike"
        self.say(f"Ridge shrinks {most}.")
        self.strength.set(self.grid[0])
        self.show_formula("share kept " + math("= σ^2 slash (σ^2 + column(λ))"))
        self.own_up(f"Singular values: {math('σ_1')} = {number(steep)}, {math('σ_2')} = {number(flat)}.")
        self.play(self.strength.to(self.usual, geometric), run_time=3.6)

    @beat
    def diamond(self) -> None:
        """The lasso's diamond is touched at a corner, where a slope is exactly zero."""
        view, table = self.view, self.table
        start, end = penalised.round_the_corner(table)
        self.say(f"The lasso adds up absolute sizes instead, so the circle becomes a {tint('column', 'diamond')}.")
        self.show_formula(LASSO)
        self.own_up("Predictors are standardised.")
        self.readouts()
        size, ends = float(np.abs(self.lasso_at(start)).sum()), (1.65 * self.best, ball(view.reach / 2))
        window = view.frame_round(ball(size, power=1), *ends, pad=0.03)
        self.play(hide(self.marker, self.parts, self.kept).during(0, 0.5), show(self.budget), window, run_time=1.2)
        self.play(self.power.to(1.0), self.radius.to(size), self.grown.to(0.0), run_time=1.8)
        self.strength.set(start)
        self.slopes.set(lambda: self.lasso_at(self.strength()))
        self.radius.set(lambda: float(np.abs(self.slopes()).sum()))
        self.readouts(self.dial, *self.betas, self.rss)
        grid = np.geomspace(start / 10, 2 * penalised.lasso_limit(table), 200)
        self.lasso_paths = slope_chart(self.stage, self.side, "lasso", grid, self.lasso_at, self.strength)
        arriving = show(self.marker, self.name).during(0.8, 1)
        self.play(self.grown.to(1.0), show(self.level, self.lasso_paths).during(0, 0.4), arriving, run_time=1.8)

        dropped = np.flatnonzero(np.abs(self.lasso_at(end)) <= 1e-12 * view.reach)
        outcome = f"{math(f'β_{dropped[0] + 1}')} is" if len(dropped) == 1 else "both slopes are"
        self.say(f"Shrink it, and the contour meets a corner: {outcome} exactly zero.")
        self.play(self.strength.to(end, geometric), run_time=3.8)

    @beat
    def steadier(self) -> None:
        """On the same simulated tables, ridge trades spread for bias."""
        view, table = self.view, self.table
        spread, bias = tint("fit", "spread"), tint("column", "bias")
        self.say(f"Back to ridge. Raise {LAMBDA}: the refits lose {spread}, but drift off the truth. That is {bias}.")
        self.own_up(f"{TABLES} tables are simulated, with least squares as their truth.")
        self.show_formula(math('"total"^2 = column("bias")^2 + fit("spread")^2'))
        self.readouts()
        self.play(hide(self.marker, self.name, self.answer_name, self.level, self.budget, self.lasso_paths))
        self.strength.set(0.0)
        self.slopes.set(lambda: self.ridge_at(self.strength()))
        self.trade = trade = ErrorChart(self.stage, self.side, table, self.sigma, self.strength)
        marks = view.scatter(self.slopes, lambda: trade.error("spread"))
        self.readouts(self.dial, *trade.numbers)
        window = view.frame_round(self.best + ball(1.6 * trade.plain), self.simulated(trade.grid[-1]), pad=0.02)
        self.play(window, fade(0.3, view.contours), show(self.dots, trade, marks).during(0.4, 1), run_time=1.4)
        self.strength.set(trade.grid[0])
        self.play(self.strength.to(trade.grid[-1], geometric), run_time=4.2)
        if trade.least < 0.99 * trade.plain:
            before, after = (steady(total, trade.plain) for total in (trade.plain, trade.least))
            self.say(f"Stop at the right trade, and the total error falls from {before} to {after}.")
        else:
            self.say(f"Here bias hardly pays: no {LAMBDA} cuts the total error by even 1%.")
        self.play(self.strength.to(trade.best, geometric), run_time=3.0)

    @beat
    def held_out(self) -> None:
        """The error on held-out rows chooses λ, for all the predictors."""
        many = len(self.data.x_names) > 2
        rows = (self.data if many else self.pair.rows).sample(MOST_HELD_OUT, keep_influential=False)
        folds = Folds.of(rows.x, rows.y, parts=self.folds, seed=self.seed)
        grid = penalised.ridge_penalties(Centred.of(rows.x, rows.y), count=120)
        self.chart = chart = HeldOutChart(self.stage, self.side, folds, grid, self.strength)
        self.misses = misses = FoldPlot(self.stage, self.layout.body, folds, self.y_name, chart.grid, self.strength)
        opening = f"Back to all {len(rows.x_names)} predictors." if many else "Real tables hide the truth."
        self.say(f"{opening} Hold rows out, fit the rest, and keep the {tint('residual', 'misses')}.")
        self.show_formula(math('residual("RSS") + column(λ thin norm("slopes")^2)') if many else RIDGE)
        sampled = f"{rows.n:,} rows are tested, and {len(misses.rows)} drawn." * (len(misses.rows) < self.data.n)
        self.note(sampled if many else f"{self.pair.note} {sampled}".strip())
        self.readouts()
        self.play(hide(self.view, self.trade), run_time=0.5)
        self.strength.set(grid[0])
        self.play(show(misses), show(misses.band).during(0.5, 1), run_time=0.9)
        self.play(misses.turn.to(1.0), run_time=1.0)
        self.play(misses.turn.to(float(len(folds.fitted))), run_time=3.4)

        self.say(f"Average their squares, and try every {LAMBDA}.")
        self.readouts(self.dial, *self.betas * (not many), Readout("held-out loss", chart.loss, "residual"))
        self.play(hide(misses.band), misses.box.to(self.main).during(0, 0.7), show(chart).during(0.7, 1), run_time=0.9)
        self.play(*(dial.to(chart.grid[-1], geometric) for dial in (self.strength, chart.traced)), run_time=3.0)
        if helps := chart.least < 0.999 * chart.plain:
            gain = percent(1 - chart.least / chart.plain)
            self.say(
                f"Choose {LAMBDA} = {number(chart.best)}, which misses least: {gain} less loss than least squares."
            )
            self.note(f"The gain is optimistic, since the same rows chose {LAMBDA}. Predictors are standardised.")
        else:
            self.say("No penalty gains even 0.1% on the held-out rows, so least squares will do.")
        self.play(self.strength.to(chart.best, geometric), run_time=2.4)
        if helps and not many:
            shares = (f"{name} with {steady(self.slope(j), self.view.reach)}" for j, name in enumerate(self.pair.names))
            self.say(f"So ridge credits {' and '.join(shares)}.")
