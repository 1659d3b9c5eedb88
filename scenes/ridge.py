"""Ridge and the lasso. Render it with `manim render scenes/ridge.py`."""

from functools import partial
from typing import Annotated

import msgspec
import numpy as np
from olsanim.scenes.figures.ridge.pair import Pair, PredictionPlot
from olsanim.scenes.figures.ridge.penalty import CutPlot, PenaltyView
from olsanim.scenes.figures.ridge.penalty_charts import ErrorChart, FoldPlot, HeldOutChart, slope_chart

from ols_core import penalised
from ols_core.arrays import Floats
from ols_core.held_out import Folds
from ols_core.lessons.ridge import ball, fresh_residuals
from ols_core.penalised import Centred, lasso, ridge
from ols_core.sampling import noise_level
from olsanim.errors import UserError
from olsanim.stage.kit import (
    DOT,
    LINE,
    Lesson,
    Positive,
    Readout,
    Seed,
    Signal,
    Switch,
    beat,
    draw,
    fade,
    geometric,
    hide,
    lerp,
    math,
    number,
    percent,
    show,
    tint,
)  # fmt: skip
from olsanim.stage.panels.data import dot_radius

RIDGE = math('residual("RSS") + column(λ thin (β_1^2 + β_2^2))')
LASSO = math('residual("RSS") + column(λ thin (abs(β_1) + abs(β_2)))')
LAMBDA = math("λ")
TABLES = 200
MOST_HELD_OUT = 20_000


class RidgeAndLasso(Lesson):
    """Steady the slopes of collinear predictors with a penalty."""

    title = "Ridge and lasso"
    order = 11
    default_data = "wrong_sign"

    penalty: Annotated[Positive | None, "λ in RSS + λ‖slopes‖²; by default, enough to see"] = None
    folds: Annotated[int, msgspec.Meta(ge=2, le=50), "how many parts of the rows are held out in turn"] = 10
    seed: Annotated[Seed, "for the simulated tables and the folds"] = 0

    def setup(self) -> None:
        self.pair = pair = Pair.of(self.data)
        self.table = table = Centred.of(pair.rows.x, pair.rows.y)
        if len(table.singular_values) < 2:
            raise UserError(
                f"{self.data.x_names[0]!r} can hardly be told from its square. Add a predictor with -x."
            )
        self.grid, self.sigma = penalised.ridge_penalties(table, count=120), noise_level(pair.rows.fit)
        self.usual = self.penalty or penalised.visible_penalty(table)
        if not self.grid[0] <= self.usual <= self.grid[-1]:
            low, high = number(1.01 * self.grid[0]), number(0.99 * self.grid[-1])
            raise UserError(
                f"That penalty does next to nothing, or leaves next to nothing. Choose {low} to {high}."
            )
        self.best, self.strength, self.sunk, self.grown = (
            self.ridge_at(0),
            Signal(0.0),
            Signal(0.0),
            Signal(1.0),
        )
        self.slopes: Switch[Floats] = Switch(self.best)
        self.show_formula(pair.formula)

        body = self.layout.body
        self.main, self.side = body.split(0.58, 0.42)
        self.centre = body.columns(1, 5, 1, gap=0)[1] if self.layout.is_wide else body
        reach = 1.1 * max(float(np.linalg.norm(self.best)), 0.3 * self.sigma / table.singular_values[1])
        self.view = view = PenaltyView(self.stage, self.main, table, pair.names, self.usual, reach)
        self.marker = view.rider(self.slopes, self.sunk)
        self.answer = view.dots(view.on_floor(self.best), "optimum", radius=9, z=DOT + 1)
        self.answer_name = view.name("least squares", self.best, "optimum", 1)
        self.truth_name = view.name("pretend truth", self.best, "optimum", 1)
        self.dots = view.dots(
            lambda: view.on_floor(self.simulated(self.strength())), "fit", radius=3.8, opacity=0.75, z=LINE
        )
        self.betas = [Readout(math(f"β_{j + 1}"), partial(self.slope, j), "fit", reach) for j in (0, 1)]
        self.dial = Readout(
            LAMBDA, lambda: number(self.strength()), "column", like=f"{number(self.grid[1])}0"
        )

    def own_up(self, words: str) -> None:
        self.note(f"{self.pair.note} {words}".strip())

    def slope(self, index: int) -> float:
        return float(self.slopes()[index])

    def ridge_at(self, penalty: Floats | float) -> Floats:
        return ridge(self.table, penalty=penalty)

    def lasso_at(self, penalty: Floats | float) -> Floats:
        return lasso(self.table, penalty=penalty)

    def simulated(self, penalty: float) -> Floats:
        return penalised.resampled_ridge(
            self.table, penalty=penalty, sigma=self.sigma, draws=TABLES, seed=self.seed
        )

    @beat
    def trough(self) -> None:
        """The loss has a long valley, and refits to simulated tables scatter along it."""
        view, table, pair, cloud = self.view, self.table, self.pair, self.simulated(0)
        rows = pair.rows.sample(150, keep_influential=False)
        self.say(f"Two predictors have correlation {pair.correlation_in_words}. Can we trust their slopes?")
        sampled = f"{rows.n} rows are drawn." if rows.n < self.data.n else ""
        self.own_up(sampled)
        twins = pair.plot(self.stage, self.layout.body).shown()
        self.play(draw(twins.dots(rows.x, radius=dot_radius(rows.n))), run_time=3.0)

        self.say(f"Map the {tint('residual', 'RSS')}, the sum of squared residuals, for each pair of slopes.")
        self.own_up(f"Predictors are standardised. {sampled}")
        self.readouts(
            *self.betas,
            Readout("RSS", lambda: table.rss(self.slopes()), "residual", table.rows * self.sigma**2),
        )
        refits = cloud[np.argsort(cloud @ table.directions[1])[[8, -9, 40]]]
        ends = self.best - 3 * self.sigma * view.outward() / table.singular_values[:, None]
        self.plot = plot = PredictionPlot(self.stage, self.side, rows, table, self.slopes, [*refits, *ends])
        view.frame_round(cloud, ends, 2 * self.best - ends).finish()
        self.play(hide(twins).during(0, 0.4), show(plot).during(0.5, 1), run_time=1.2)
        self.play(
            show(view, view.contours).during(0, 0.6), show(self.answer, self.answer_name).during(0.6, 1)
        )

        if narrow := abs(pair.correlation) > 0.8:
            self.say("A short step across the valley costs as much as a long walk along it.")
        else:
            self.say("Step away from the bottom in any direction, and the RSS rises.")
        steps = [view.arrow(view.on_floor(self.best), view.on_floor(end), "ink") for end in ends]
        contour = view.level(ends[0])[1]
        self.play(show(self.marker).during(0, 0.1), self.slopes.to(ends[0]), draw(steps[0]), run_time=1.3)
        self.play(self.slopes.to(self.best), run_time=0.6)
        self.play(self.slopes.to(ends[1]), draw(steps[1]), run_time=1.6)
        self.play(draw(contour))

        where = " along the valley" * narrow
        self.say(f"Pretend this fit is true. With fresh noise, the {tint('fit', 'refits')} scatter{where}.")
        self.own_up(f"{TABLES} tables are simulated. {sampled}")
        self.readouts(*self.betas)
        self.play(self.slopes.to(self.best), hide(steps, contour, self.answer_name), run_time=0.6)
        self.meanwhile(show(self.truth_name))
        view.bottom.set(self.slopes)
        residuals = Signal(rows.y - plot.predicted())
        plot.y.set(lambda: plot.predicted() + residuals())
        for refit, fresh in zip(
            refits, fresh_residuals(rows.x, self.sigma, draws=3, seed=self.seed), strict=True
        ):
            self.play((self.slopes.to(refit) & residuals.to(fresh)).during(0, 0.7), run_time=1.1)
        self.play(
            draw(self.dots), self.slopes.to(self.best), plot.y.to(rows.y), hide(self.marker), run_time=2.2
        )
        view.bottom.set(self.best)

    @beat
    def add_a_bowl(self) -> None:
        """A penalty bowl is added to the bowl of RSS, and the minimum moves."""
        view = self.view
        self.say(
            f"Ridge adds a {tint('column', 'penalty')} for large slopes: a round bowl, of strength {LAMBDA}."
        )
        self.own_up("Predictors are standardised, and the intercept has no penalty.")
        self.show_formula(RIDGE)
        self.play(hide(self.dots, self.truth_name, self.plot), run_time=0.4)
        tilt = view.frame_bowls() & view.broadside()
        self.play(
            tilt, view.box.to(self.centre), show(view.surface, self.marker).during(0.4, 1), run_time=2.0
        )
        self.readouts(self.dial)
        self.names = view.bowl_names()
        rising = view.penalty.to(self.usual) & self.strength.to(self.usual)
        self.play(show(view.dish, self.names).during(0, 0.3), rising.during(0.2, 1), run_time=2.0)

        self.say(
            f"Cut through both, and add their heights. The {tint('fit', 'lowest point')} moves towards zero."
        )
        self.cut = cut = CutPlot(self.stage, self.side, view)
        self.play(
            view.box.to(self.main).during(0, 0.7), draw(cut.trace), show(cut).during(0.6, 1), run_time=1.2
        )
        self.play(cut.lifted.to(1.0), fade(0.35, view.dish), run_time=1.8)
        self.slopes.set(lambda: view.problem().optimum)
        self.play(
            view.added.to(1.0),
            show(cut.total[:2]).during(0, 0.2),
            show(cut.total).during(0.8, 1),
            run_time=2.4,
        )
        self.slopes.set(lambda: self.ridge_at(self.strength()))

    @beat
    def circle(self) -> None:
        """From above, the same point is where a contour of RSS touches a circle."""
        view, self.power = self.view, Signal(2.0)
        self.say(f"Every pair of slopes on this {tint('column', 'circle')} pays the same penalty.")
        self.readouts(self.dial, *self.betas)
        self.radius: Switch[float] = Switch(lambda: float(np.linalg.norm(self.slopes())))
        self.budget = view.budget(self.radius, self.power)
        self.level = view.level(lambda: lerp(self.best, self.slopes(), self.grown()))
        contour = view.loss.contours(view.loss.excess(self.slopes()))[0]
        self.play(
            hide(self.cut, self.cut.trace, self.names, view.surface).during(0, 0.5),
            show(view.dish),
            self.sunk.to(1.0),
        )
        self.play(draw(*self.budget), view.added.to(0.0), view.box.to(self.centre))
        flatten = view.from_above() & view.frame_round(ball(self.radius()), contour)
        self.play(
            flatten, hide(view.dish).during(0.4, 0.9), show(self.answer_name).during(0.8, 1), run_time=2.2
        )
        self.say(f"Grow an {tint('residual', 'RSS contour')}. It first touches the circle at ridge’s answer.")
        self.name = view.name(lambda: "ridge" if self.power() > 1.5 else "lasso", self.slopes, "fit", 1)
        self.grown.set(0.0)
        self.play(
            show(self.level).during(0, 0.1), self.grown.to(1.0), show(self.name).during(0.85, 1), run_time=3.2
        )

    @beat
    def sweep(self) -> None:
        """As λ sweeps, the slopes trace their paths and each singular direction shrinks."""
        view, (steep, flat) = self.view, self.table.singular_values
        grid = self.grid[self.grid < 4 * steep**2]
        self.say(f"Raise {LAMBDA}, and the circle shrinks, though never to nothing.")
        self.paths = slope_chart(self.stage, self.side, "ridge", grid, self.ridge_at, self.strength)
        trail = view.path(view.on_floor(self.ridge_at(np.append(0, self.grid))), width=2.5, dash="dashed")
        rewind = view.frame_round(ball(float(np.linalg.norm(self.best))), 1.8 * self.best, pad=0.03)
        rewind &= self.strength.to(grid[0], geometric) & view.box.to(self.main)
        self.play(rewind.during(0, 0.75), show(self.paths, trail).during(0.75, 1), run_time=1.6)
        self.play(self.strength.to(grid[-4], geometric), run_time=3.8)

        self.say("Split the slopes into a part across the valley and a part along it.")
        self.own_up("These are the predictors’ singular directions.")
        self.parts, parts = view.parts(self.strength), penalised.singular_parts(self.table, penalty=0)
        close = view.frame_round(np.zeros(2), parts[0], 1.15 * self.best, pad=0.3) & fade(0.55, view.contours)
        self.play(hide(self.budget, self.level, self.name, self.paths, trail), run_time=0.4)
        self.play(close, view.box.to(self.centre), self.strength.to(grid[0], geometric), run_time=1.4)
        self.strength.set(0.0)
        for part in (self.parts[:3], self.parts[3:]):
            self.play(draw(*part))
        most = (
            "most along the valley, where the rows say least" if steep > 1.05 * flat else "both parts alike"
        )
        self.say(f"Ridge shrinks {most}.")
        self.strength.set(grid[0])
        self.play(self.strength.to(self.usual, geometric), run_time=3.2)

    @beat
    def diamond(self) -> None:
        """The lasso's diamond is touched at a corner, where a slope is exactly zero."""
        view, table = self.view, self.table
        start, end = penalised.round_the_corner(table)
        self.say(f"The lasso penalises absolute sizes, so the circle becomes a {tint('column', 'diamond')}.")
        self.show_formula(LASSO)
        self.own_up("Predictors are standardised.")
        self.readouts()
        size, ends = float(np.abs(self.lasso_at(start)).sum()), (1.8 * self.best, ball(view.reach / 2))
        window = view.frame_round(ball(size, power=1), *ends, pad=0.03) & view.box.to(self.main)
        self.play(hide(self.marker, self.parts).during(0, 0.5), show(self.budget), window, run_time=1.2)
        self.play(self.power.to(1.0), self.radius.to(size), self.grown.to(0.0), run_time=1.8)
        self.strength.set(start)
        self.slopes.set(lambda: self.lasso_at(self.strength()))
        self.radius.set(lambda: float(np.abs(self.slopes()).sum()))
        self.readouts(self.dial, *self.betas)
        grid = np.geomspace(start / 10, 2 * penalised.lasso_limit(table), 200)
        self.lasso_paths = slope_chart(self.stage, self.side, "lasso", grid, self.lasso_at, self.strength)
        arriving = show(self.marker, self.name).during(0.8, 1)
        self.play(
            self.grown.to(1.0), show(self.level, self.lasso_paths).during(0, 0.4), arriving, run_time=1.8
        )

        dropped = np.flatnonzero(np.abs(self.lasso_at(end)) <= 1e-12 * view.reach)
        outcome = f"{math(f'β_{dropped[0] + 1}')} is" if len(dropped) == 1 else "both slopes are"
        self.say(f"Raise {LAMBDA}, and the contour meets a corner: {outcome} exactly zero.")
        self.play(self.strength.to(end, geometric), run_time=3.6)

    @beat
    def steadier(self) -> None:
        """On the same simulated tables, ridge trades spread for bias."""
        view, spread, bias = self.view, tint("fit", "spread"), tint("column", "bias")
        self.say(f"Back to ridge. Its refits have less {spread}, but drift off the truth: that is {bias}.")
        self.own_up("Faint dots are least squares, on the same simulated tables.")
        self.show_formula(math('"total"^2 = column("bias")^2 + fit("spread")^2'))
        self.readouts()
        self.play(
            hide(self.marker, self.name, self.answer_name, self.level, self.budget, self.lasso_paths),
            run_time=0.5,
        )
        self.strength.set(0.0)
        self.slopes.set(lambda: self.ridge_at(self.strength()))
        self.trade = trade = ErrorChart(self.stage, self.side, self.table, self.sigma, self.strength)
        self.plain = view.dots(
            view.on_floor(self.simulated(0)), "optimum", radius=3.2, opacity=0.3, z=LINE - 1
        )
        self.drift = view.arrow(
            view.on_floor(self.best), lambda: view.on_floor(self.slopes()), "column", width=8
        )
        window = view.frame_round(self.simulated(0), self.simulated(trade.grid[-1]), pad=0.01)
        arriving = show(self.dots, self.plain, self.drift, self.truth_name, trade).during(0.4, 1)
        self.play(window, fade(0.3, view.contours), arriving, run_time=1.2)
        self.strength.set(trade.grid[0])
        self.play(self.strength.to(trade.grid[-1], geometric), run_time=3.8)
        if trade.least < 0.99 * trade.plain:
            self.say(
                f"A little bias lowers the total error.{' Too much raises it again.' * trade.rises_again}"
            )
        else:
            self.say(f"Here bias hardly pays: no {LAMBDA} cuts the total error by even 1%.")
        self.play(self.strength.to(trade.best, geometric), run_time=2.6)

    @beat
    def held_out(self) -> None:
        """Cross-validation chooses λ by the error on held-out rows."""
        view, rows = self.view, self.pair.rows.sample(MOST_HELD_OUT, keep_influential=False)
        folds = Folds.of(rows.x, rows.y, parts=self.folds, seed=self.seed)
        self.chart = chart = HeldOutChart(self.stage, self.side, folds, self.grid, self.strength)
        self.misses = misses = FoldPlot(
            self.stage, self.layout.body, folds, self.y_name, chart.grid, self.strength
        )
        self.say(
            f"In practice the truth is unknown, so test predictions on {tint('residual', 'held-out rows')}."
        )
        self.show_formula(RIDGE)
        self.own_up(
            f"{rows.n:,} rows are tested, and {len(misses.rows)} drawn." * (len(misses.rows) < self.data.n)
        )
        self.play(hide(view, self.trade), run_time=0.5)
        self.strength.set(self.grid[0])
        self.play(show(misses), show(misses.band).during(0.5, 1), run_time=0.8)
        self.play(misses.turn.to(1.0))
        self.play(misses.turn.to(float(len(folds.fitted))), run_time=3.2)

        self.say(f"This is cross-validation. Try every {LAMBDA}, and keep the one that misses least.")
        self.own_up(f"The best {LAMBDA} for predictions need not be the best for slopes.")
        self.readouts(self.dial)
        self.play(
            hide(misses.band),
            misses.box.to(self.main).during(0, 0.7),
            show(chart).during(0.7, 1),
            run_time=0.9,
        )
        self.play(
            *(dial.to(chart.grid[-1], geometric) for dial in (self.strength, chart.traced)), run_time=2.6
        )
        self.play(self.strength.to(chart.best, geometric), run_time=1.6)
        if chart.least >= 0.999 * chart.plain:
            self.say("No penalty gains even 0.1% on the held-out rows, so least squares will do.")
        else:
            before, after = penalised.slope_errors(self.table, penalty=[0, chart.best], sigma=1)[:, 1]
            self.say(
                f"Ridge’s slopes are biased, but steadier: they have {percent(1 - after / before)} less spread."
            )
        self.own_up("Predictors are standardised. Small dots are simulated refits.")
        self.readouts(self.dial, *self.betas)
        self.power.set(2.0)
        (hide(self.truth_name, self.drift) & show(self.answer_name, self.name, self.marker)).finish()
        (
            view.frame_round(self.simulated(0), self.simulated(chart.best), pad=0.01)
            & view.box.to(self.centre)
        ).finish()
        self.play(hide(misses, chart).during(0, 0.4), show(view).during(0.5, 1), run_time=1.2)
