"""Ridge and the lasso. Render it with `manim render scenes/ridge.py`."""

from collections.abc import Callable, Sequence
from typing import Annotated, Any

import msgspec
import numpy as np

from ols_core import penalised
from ols_core.arrays import Floats
from ols_core.penalised import Centred, lasso, ridge
from ols_core.penalty_plane import ball
from ols_core.sampling import noise_level
from olsanim.errors import UserError
from olsanim.stage.kit import (
    DOT, LINE, Axis, Box, Derived, Lesson, Positive, Readout, Seed, Signal, Switch,
    beat, draw, fade, geometric, hide, math, number, percent, short_name, show, tint,
)  # fmt: skip
from olsanim.stage.panels.data import DataPlot, dot_radius
from olsanim.stage.panels.pair import Pair, wrong_sign_table
from olsanim.stage.panels.penalty import PenaltyPlot, PenaltyView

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
    data = wrong_sign_table()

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
        self.best, self.strength = ridge(table, penalty=0), Signal(0.0)
        self.slopes: Switch[Floats] = Switch(self.best)
        self.cloud = Derived(lambda: self.simulated(self.strength()))

        self.main, self.side = self.layout.body.split(0.58, 0.42)
        self.upper, self.lower = self.side.columns(1, 1) if self.layout.is_tall else self.side.rows(1, 1, gap=0)
        reach = 1.1 * max(float(np.linalg.norm(self.best)), 0.3 * self.sigma / table.singular_values[1])
        self.view = view = PenaltyView(self.stage, self.main, table, pair.names, self.usual, reach)
        self.marker = view.marker(self.slopes)
        self.answer = [
            view.dots(view.on_floor(self.best), "optimum", radius=9, z=DOT + 1),
            view.name("least squares", self.best, "optimum", 1),
        ]
        self.dots = view.dots(lambda: view.on_floor(self.cloud()), "fit", radius=3.6, opacity=0.75, z=LINE)
        self.numbers = [
            Readout(math("β_1"), lambda: self.slopes()[0], "fit", reach),
            Readout(math("β_2"), lambda: self.slopes()[1], "fit", reach),
            Readout("loss", lambda: table.loss(self.slopes()), "residual", self.sigma**2),
        ]
        self.dial = Readout(LAMBDA, lambda: number(self.strength()), "column", like=f"{number(self.grid[1])}0")

    def own_up(self, words: str) -> None:
        self.note(" ".join(f"{self.pair.note} {words} {self.sampled}".split()))

    def simulated(self, penalty: float) -> Floats:
        return penalised.resampled_ridge(self.table, penalty=penalty, sigma=self.sigma, draws=TABLES, seed=self.seed)

    def solution(self) -> Floats:
        return ridge(self.table, penalty=self.strength())

    def chart(
        self, box: Box, title: str, values: Callable[[Floats], Floats], names: Sequence[str], **look: Any
    ) -> PenaltyPlot:
        return PenaltyPlot(self.stage, box, title, self.grid, values, self.strength, names, **look)

    @beat
    def trough(self) -> None:
        """Refitted to simulated tables, the slopes scatter along a trough."""
        view, rows, cloud = self.view, self.pair.rows.sample(300, keep_influential=False), self.simulated(0)
        self.say(f"These predictors have a correlation of {self.pair.correlation_in_words}. Which deserves the credit?")
        self.sampled = f"{rows.n} rows are drawn." if rows.n < self.data.n else ""
        self.own_up("")
        self.twins = self.pair.plot(self.stage, self.layout.body).shown()
        self.play(draw(self.twins.dots(rows.x, radius=dot_radius(rows.n))), run_time=2.2)
        self.finish_reading()

        self.say(f"Least squares picks the {tint('optimum', 'lowest point')} of this map of the loss.")
        self.own_up("Predictors are standardised.")
        self.readouts(*self.numbers)
        self.plot = DataPlot(self.stage, self.lower, rows, lambda: self.table.coefficients(self.slopes()))
        self.plot.model.shown()
        view.frame_round(cloud).finish()
        arriving = show(view, view.contours, self.answer, self.plot)
        self.play(self.twins.box.to(self.upper).during(0, 0.6), arriving.during(0.6, 1), run_time=2.0)

        if abs(self.pair.correlation) > 0.8:
            self.say(f"Redraw the noise and refit: the {tint('fit', 'slopes')} slide along a trough, trading credit.")
        else:
            self.say(f"Redraw the noise and refit: the {tint('fit', 'slopes')} scatter, in the shape of the contours.")
        self.own_up(f"Standardised; {TABLES} tables simulated from the fit.")
        self.play(show(self.marker), run_time=0.3)
        ranked = cloud[np.argsort(cloud @ self.table.directions[1])]
        for refit in ranked[[8, -9, 40, -30]]:
            self.play(self.slopes.to(refit), run_time=1.0)
        self.play(draw(self.dots), self.slopes.to(self.best), hide(self.marker).during(0.7, 1), run_time=2.0)

    @beat
    def add_a_bowl(self) -> None:
        """A penalty bowl is added to the loss bowl, and the minimum moves."""
        view, lifted = self.view, Signal(0.0)
        self.say(f"Ridge charges for large slopes. Its {tint('column', 'penalty')} is a round bowl, centred on zero.")
        self.own_up("Predictors are standardised, and the intercept goes free.")
        self.show_formula(RIDGE)
        self.play(hide(self.dots, self.answer[1]), view.frame_bowls(), run_time=1.2)
        self.play(view.broadside(), show(view.surface, self.marker).during(0.2, 0.9), run_time=1.8)
        self.readouts(self.dial, *self.numbers)
        self.names = view.bowl_names()
        rising = view.penalty.to(self.usual) & self.strength.to(self.usual)
        self.play(show(view.dish, self.names).during(0, 0.3), rising.during(0.2, 1), run_time=2.4)

        self.say(f"Stack its heights on the loss. The {tint('fit', 'lowest point')} of the sum is pulled towards zero.")
        self.posts = [*view.posts(lifted), *view.ghost()]
        self.play(show(self.posts), run_time=0.6)
        self.play(lifted.to(1.0), fade(0.5, view.dish), run_time=1.8)
        self.slopes.set(lambda: view.problem().optimum)
        self.play(view.added.to(1.0), run_time=3.0)
        self.slopes.set(self.solution)

    @beat
    def circle(self) -> None:
        """From above, the same point is where a loss contour touches a circle."""
        view, self.power, self.grown = self.view, Signal(2.0), Signal(0.0)
        self.say(f"From above: allow only slopes inside this {tint('column', 'circle')}, and look for the least loss.")
        self.radius: Switch[float] = Switch(lambda: float(np.linalg.norm(self.slopes())))
        self.budget = view.region(lambda: ball(self.radius(), power=self.power()), "column")
        self.level = view.level(self.slopes, self.grown)
        contour = view.loss.contours(view.loss.excess(self.slopes()))
        self.overview = np.vstack([ball(float(np.linalg.norm(self.best))), contour[0], 1.5 * self.best])
        self.play(hide(self.posts, self.names, view.surface), view.added.to(0.0), hide(self.marker), run_time=0.9)
        flatten = view.from_above() & view.frame_round(self.overview, pad=0.03)
        self.play(
            flatten, hide(view.dish).during(0.3, 0.9), show(self.budget, self.answer).during(0.6, 1), run_time=2.2
        )
        self.say(f"Grow a {tint('residual', 'contour')} until it touches. It lands on the same {tint('fit', 'point')}.")
        self.name = view.name(lambda: "ridge" if self.power() > 1.5 else "lasso", self.slopes, "fit", -1)
        self.play(view.frame_round(contour, pad=0.35), show(self.level), run_time=1.3)
        self.play(self.grown.to(1.0), run_time=2.2)
        self.play(show(self.marker, self.name), run_time=0.5)

    @beat
    def sweep(self) -> None:
        """As λ sweeps, the slopes trace their paths and each singular direction shrinks."""
        view, table = self.view, self.table
        self.say(f"Raise {LAMBDA} and the circle shrinks. The slopes fade smoothly, and neither is dropped.")
        self.paths = self.chart(self.upper, "ridge slopes", lambda at: ridge(table, penalty=at), self.pair.names)
        self.trail = view.path(view.on_floor(ridge(table, penalty=np.append(0, self.grid))), width=2.5, dash="dashed")
        rewind = view.frame_round(self.overview, pad=0.03) & self.strength.to(self.grid[0], geometric)
        self.play(rewind, hide(self.twins).during(0, 0.4), show(self.paths, self.trail).during(0.5, 1), run_time=1.6)
        self.play(self.strength.to(self.grid[-20], geometric), run_time=5.0)

        strong, weak = penalised.shrinkage(table, penalty=self.usual)
        self.say(
            f"At {LAMBDA} = {number(self.usual)}, the steep direction keeps {percent(strong)} of its fit, "
            f"and the flat one {percent(weak)}."
        )
        self.show_formula("share kept " + math("= σ_j^2 slash (σ_j^2 + column(λ))"))
        names = [f"steep, {math('σ_1')}", f"flat, {math('σ_2')}"]
        self.kept = self.chart(
            self.lower, "share kept", lambda at: penalised.shrinkage(table, penalty=at), names,
            colours=("surface", "ink"), named_at=(0.68, 0.46),
        )  # fmt: skip
        self.arrows = view.directions()
        self.play(hide(self.plot, self.answer[1]).during(0, 0.4), show(self.kept, self.arrows).during(0.5, 1))
        self.play(self.strength.to(self.usual, geometric), run_time=3.4)

    @beat
    def diamond(self) -> None:
        """The lasso's diamond is touched at a corner, where a slope is exactly zero."""
        view, table = self.view, self.table
        start, end = penalised.round_the_corner(table)
        self.say(f"The lasso charges for absolute sizes instead, so the circle becomes a {tint('column', 'diamond')}.")
        self.show_formula(LASSO)
        self.readouts()
        leaving = hide(self.marker, self.name, self.trail, self.arrows, self.kept)
        self.play(leaving, self.grown.to(0.0), show(self.answer), run_time=0.8)
        size, ends = float(np.abs(lasso(table, penalty=start)).sum()), (1.65 * self.best, ball(view.reach / 2))
        morph = self.power.to(1.0) & self.radius.to(size)
        self.play(morph, view.frame_round(ball(size, power=1), *ends, pad=0.03), run_time=2.0)
        self.charge = charge = Signal(start)
        self.slopes.set(lambda: lasso(table, penalty=charge()))
        self.radius.set(lambda: float(np.abs(self.slopes()).sum()))
        self.readouts(Readout(LAMBDA, lambda: number(charge()), "column", like=f"{number(start)}00"), *self.numbers)
        grid = np.geomspace(start / 10, 2 * penalised.lasso_limit(table), 200)
        self.lasso_paths = PenaltyPlot(
            self.stage, self.lower, "lasso slopes", grid, lambda at: lasso(table, penalty=at), charge, self.pair.names
        )
        self.play(self.grown.to(1.0), show(self.lasso_paths), show(self.marker, self.name).during(0.8, 1), run_time=1.8)

        dropped = np.flatnonzero(np.abs(lasso(table, penalty=end)) <= 1e-12 * view.reach)
        outcome = f"the slope of {self.pair.names[dropped[0]]} is" if len(dropped) == 1 else "both slopes are"
        self.say(f"Shrink it, and the contour meets a corner: {outcome} exactly zero.")
        self.play(charge.to(end, geometric), run_time=4.0)
        self.play(view.frame_round(ball(self.radius(), power=1), 1.65 * self.best, pad=0.04), run_time=1.4)

    @beat
    def steadier(self) -> None:
        """On the same simulated tables, ridge is off-centre but tighter."""
        view, table, cloud = self.view, self.table, self.simulated(0)
        mild = self.penalty or penalised.halving_penalty(table)

        def errors(penalty: Floats | float) -> Floats:
            return penalised.offset_and_spread(table, penalty=penalty, sigma=self.sigma)

        self.say(f"Back to ridge, and the simulated tables. Raise {LAMBDA} from zero, and refit them all.")
        self.sampled = ""
        self.own_up(f"{TABLES} tables are simulated, with least squares as their truth.")
        self.show_formula(RIDGE)
        self.readouts()
        self.play(hide(self.marker, self.name, self.level, self.budget, self.lasso_paths), run_time=0.7)
        self.slopes.set(self.solution)
        self.power.set(2.0)
        self.trade = self.chart(
            self.lower, "error in the slopes", errors, ["offset", "spread"],
            colours=("residual", "fit"), named_at=(0.78, 0.02),
        )  # fmt: skip
        ghosts = view.dots(view.on_floor(cloud), "optimum", radius=3.2, opacity=0.65, z=LINE - 1)
        window = view.frame_round(cloud, self.simulated(mild))
        self.play(window, self.strength.to(0.0), run_time=1.2)
        self.readouts(self.dial, *self.numbers)
        self.play(draw(self.dots), show(self.trade), run_time=1.2)
        self.play(show(ghosts, self.marker, self.name).during(0, 0.3), self.strength.to(mild), run_time=3.0)
        (_, before), (offset, after) = errors(0), errors(mild)
        self.say(
            f"Off-centre by {tint('residual', number(offset if offset > 1e-9 * before else 0, 2))}, but tighter: "
            f"the spread falls from {number(before, 2)} to {tint('fit', number(after, 2))}."
        )

    @beat
    def held_out(self) -> None:
        """The error on held-out rows chooses λ, for all the predictors."""
        several = len(self.data.x_names) > 2
        rows = (self.data if several else self.pair.rows).sample(MOST_HELD_OUT, keep_influential=False)
        table = Centred.of(rows.x, rows.y)
        self.grid = grid = penalised.ridge_penalties(table, count=120)
        found = penalised.cross_validate(rows.x, rows.y, penalties=grid, folds=self.folds, seed=self.seed)
        (plain,) = penalised.cross_validate(rows.x, rows.y, penalties=[0], folds=self.folds, seed=self.seed).errors
        least = float(found.errors.min())
        self.say(f"How large should {LAMBDA} be? Hold rows out, fit the rest, and test on them.")
        used = f"All {len(rows.x_names)} predictors." if several else self.pair.note
        sampled = f", of {rows.n:,} sampled rows" if rows.n < self.data.n else ""
        self.note(f"{used} Standardised; {min(self.folds, rows.n)} parts are held out in turn{sampled}.".strip())
        top = least + max(2.5 * abs(plain - least), 0.04 * least, 1e-3 * self.sigma**2)
        chart = PenaltyPlot(
            self.stage, self.side, Axis.around("held-out loss", [least, top], pad=0.15), grid,
            lambda at: np.interp(np.log(at), np.log(grid), found.errors), self.strength, colours=("residual",),
        )  # fmt: skip
        chart.path([(grid[0], plain), (grid[-1], plain)], "optimum", width=3, dash="dotted").shown()
        chart.label("least squares", (grid[-1], plain), "optimum", toward=(-1, -1)).shown()
        leaving, arriving = hide(self.paths, self.trade), show(chart)
        if several:
            names = [short_name(name, 14) for name in rows.x_names]
            paths = self.chart(self.main, "ridge slopes", lambda at: ridge(table, penalty=at), names)
            leaving, arriving = leaving & hide(self.view), arriving & show(paths)
            self.readouts(self.dial)
        self.play(leaving.during(0, 0.3), arriving.during(0.3, 0.6), draw(*chart.curves).during(0.3, 1), run_time=2.0)
        self.play(self.strength.to(grid[0], geometric), run_time=2.0)

        if helps := least < 0.999 * plain:
            gain = percent(1 - least / plain)
            self.say(f"{LAMBDA} = {number(found.best)} does best on those rows: {gain} less loss than least squares.")
        else:
            self.say("No penalty gains even 0.1% on the held-out rows, so least squares will do.")
        name = chart.label("best", (found.best, least), "ink", toward=(1, 0.4))
        self.play(self.strength.to(found.best, geometric), fade(float(helps), name).during(0.7, 1), run_time=2.6)
