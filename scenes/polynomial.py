"""Polynomial fits and overfitting. Render it with `manim render scenes/polynomial.py`."""

from collections.abc import Callable
from typing import Annotated, SupportsFloat

import numpy as np
from msgspec import Meta
from olsanim.scenes.figures.polynomial.basis_plots import DesignColumn, DesignMatrix, LegendreBars
from olsanim.scenes.figures.polynomial.curve_plot import CurvePlot
from olsanim.scenes.figures.polynomial.loss_plot import LossByDegree
from olsanim.scenes.figures.polynomial.simulated_fits import SimulatedFits

from ols_core.lessons.polynomial import DegreeComparison, compare_degrees
from olsanim.data import Dataset
from olsanim.stage.kit import (
    Duration,
    Lesson,
    Mark,
    Readout,
    Seed,
    Signal,
    Tween,
    beat,
    count,
    draw,
    geometric,
    hide,
    math,
    show,
    span,
    steady,
    tint,
)

MOST_ROWS = 1000
SIMULATED_TABLES = 24
HELD_OUT = tint("rival", "held-back")
TRAINING_LOSS = tint("residual", "training loss")
PENALTY = tint("column", "penalty")
X = math("x")
U = math("column(u)")
LINE = "fit(hat(y)) = fit(β_0) + fit(β_1) thin column(u)"
SQUARE = "fit(β_2) thin column(u^2)"


class PolynomialFit(Lesson):
    """A curve is still linear least squares, and too many columns fit the noise."""

    title = "Curves and overfitting"
    formula = math("fit(hat(y)) = fit(β_0) + fit(β_1) thin data(x)")
    order = 15
    default_data = "curved"

    max_degree: Annotated[int, Meta(ge=2, le=20), "the highest degree to try"] = 12
    seed: Annotated[Seed, "chooses the held-back rows and the simulated noise"] = 6

    def setup(self) -> None:
        self.rows, self.comparison = self.fit_every_degree()
        self.curves = self.comparison.curves
        self.highest_degree = self.comparison.highest_degree
        self.degree = Signal(1.0)
        self.main, self.side = self.layout.body.split(0.56, 0.44)
        self.plot = CurvePlot(
            self.stage, self.layout.body, self.rows, self.comparison.split, self.curve_opacity
        ).shown()
        self.make_parabola_figures()
        self.loss_plot = LossByDegree(self.stage, self.side, self.comparison, self.degree)
        self.make_simulated_fits()
        self.make_readouts()

    def fit_every_degree(self) -> tuple[Dataset, DegreeComparison]:
        """To the user's rows or, if they cannot fix a curve, to the lesson's own. The footnote says which."""
        rows = self.data.first_predictor().sample(MOST_ROWS)
        comparison = compare_degrees(rows.x[:, 0], rows.y, max_degree=self.max_degree, seed=self.seed)
        if comparison is not None:
            self.standing_note(self.first_predictor_note(), self.rows_used_note(rows.n))
            return rows, comparison
        self.standing_note(f"Simulated: too few distinct {X}.")
        rows = Dataset.builtin(PolynomialFit.default_data)
        comparison = compare_degrees(rows.x[:, 0], rows.y, max_degree=self.max_degree, seed=self.seed)
        assert comparison is not None
        return rows, comparison

    def make_parabola_figures(self) -> None:
        """`beta` scales the columns 1, u and u². It starts as the best line."""
        line = self.curves.fits[1]
        self.parabola = self.curves.fits[2]
        self.powers = self.parabola.powers(self.plot.everywhere)
        self.beta = Signal(np.append(line.power_coefficients(), 0))
        self.matrix = DesignMatrix(
            self.stage, self.side, self.parabola, self.comparison.training_x, self.beta
        )
        self.end_labels = self.plot.end_labels()
        without_square = self.parabola.power_coefficients() * (1, 1, 0)
        self.square_term = self.plot.added_term(math(f"+ {SQUARE}"), self.powers @ without_square)

    def make_simulated_fits(self) -> None:
        """Of a degree that is too low, if there is one, of the best degree, and of the highest."""
        best = self.curves.best_degree
        too_low = 1 if best > 1 else 0
        degrees = sorted({too_low, best, self.highest_degree})
        simulation = self.comparison.simulation(draws=SIMULATED_TABLES, seed=self.seed)
        self.refits = SimulatedFits(self.stage, self.layout.body, self.plot, simulation, degrees)

    def make_readouts(self) -> None:
        self.typical_loss = float(self.curves.training[1:].max()) or self.comparison.variance
        self.degree_readout = Readout("degree", lambda: str(self.nearest_degree()), "column")
        self.training_readout = self.training_loss_readout(
            lambda: self.curves.training[self.nearest_degree()]
        )

    def training_loss_readout(self, loss: Callable[[], SupportsFloat]) -> Readout:
        return Readout("training loss", loss, "residual", self.typical_loss)

    def held_out_loss_readout(self, loss: Callable[[], SupportsFloat]) -> Readout:
        return Readout("held-back loss", loss, "rival", self.typical_loss)

    def loss_text(self, loss: SupportsFloat) -> str:
        return steady(float(loss), self.typical_loss)

    def nearest_degree(self) -> int:
        return round(self.degree())

    def curve_opacity(self) -> float:
        """Between two degrees there is no fit, so the curve fades there."""
        return float(1 - 0.5 * np.sin(np.pi * self.degree()) ** 2)

    def step_to_degree(self, target: int) -> Tween:
        """It pauses at each degree on the way."""
        current = self.nearest_degree()
        steps = max(1, abs(target - current))
        return self.degree.through(*np.linspace(current, target, steps + 1)[1:].tolist())

    @beat
    def add_a_column(self) -> None:
        """A squared column bends the line. The fit only scales and adds columns, so it is still linear."""
        self.plot.heights.set(lambda: self.powers @ self.beta())
        self.hold_out_rows_and_fit_a_line()
        self.show_the_columns()
        self.add_up_the_columns()

    def hold_out_rows_and_fit_a_line(self) -> None:
        plot = self.plot
        rows = count(len(self.comparison.split.held_out), "row")
        self.say(
            f"Can least squares fit a curve? First {tint('rival', 'hold back')} {rows}, for a test later."
        )
        self.play(draw(plot.training_dots, plot.held_out_dots), run_time=Duration.MEDIUM)
        self.play(hide(plot.held_out_dots), show(plot.held_out_rings), run_time=Duration.SHORT)
        self.play(plot.lifted.to(1.0).during(0.3, 1), run_time=Duration.MEDIUM)

        self.say(f"Fit a line to the rest. Its {TRAINING_LOSS} is the average squared miss.")
        self.readouts(self.training_loss_readout(lambda: self.parabola.power_loss(self.beta())))
        self.play(
            draw(plot.curve).during(0, 0.6),
            draw(plot.training_residuals).during(0.5, 1),
            run_time=Duration.LONG,
        )

    def show_the_columns(self) -> None:
        matrix = self.matrix
        self.say(f"Rescale {X} to {U}. The line uses two columns of numbers, and each is a shape.")
        self.show_formula(math(LINE))
        self.note(f"A few rows of {math('X')}, with {math('u')} running from −1 to 1.")
        self.play(self.plot.box.to(self.main), show(self.end_labels), run_time=Duration.SHORT)
        self.play(show(matrix, matrix.ones.entries, matrix.linear.entries), run_time=Duration.BRIEF)
        self.graph(matrix.ones)
        self.graph(matrix.linear)

        self.say(f"Square {U} for a third column: a shape that bends.")
        self.show_formula(math(f"{LINE} + {SQUARE}"))
        self.play(
            matrix.enclosed.to(3.0), show(matrix.square.entries).during(0.5, 1), run_time=Duration.SHORT
        )
        self.graph(matrix.square)

    def graph(self, column: DesignColumn) -> None:
        self.play(show(column.graph).during(0, 0.2), column.plotted.to(1.0), run_time=Duration.MEDIUM)

    def add_up_the_columns(self) -> None:
        best = self.parabola.power_coefficients()
        constant_only = best * (1, 0, 0)
        linear_term = self.plot.added_term(math("+ fit(β_1) thin u"), self.powers @ constant_only)
        self.say(
            f"The fit only scales each shape and adds them up. So it is still linear in {math('fit(β)')}."
        )
        self.play(
            show(self.matrix.coefficients),
            hide(self.plot.training_residuals),
            self.beta.to(constant_only),
            run_time=Duration.MEDIUM,
        )
        self.wait(Duration.BRIEF)
        self.play(show(linear_term).during(0, 0.2), self.beta.to(best * (1, 1, 0)), run_time=Duration.MEDIUM)
        self.wait(Duration.BRIEF)
        self.play(hide(linear_term), run_time=Duration.BRIEF)
        self.play(show(self.square_term).during(0, 0.2), self.beta.to(best), run_time=Duration.LONG)

        if self.comparison.square_helps:
            before = self.loss_text(self.curves.training[1])
            after = self.loss_text(self.curves.training[2])
            self.say(f"The new column cuts the loss from {before} to {after}.")
        else:
            self.say("Here the new column adds little.")

    @beat
    def raise_the_degree(self) -> None:
        """Each further column lowers the training loss, or leaves it."""
        plot = self.plot
        training = self.loss_plot.training
        self.degree.set(2.0)
        plot.heights.set(lambda: self.comparison.curve_between(self.degree(), plot.everywhere))
        self.say(
            f"Add higher powers. The {TRAINING_LOSS} never rises, since a new column can be left unused."
        )
        self.note(f"The degree is the highest power of {math('u')}, the rescaled {X}.")
        self.show_formula(math(f"{LINE} + {SQUARE} + fit(β_3) thin column(u^3) + …"))
        self.readouts(self.degree_readout, self.training_readout)
        self.play(
            hide(self.matrix, self.square_term, self.end_labels).during(0, 0.5),
            show(self.loss_plot, training.line, training.marker, plot.training_residuals).during(0.5, 1),
            run_time=Duration.SHORT,
        )
        steps = max(1, self.highest_degree - 2)
        self.play(
            self.step_to_degree(self.highest_degree),
            show(training.name).during(0.9, 1),
            run_time=min(steps * Duration.SHORT, Duration.LONGEST),
        )
        self.loss_plot.reached.set(self.highest_degree)

    @beat
    def held_back(self) -> None:
        """Rows that the fit never saw choose the degree."""
        plot = self.plot
        held_out = self.loss_plot.held_out
        self.say(f"Now bring in the {HELD_OUT} rows, which no fit has seen.")
        self.note()
        held_out_readout = self.held_out_loss_readout(lambda: self.curves.held_out[self.nearest_degree()])
        self.readouts(self.degree_readout, self.training_readout, held_out_readout)
        self.play(hide(plot.training_residuals).during(0, 0.3), plot.lifted.to(0.0), run_time=Duration.MEDIUM)
        self.play(draw(plot.held_out_residuals), run_time=Duration.SHORT)

        if self.comparison.overfits:
            self.say(
                f"Degree {self.highest_degree} has learnt the noise, and misses the new rows: it overfits."
            )
        else:
            self.say(f"On these rows, degree {self.highest_degree} hardly overfits.")
        self.play(
            draw(held_out.line), show(held_out.marker, held_out.name).during(0.8, 1), run_time=Duration.LONG
        )

        best = self.curves.best_degree
        band = tint("rival", "band")
        steps = max(1, self.highest_degree - best)
        self.say(f"Degrees in the {band} predict about equally well. Take the simplest: degree {best}.")
        self.note("Band: the lowest held-back loss, plus one standard error.")
        self.play(show(self.loss_plot.standard_error_band()), run_time=Duration.BRIEF)
        self.play(self.step_to_degree(best), run_time=min(steps * Duration.BRIEF, Duration.LONGER))
        self.play(draw(*self.loss_plot.pointer(best)), run_time=Duration.BRIEF)
        self.wait(Duration.SHORT)

    @beat
    def resample(self) -> None:
        """Refits to fresh noise: low degrees have bias, and high ones spread, above all outside the data."""
        plots = self.refits.of_degree
        truth_label = plots[self.curves.best_degree].truth_label()
        self.say(f"Call that fit {tint('optimum', 'the truth')}. Add fresh noise, refit, and repeat.")
        self.note(f"{SIMULATED_TABLES} simulated tables, with the same {X} values.")
        self.readouts()
        self.play(
            hide(self.plot, self.loss_plot).during(0, 0.5),
            show(self.refits, truth_label).during(0.5, 1),
            run_time=Duration.SHORT,
        )
        self.play(self.refits.tables.to(4.0).steadily(), run_time=Duration.LONG)
        self.play(self.refits.tables.to(float(SIMULATED_TABLES)).steadily(), run_time=Duration.LONG)

        lowest = min(plots)
        bias = plots[lowest].bias()
        undrawn_averages = {degree: plot.average_fit() for degree, plot in plots.items()}
        if lowest < self.curves.best_degree:
            self.say(f"Degree {lowest} misses the same way each time. That is {tint('residual', 'bias')}.")
            self.play(draw(*bias, undrawn_averages.pop(lowest)), run_time=Duration.MEDIUM)

        self.say(f"Degree {self.highest_degree} is right on average, but its fits vary more. That is spread.")
        self.note("Simulated. Thick line: average fit. Bar: ± 2 spreads (SDs).")
        self.play(draw(*undrawn_averages.values()), hide(truth_label), run_time=Duration.MEDIUM)
        self.measure_the_spread(clearing=bias)

    def measure_the_spread(self, clearing: list[Mark]) -> None:
        """First among the rows, and then just outside them."""
        plots = self.refits.of_degree
        x = self.comparison.training_x
        bar_x = Signal(float(np.quantile(x, 0.8, method="nearest")))
        self.play(*(draw(*plot.spread_bar(bar_x)) for plot in plots.values()), run_time=Duration.MEDIUM)

        _, outside = span(x, 0.1)
        spread = plots[self.highest_degree].spread_text(outside)
        self.say(
            f"Move the bar just outside the data, and degree {self.highest_degree}’s spread is {spread}."
        )
        self.play(
            *(show(plot.data_range()) & plot.zoom_out() for plot in plots.values()),
            hide(clearing),
            run_time=Duration.MEDIUM,
        )
        self.play(bar_x.to(outside), run_time=Duration.LONG)
        self.wait(Duration.SHORT)

    @beat
    def penalty(self) -> None:
        """The highest degree is kept, and tamed by a ridge penalty that is hardest on the wiggles."""
        comparison = self.comparison
        fit = comparison.highest_fit
        penalty = Signal(0.0)
        bars = LegendreBars(self.stage, self.side, fit, penalty, comparison.penalties)
        self.degree.set(float(fit.degree))
        self.plot.heights.set(lambda: fit.curve(self.plot.everywhere, penalty=penalty()))

        self.say(
            f"Can degree {fit.degree} be tamed? It is a sum of ever wigglier {tint('column', 'shapes')}."
        )
        self.note("These shapes, Legendre’s, give the same fit as powers.")
        self.readouts(
            self.training_loss_readout(lambda: fit.training_error(penalty=penalty())),
            self.held_out_loss_readout(lambda: comparison.penalised_error(penalty())),
        )
        self.show_formula(
            f"{math('fit(hat(y)) =')} sum of {tint('fit', 'amount')} × {tint('column', 'shape')}"
        )
        self.play(
            hide(self.refits).during(0, 0.5), show(self.plot, bars).during(0.5, 1), run_time=Duration.SHORT
        )
        self.play(draw(*bars.shapes), show(bars.bars).during(0.6, 1), run_time=Duration.LONG)

        self.say(f"Turn up a {PENALTY} on the wiggly shapes, and the fit leans on the smooth ones.")
        self.show_formula(f"minimise  {TRAINING_LOSS} + {tint('column', 'penalty for wiggles')}")
        self.note("A ridge penalty that is heavier for wigglier shapes.")
        penalty.set(float(comparison.penalties.min()))
        self.play(penalty.to(float(comparison.penalties.max()), geometric), run_time=Duration.LONGEST)

        self.say_what_the_best_penalty_does()
        self.play(penalty.to(comparison.best_penalty, geometric), run_time=Duration.LONG)

        self.say("So least squares can fit curves. Judge them on rows they have not seen.")
        self.play(
            hide(bars).during(0, 0.4),
            self.plot.box.to(self.layout.body).during(0.2, 1),
            run_time=Duration.MEDIUM,
        )

    def say_what_the_best_penalty_does(self) -> None:
        if not self.comparison.penalty_helps:
            self.say(f"Here there is little to tame: even the best penalty barely helps the {HELD_OUT} loss.")
            return
        best = self.curves.best_degree
        penalised = self.loss_text(self.comparison.penalised_error(self.comparison.best_penalty))
        simple = self.loss_text(self.curves.held_out[best])
        self.say(f"The best penalty cuts the {HELD_OUT} loss to {penalised}. Degree {best} had {simple}.")
        self.note("Tuned on the held-back rows, so their loss is optimistic.")
