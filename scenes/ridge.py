"""Ridge and the lasso. Render it with `manim render scenes/ridge.py`."""

from typing import Annotated

import msgspec
import numpy as np
from olsanim.scenes.figures.ridge.cross_section import CrossSection
from olsanim.scenes.figures.ridge.fold_plot import FoldPlot
from olsanim.scenes.figures.ridge.penalty_charts import ErrorChart, HeldOutChart, SlopeChart
from olsanim.scenes.figures.ridge.penalty_view import PenaltyView
from olsanim.scenes.figures.ridge.predictors import PredictionPlot, PredictorPair, PredictorPlot

from ols_core import penalised
from ols_core.arrays import Floats
from ols_core.held_out import Folds
from ols_core.lessons.ridge import (
    SIMULATED_TABLES,
    LassoSweep,
    Simulation,
    Tradeoff,
    ValidationCurve,
    norm,
    norm_ball,
    visible_penalty,
)
from ols_core.penalised import Centred, lasso, ridge
from ols_core.sampling import noise_level
from olsanim.data import Dataset
from olsanim.errors import UserError
from olsanim.stage.kit import (
    DOT,
    LINE,
    Duration,
    Lesson,
    Positive,
    Radius,
    Readout,
    Seed,
    Signal,
    Switch,
    Width,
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
)

RIDGE = math('residual("RSS") + column(λ thin (β_1^2 + β_2^2))')
LASSO = math('residual("RSS") + column(λ thin (abs(β_1) + abs(β_2)))')
LAMBDA = math("λ")
STANDARDISED = "Predictors are standardised."
MOST_DRAWN = 150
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
        self.pair = PredictorPair.of(self.data)
        self.rows = self.pair.rows.sample(MOST_DRAWN, keep_influential=False)
        self.table = self._standardised(self.pair.rows)
        self.penalties = penalised.ridge_penalties(self.table, count=120)
        self.shown_penalty = self._penalty_to_show()
        self.least_squares = self.ridge_at(0)
        self.simulation = Simulation(self.table, noise_level(self.pair.rows.fit), self.seed)
        self.tradeoff = Tradeoff.of(self.simulation)
        self.lasso_sweep = LassoSweep.of(self.table)
        self.has_narrow_valley = abs(self.pair.correlation) > 0.8

        self.strength = Signal(0.0)
        self.slopes: Switch[Floats] = Switch(self.least_squares)
        self.marker_sunk = Signal(0.0)
        self.contour_grown = Signal(1.0)
        self.norm_power = Signal(2.0)
        self.radius: Switch[float] = Switch(lambda: float(norm(self.slopes())))

        body = self.layout.body
        self.main, self.side = body.split(0.58, 0.42)
        self.centre = body.trim(left=body.width / 7, right=body.width / 7) if self.layout.is_wide else body
        self._make_map()
        self._make_side_panels()
        self._make_readouts()
        self.show_formula(self.pair.formula)
        self.standing_note(self.pair.note)

    def _standardised(self, rows: Dataset) -> Centred:
        table = Centred.of(rows.x, rows.y)
        if len(table.singular_values) < 2:
            raise UserError(
                f"{self.data.x_names[0]!r} can hardly be told from its square. Add a predictor with -x."
            )
        return table

    def _penalty_to_show(self) -> float:
        penalty = self.penalty or visible_penalty(self.table)
        weakest, strongest = self.penalties[[0, -1]]
        if not weakest <= penalty <= strongest:
            raise UserError(
                "That penalty does next to nothing, or leaves next to nothing. "
                f"Choose {number(1.01 * weakest)} to {number(0.99 * strongest)}."
            )
        return penalty

    def _make_map(self) -> None:
        view = PenaltyView(
            self.stage,
            self.main,
            self.table,
            self.pair.names,
            shown_penalty=self.shown_penalty,
            reach=self.simulation.reach,
        )
        self.view = view
        best = view.on_floor(self.least_squares)
        self.marker = view.sinking_marker(self.slopes, self.marker_sunk)
        self.least_squares_dot = view.dots(best, "optimum", z=DOT + 1)
        self.least_squares_name = view.callout("least squares", self.least_squares, "optimum")
        self.truth_name = view.callout("pretend truth", self.least_squares, "optimum")
        self.refits = view.dots(
            lambda: view.on_floor(self.simulation.refits(self.strength())),
            "fit",
            radius=Radius.TINY,
            opacity=0.75,
            z=LINE,
        )
        self.bowl_names = view.bowl_names()
        self.constraint = view.constraint(self.radius, self.norm_power)
        self.contour = view.contour_through(
            lambda: lerp(self.least_squares, self.slopes(), self.contour_grown())
        )
        self.method_name = view.callout(
            lambda: "ridge" if self.norm_power() > 1.5 else "lasso", self.slopes, "fit"
        )
        self.parts = view.singular_parts(self.strength)
        self.bias = view.arrow(best, lambda: view.on_floor(self.slopes()), "column", width=Width.HEAVY)

    def _make_side_panels(self) -> None:
        visited = [
            *self.simulation.example_refits(),
            *(self.least_squares + self.simulation.equal_cost_steps()),
        ]
        self.predictions = PredictionPlot(
            self.stage, self.side, self.rows, self.table, slopes=self.slopes, visited=visited
        )
        self.section = CrossSection(self.stage, self.side, self.view)
        penalties = np.geomspace(self.lasso_sweep.start / 10, 2 * penalised.lasso_limit(self.table), 200)
        self.lasso_paths = SlopeChart(
            self.stage, self.side, "lasso slopes", self.lasso_at, penalties=penalties, penalty=self.strength
        )
        self.errors = ErrorChart(self.stage, self.side, self.simulation, self.tradeoff, self.strength)

    def _make_readouts(self) -> None:
        self.slope_readouts = [
            Readout(math("β_1"), lambda: self.slopes()[0], "fit", like=self.simulation.reach),
            Readout(math("β_2"), lambda: self.slopes()[1], "fit", like=self.simulation.reach),
        ]
        widest = f"{number(self.penalties[1])}0"
        self.strength_readout = Readout(LAMBDA, lambda: number(self.strength()), "column", like=widest)

    def ridge_at(self, penalty: Floats | float) -> Floats:
        return ridge(self.table, penalty=penalty)

    def lasso_at(self, penalty: Floats | float) -> Floats:
        return lasso(self.table, penalty=penalty)

    @beat
    def trough(self) -> None:
        """The loss has a long valley, and refits to simulated tables scatter along it."""
        scatter = PredictorPlot(self.stage, self.layout.body, self.pair, self.rows).shown()
        self.say(
            f"Two predictors have correlation {self.pair.written_correlation}. Can we trust their slopes?"
        )
        self.note(self.rows_drawn_note(self.rows.n))
        self.play(draw(scatter.points), run_time=Duration.LONG)
        self._map_the_rss(in_place_of=scatter)
        self._step_across_and_along()
        self._refit_with_fresh_noise()

    def _map_the_rss(self, in_place_of: PredictorPlot) -> None:
        view = self.view
        self.say(f"Map the {tint('residual', 'RSS')}, the sum of squared residuals, for each pair of slopes.")
        self.note(STANDARDISED, self.rows_drawn_note(self.rows.n))
        typical_rss = self.table.rows * self.simulation.sigma**2
        rss = Readout("RSS", lambda: self.table.rss(self.slopes()), "residual", like=typical_rss)
        self.readouts(*self.slope_readouts, rss)
        steps = self.simulation.equal_cost_steps()
        view.frame_round(
            self.simulation.refits(0), self.least_squares + steps, self.least_squares - steps
        ).finish()
        self.play(
            hide(in_place_of).during(0, 0.4), show(self.predictions).during(0.5, 1), run_time=Duration.SHORT
        )
        self.play(
            show(view, view.contours).during(0, 0.6),
            show(self.least_squares_dot, self.least_squares_name).during(0.6, 1),
        )

    def _step_across_and_along(self) -> None:
        view = self.view
        if self.has_narrow_valley:
            self.say("A short step across the valley costs as much as a long walk along it.")
        else:
            self.say("Step away from the bottom in any direction, and the RSS rises.")
        across, along = self.least_squares + self.simulation.equal_cost_steps()
        bottom = view.on_floor(self.least_squares)
        step_across = view.arrow(bottom, view.on_floor(across), "ink")
        step_along = view.arrow(bottom, view.on_floor(along), "ink")
        contour = view.contour_through(across).outline
        self.play(
            show(self.marker).during(0, 0.1),
            self.slopes.to(across),
            draw(step_across),
            run_time=Duration.SHORT,
        )
        self.play(self.slopes.to(self.least_squares), run_time=Duration.BRIEF)
        self.play(self.slopes.to(along), draw(step_along), run_time=Duration.MEDIUM)
        self.play(draw(contour))
        self.finish_reading()
        self.play(
            self.slopes.to(self.least_squares),
            hide(step_across, step_along, contour),
            run_time=Duration.BRIEF,
        )

    def _refit_with_fresh_noise(self) -> None:
        plot = self.predictions
        refits = tint("fit", "refits")
        if self.has_narrow_valley:
            self.say(f"Pretend this fit is true. With fresh noise, the {refits} scatter along the valley.")
        else:
            self.say(f"Pretend this fit is true. With fresh noise, the {refits} scatter.")
        self.note(f"{SIMULATED_TABLES} tables are simulated.", self.rows_drawn_note(self.rows.n))
        self.readouts(*self.slope_readouts)
        self.play(hide(self.least_squares_name), run_time=Duration.BRIEF)
        self.meanwhile(show(self.truth_name))

        self.view.bottom.set(self.slopes)
        residuals = Signal(self.rows.y - plot.predicted())
        plot.y.set(lambda: plot.predicted() + residuals())
        examples = self.simulation.example_refits()
        fresh_residuals = self.simulation.fresh_residuals(self.rows.x, draws=len(examples))
        for slopes, fresh in zip(examples, fresh_residuals, strict=True):
            refit = self.slopes.to(slopes) & residuals.to(fresh)
            self.play(refit.during(0, 0.7), run_time=Duration.SHORT)
        back_to_the_table = self.slopes.to(self.least_squares) & plot.y.to(self.rows.y)
        self.play(draw(self.refits), back_to_the_table, hide(self.marker), run_time=Duration.LONG)
        self.view.bottom.set(self.least_squares)

    @beat
    def add_a_bowl(self) -> None:
        """A penalty bowl is added to the bowl of RSS, and the minimum moves."""
        self._raise_the_penalty_bowl()
        self._add_the_heights()

    def _raise_the_penalty_bowl(self) -> None:
        view = self.view
        self.say(
            f"Ridge adds a {tint('column', 'penalty')} for large slopes: a round bowl, of strength {LAMBDA}."
        )
        self.note("Predictors are standardised, and the intercept has no penalty.")
        self.show_formula(RIDGE)
        self.play(hide(self.refits, self.truth_name, self.predictions), run_time=Duration.BRIEF)
        tilt = view.frame_bowls() & view.broadside() & view.box.to(self.centre)
        self.play(tilt, show(view.surface, self.marker).during(0.4, 1), run_time=Duration.MEDIUM)
        self.readouts(self.strength_readout)
        rise = view.penalty.to(self.shown_penalty) & self.strength.to(self.shown_penalty)
        self.play(
            show(view.penalty_bowl, self.bowl_names).during(0, 0.3),
            rise.during(0.2, 1),
            run_time=Duration.LONG,
        )

    def _add_the_heights(self) -> None:
        view = self.view
        section = self.section
        self.say(
            f"Cut through both, and add their heights. The {tint('fit', 'lowest point')} moves towards zero."
        )
        self.play(
            view.box.to(self.main).during(0, 0.7),
            draw(section.trace),
            show(section).during(0.6, 1),
            run_time=Duration.SHORT,
        )
        self.play(section.lifted.to(1.0), fade(0.35, view.penalty_bowl), run_time=Duration.MEDIUM)
        self.slopes.set(lambda: view.problem().optimum)
        self.play(
            view.added.to(1.0),
            show(section.sum_curve, section.lowest_point).during(0, 0.2),
            show(section.sum_name).during(0.8, 1),
            run_time=Duration.LONG,
        )
        self.slopes.set(lambda: self.ridge_at(self.strength()))

    @beat
    def circle(self) -> None:
        """From above, the same point is where a contour of RSS touches a circle."""
        view = self.view
        self.say(f"Every pair of slopes on this {tint('column', 'circle')} pays the same penalty.")
        self.readouts(self.strength_readout, *self.slope_readouts)
        self.play(
            hide(self.section, self.section.trace, self.bowl_names, view.surface).during(0, 0.5),
            show(view.penalty_bowl),
            self.marker_sunk.to(1.0),
        )
        self.play(draw(*self.constraint), view.added.to(0.0), view.box.to(self.centre))
        touching_contour = view.loss.contours(view.loss.excess(self.slopes()))
        self.play(
            view.from_above() & view.frame_round(norm_ball(self.radius()), touching_contour),
            hide(view.penalty_bowl).during(0.4, 0.9),
            show(self.least_squares_name).during(0.8, 1),
            run_time=Duration.LONG,
        )

        self.say(f"Grow an {tint('residual', 'RSS contour')}. It first touches the circle at ridge’s answer.")
        self.contour_grown.set(0.0)
        self.play(
            show(self.contour).during(0, 0.1),
            self.contour_grown.to(1.0),
            show(self.method_name).during(0.85, 1),
            run_time=Duration.LONGER,
        )

    @beat
    def sweep(self) -> None:
        """As λ sweeps, the slopes trace their paths and each singular direction shrinks."""
        self._trace_the_ridge_paths()
        self._shrink_the_singular_parts()

    def _trace_the_ridge_paths(self) -> None:
        view = self.view
        penalties = self.penalties[self.penalties < 4 * self.table.singular_values.max() ** 2]
        paths = SlopeChart(
            self.stage, self.side, "ridge slopes", self.ridge_at, penalties=penalties, penalty=self.strength
        )
        trail = view.path(
            view.on_floor(self.ridge_at(np.append(0, self.penalties))), width=Width.THIN, dash="dashed"
        )
        self.say(f"Raise {LAMBDA}, and the circle shrinks, though never to nothing.")
        widest_circle = norm_ball(float(norm(self.least_squares)))
        widen = view.frame_round(widest_circle, 1.8 * self.least_squares, pad=0.03) & view.box.to(self.main)
        rewind = widen & self.strength.to(paths.weakest, geometric)
        self.play(rewind.during(0, 0.75), show(paths, trail).during(0.75, 1), run_time=Duration.MEDIUM)
        near_the_end = penalties[-4]
        self.play(self.strength.to(near_the_end, geometric), run_time=Duration.LONGER)
        self.finish_reading()
        self.play(
            hide(self.constraint, self.contour, self.method_name, paths, trail), run_time=Duration.BRIEF
        )

    def _shrink_the_singular_parts(self) -> None:
        view = self.view
        weakest = self.penalties[0]
        self.say("Split the slopes into a part across the valley and a part along it.")
        self.note("These are the predictors’ singular directions.")
        across, _ = penalised.singular_parts(self.table, penalty=0)
        self.play(
            view.frame_round(np.zeros(2), across, 1.15 * self.least_squares, pad=0.3)
            & view.box.to(self.centre),
            fade(0.55, view.contours),
            self.strength.to(weakest, geometric),
            run_time=Duration.MEDIUM,
        )
        self.strength.set(0.0)
        self.play(draw(self.parts.unshrunk, *self.parts.across))
        self.play(draw(*self.parts.along))

        steep, flat = self.table.singular_values
        if steep > 1.05 * flat:
            self.say("Ridge shrinks most along the valley, where the rows say least.")
        else:
            self.say("Ridge shrinks both parts alike.")
        self.strength.set(weakest)
        self.play(self.strength.to(self.shown_penalty, geometric), run_time=Duration.LONGER)

    @beat
    def diamond(self) -> None:
        """The lasso's diamond is touched at a corner, where a slope is exactly zero."""
        self._turn_the_circle_into_a_diamond()
        self._meet_a_corner()

    def _turn_the_circle_into_a_diamond(self) -> None:
        view = self.view
        self.say(f"The lasso penalises absolute sizes, so the circle becomes a {tint('column', 'diamond')}.")
        self.show_formula(LASSO)
        self.note(STANDARDISED)
        self.readouts()
        radius = float(norm(self.lasso_at(self.lasso_sweep.start), power=1))
        window = view.frame_round(
            norm_ball(radius, power=1), 1.8 * self.least_squares, norm_ball(view.reach / 2), pad=0.03
        )
        self.play(
            hide(self.marker, self.parts.marks).during(0, 0.5),
            show(self.constraint),
            window & view.box.to(self.main),
            run_time=Duration.SHORT,
        )
        self.play(
            self.norm_power.to(1.0),
            self.radius.to(radius),
            self.contour_grown.to(0.0),
            run_time=Duration.MEDIUM,
        )

        self.strength.set(self.lasso_sweep.start)
        self.slopes.set(lambda: self.lasso_at(self.strength()))
        self.radius.set(lambda: float(norm(self.slopes(), power=1)))
        self.readouts(self.strength_readout, *self.slope_readouts)
        self.play(
            self.contour_grown.to(1.0),
            show(self.contour, self.lasso_paths).during(0, 0.4),
            show(self.marker, self.method_name).during(0.8, 1),
            run_time=Duration.MEDIUM,
        )

    def _meet_a_corner(self) -> None:
        end = self.lasso_sweep.end
        is_zero = np.abs(self.lasso_at(end)) <= 1e-12 * self.view.reach
        if is_zero.all():
            self.say(f"Raise {LAMBDA}, and the contour meets a corner: both slopes are exactly zero.")
        else:
            dropped = math(f"β_{is_zero.argmax() + 1}")
            self.say(f"Raise {LAMBDA}, and the contour meets a corner: {dropped} is exactly zero.")
        self.play(self.strength.to(end, geometric), run_time=Duration.LONGER)

    @beat
    def steadier(self) -> None:
        """On the same simulated tables, ridge trades spread for bias."""
        self._trade_spread_for_bias()
        if not self.tradeoff.bias_pays:
            self.say(f"Here bias hardly pays: no {LAMBDA} cuts the total error by even 1%.")
        elif self.tradeoff.rises_again:
            self.say("A little bias lowers the total error. Too much raises it again.")
        else:
            self.say("A little bias lowers the total error.")
        self.play(self.strength.to(self.tradeoff.best, geometric), run_time=Duration.LONG)

    def _trade_spread_for_bias(self) -> None:
        view = self.view
        spread = tint("fit", "spread")
        bias = tint("column", "bias")
        self.say(f"Back to ridge. Its refits have less {spread}, but drift off the truth: that is {bias}.")
        self.note("Faint dots are least squares, on the same simulated tables.")
        self.show_formula(math('"total"^2 = column("bias")^2 + fit("spread")^2'))
        self.readouts()
        self.play(
            hide(self.marker, self.method_name, self.least_squares_name),
            hide(self.contour, self.constraint, self.lasso_paths),
            run_time=Duration.BRIEF,
        )
        self.strength.set(0.0)
        self.slopes.set(lambda: self.ridge_at(self.strength()))
        unpenalised = self.simulation.refits(0)
        faint_dots = view.dots(
            view.on_floor(unpenalised), "optimum", radius=Radius.TINY, opacity=0.3, z=LINE - 1
        )
        self.play(
            view.frame_round(unpenalised, self.simulation.refits(self.errors.strongest), pad=0.01),
            fade(0.3, view.contours),
            show(self.refits, faint_dots, self.bias, self.truth_name, self.errors).during(0.4, 1),
            run_time=Duration.SHORT,
        )
        self.strength.set(self.errors.weakest)
        self.play(self.strength.to(self.errors.strongest, geometric), run_time=Duration.LONGER)

    @beat
    def held_out(self) -> None:
        """Cross-validation chooses λ by the error on held-out rows."""
        rows = self.pair.rows.sample(MOST_HELD_OUT, keep_influential=False)
        folds = Folds.of(rows.x, rows.y, parts=self.folds, seed=self.seed)
        curve = ValidationCurve.of(folds, self.penalties)
        chart = HeldOutChart(self.stage, self.side, curve, self.strength)
        plot = FoldPlot(
            self.stage, self.layout.body, folds, self.y_name, penalties=curve.penalties, penalty=self.strength
        )

        self.say(
            f"In practice the truth is unknown, so test predictions on {tint('residual', 'held-out rows')}."
        )
        self.show_formula(RIDGE)
        self.note(self.rows_used_note(rows.n), self.rows_drawn_note(len(plot.rows)))
        self.play(hide(self.view, self.errors), run_time=Duration.BRIEF)
        self.strength.set(chart.weakest)
        self.play(show(plot), show(plot.band).during(0.5, 1), run_time=Duration.SHORT)
        self.play(plot.turn.to(1.0))
        self.play(plot.turn.to(float(len(folds))), run_time=Duration.LONGER)

        self.say(f"This is cross-validation. Try every {LAMBDA}, and keep the one that misses least.")
        self.note(f"The best {LAMBDA} for predictions need not be the best for slopes.")
        self.readouts(self.strength_readout)
        self.play(
            hide(plot.band),
            plot.box.to(self.main).during(0, 0.7),
            show(chart).during(0.7, 1),
            run_time=Duration.SHORT,
        )
        self.play(
            self.strength.to(chart.strongest, geometric),
            chart.traced.to(chart.strongest, geometric),
            run_time=Duration.LONG,
        )
        self.play(self.strength.to(curve.best, geometric), run_time=Duration.MEDIUM)

        if curve.penalty_pays:
            saved = percent(self.simulation.spread_saved(curve.best))
            self.say(f"Ridge’s slopes are biased, but steadier: they have {saved} less spread.")
        else:
            self.say("No penalty gains even 0.1% on the held-out rows, so least squares will do.")
        self.note(STANDARDISED, "Small dots are simulated refits.")
        self.readouts(self.strength_readout, *self.slope_readouts)
        self._arrange_the_closing_map(curve.best)
        self.play(hide(plot, chart).during(0, 0.4), show(self.view).during(0.5, 1), run_time=Duration.SHORT)

    def _arrange_the_closing_map(self, penalty: float) -> None:
        """While the map is hidden, set ridge's refits beside those of least squares."""
        self.norm_power.set(2.0)
        hide(self.truth_name, self.bias).finish()
        show(self.least_squares_name, self.method_name, self.marker).finish()
        self.view.frame_round(self.simulation.refits(0), self.simulation.refits(penalty), pad=0.01).finish()
        self.view.box.set(self.centre)
