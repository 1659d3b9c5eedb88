"""Least squares as a projection. Render it with `manim render scenes/projection.py`."""

from typing import Annotated

import numpy as np
from olsanim.scenes.figures.projection import formulas
from olsanim.scenes.figures.projection.column_space import ORIGIN, Column, ColumnSpace
from olsanim.scenes.figures.projection.constructions import (
    ColumnsAtFit,
    Contact,
    FallingDot,
    LinearCombination,
    face_under_y,
    right_triangle,
)
from olsanim.scenes.figures.projection.staircase import Staircase, axes_flight, turns_keeping_right
from olsanim.scenes.figures.projection.sums_of_squares import CentredTriangle, DeviationBars, Squares
from olsanim.scenes.figures.projection.three_rows import RESIDUAL_NAMES, PredictionsPlot, ThreeRowsPlot
from olsanim.scenes.figures.projection.trial_lines import Spiral, beside_fit, clearest_wrong_line

from ols_core.arrays import Floats, Indices
from ols_core.lessons.projection import GrowingTable, clearest_rows
from ols_core.projection import share_without_first
from olsanim.errors import UserError
from olsanim.stage.kit import (
    Derived,
    Duration,
    Lesson,
    Mark,
    Readout,
    Signal,
    Switch,
    beat,
    draw,
    fade,
    geometric,
    hide,
    math,
    number,
    percent,
    show,
    tint,
)

Y = math("data(y)")
E = math("residual(e)")
X = math("column(x)")
ONES = math("column(bold(1))")
R_SQUARED = math("R^2")
THETA = math("θ")
PLANE = tint("column", "plane")


class Projection(Lesson):
    """See the fit as the shadow of y on the plane of the columns."""

    title = "Projection onto the column space"
    formula = math("fit(hat(y)) = fit(β_0) + fit(β_1) thin data(x)")
    order = 3

    rows: Annotated[tuple[int, int, int] | None, "the three rows to open with; by default, the clearest"] = (
        None
    )

    def setup(self) -> None:
        listed = np.flatnonzero(np.isin(self.data.row_numbers, self.drawn.row_numbers))
        self.table = GrowingTable.of(self.data.fit, first=self._opening_rows(listed), then=listed)
        self.has_several_predictors = len(self.data.x_names) > 1
        self.beta: Switch[Floats] = Switch(np.zeros(2))
        self.mixed = Signal(0.0)  # how far x has turned into the best mix of all the predictors
        self._make_panels()
        self._make_constructions()
        self._make_readouts()

    def _opening_rows(self, listed: Indices) -> Indices:
        x = self.data.x[:, 0]
        if self.rows is None:
            return listed[clearest_rows(x[listed], self.data.y[listed])]
        numbers = self.data.row_numbers
        three = np.flatnonzero(np.isin(numbers, self.rows))
        if len(three) != 3:
            raise UserError(
                f"rows needs three different rows in use, from {numbers.min()} to {numbers.max()}."
            )
        if not np.ptp(x[three]):
            raise UserError(
                f"Those rows have the same {self.data.x_names[0]!r}, so they span no plane. Change one."
            )
        return three[np.argsort(x[three])]

    def _make_panels(self) -> None:
        share = 0.57 if self.layout.is_tall else 0.69
        main, self.side = self.layout.body.split(share, 1 - share)
        self.plot = ThreeRowsPlot(
            self.stage, self.layout.body, self.drawn, self.table, beta=self.beta
        ).shown()
        self.vectors = Derived(
            lambda: self.table.vectors(self.plot.joined(), lifted=self.plot.lifted(), mixed=self.mixed())
        )
        self.space = ColumnSpace(self.stage, main, self.vectors, beta=self.beta, axes=self.table.axes).shown()
        self.full_plot: ThreeRowsPlot | PredictionsPlot = self.plot
        if self.has_several_predictors:
            self.full_plot = PredictionsPlot(self.stage, self.side, self.plot, self.data.fit.coefficients)

    def _make_constructions(self) -> None:
        """These are all drawn on the three opening rows."""
        space = self.space
        self.y_plumb_line = space.plumb_line(self.vectors().y, "data")
        self.x_plumb_line = space.plumb_line(space.x.tip(), "column")
        self.ones_plumb_line = space.plumb_line(space.ones.tip(), "column")

        self.wrong_line = clearest_wrong_line(space)
        self.residual_steps = Staircase(
            self.plot,
            space,
            lines=self.plot.opening_residuals,
            start=space.tip,
            turns=turns_keeping_right(space, self.vectors().predictions(self.wrong_line), space.home_basis),
            names=RESIDUAL_NAMES,
            colour="residual",
        )
        self.residual_box = self.residual_steps.box()

        self.contact = Contact(space)
        self.right_angle = space.right_angle_at_fit(space.tail)
        self.right_triangle = right_triangle(space)
        self.columns_at_fit = ColumnsAtFit(space)
        self.falling_dot = FallingDot(space)
        self.derivation = formulas.derivation(self.stage, self.side)

    def _make_readouts(self) -> None:
        typical_intercept, typical_slope = self.space.multiples
        self.intercept = Readout("intercept", lambda: self.beta()[0], "fit", like=typical_intercept)
        self.slope = Readout("slope", lambda: self.beta()[1], "fit", like=typical_slope)
        self.distance = Readout(
            f"length of {math('e')}",
            lambda: self.vectors().distance(self.beta()),
            "residual",
            like=self.vectors().residual_length,
        )
        self.row_count = Readout(
            "rows", lambda: f"{np.ceil(self.plot.joined()):,.0f}", like=f"{self.data.n:,}"
        )
        self.angle = Readout(
            THETA, lambda: f"{self.vectors().angle_from(self.space.tail()):.1f}°", like="88.8°"
        )
        self.squared_cosine = Readout(
            math("cos^2 θ"), lambda: self.vectors().r_squared(self.space.tail()), "fit", like=0.5
        )

    @beat
    def three_rows(self) -> None:
        """Three rows' y values become one arrow, with an axis for each row. So do the ones and x."""
        self._pick_three_rows()
        self.say(f"Give each row its own axis. Then their three heights make one arrow, {Y}.")
        raised = "They lie on a line, so one row is raised." if self.table.lift else ""
        self.standing_note(self.first_predictor_note(), raised)
        self.note(self.plot.origin_note)
        self._stand_up_the_axes()
        self._build_y_from_its_heights()
        self._draw_the_columns()

    def _pick_three_rows(self) -> None:
        plot = self.plot
        self.say("Where is the right angle in least squares? Start with three rows.")
        self.play(draw(plot.others, plot.three), run_time=Duration.SHORT)
        self.play(fade(0.2, plot.others), run_time=Duration.BRIEF)
        self.play(plot.close_up(), run_time=Duration.MEDIUM)
        self.play(draw(plot.row_lines), show(plot.row_names), run_time=Duration.SHORT)

    def _stand_up_the_axes(self) -> None:
        plot = self.plot
        space = self.space
        axes = axes_flight(plot, space)
        axes.mark.shown()
        self.play(
            plot.box.to(self.side),
            *plot.ruler.swap(),
            show(space.ground).during(0.7, 1),
            run_time=Duration.SHORT,
        )
        self.play(axes.fly(), run_time=Duration.MEDIUM)
        self.play(
            show(space.row_axes, space.axis_names),
            hide(axes.mark),
            draw(plot.heights),
            run_time=Duration.BRIEF,
        )

    def _build_y_from_its_heights(self) -> None:
        space = self.space
        self.show_formula(formulas.y_entries(self.table.opening_y))
        steps = Staircase(
            self.plot,
            space,
            lines=self.plot.height_ends,
            start=space.tail,
            turns=turns_keeping_right(space, ORIGIN, space.basis()),
            names=[number(height) for height in self.table.opening_y],
            colour="data",
        )
        steps.flight.mark.shown()
        self.play(steps.flight.fly(), *steps.name_on_landing(), run_time=Duration.LONG)
        self.play(draw(space.y), show(space.y_name).during(0.5, 1), run_time=Duration.SHORT)
        self.wait(Duration.BRIEF)
        self.finish_reading()
        self.meanwhile(hide(steps.flight.mark, steps.names, self.plot.heights))

    def _draw_the_columns(self) -> None:
        space = self.space
        self.say(f"The column {X} is an arrow too, and so is a column of ones.")
        self.show_formula(formulas.column_entries(self.table.opening_x))
        self.play(show(self.y_plumb_line), run_time=Duration.BRIEF)
        self._draw_column(space.x, self.x_plumb_line)
        self._draw_column(space.ones, self.ones_plumb_line)
        self.play(draw(space.column_guides), run_time=Duration.BRIEF)

    def _draw_column(self, column: Column, plumb_line: list[Mark]) -> None:
        self.play(draw(column.arrow), show(column.name, plumb_line).during(0.6, 1), run_time=Duration.SHORT)

    @beat
    def plane(self) -> None:
        """Turning the two coefficients sweeps out a plane, while the line moves."""
        combination = LinearCombination(self.space, self.beta)
        self._combine_the_columns(combination)
        self._sweep_out_the_plane(combination)

    def _combine_the_columns(self, combination: LinearCombination) -> None:
        space = self.space
        line = tint("fit", "line")
        self.say(f"A {line}’s three predictions are a multiple of {ONES} plus a multiple of {X}.")
        self.note()
        self.show_formula(formulas.COMBINATION)
        self.readouts(self.intercept, self.slope)
        example = space.multiples * (0.7, 1)
        plumb_lines = [*self.y_plumb_line, *self.x_plumb_line, *self.ones_plumb_line]
        self.play(
            hide(plumb_lines, space.ground, space.y, space.y_name).during(0, 0.3),
            space.level.to(1.0),
            space.turn(elevation=66),
            space.reframe(lambda: space.among_columns(example)),
            run_time=Duration.MEDIUM,
        )
        self.play(
            show(self.plot.model, self.plot.predictions, combination.arrows),
            fade(0.5, space.column_arrows),
            run_time=Duration.BRIEF,
        )
        self.play(
            self.beta.to(example * (1, 0)),
            show(combination.intercept_name).during(0.5, 1),
            hide(space.ones.name).during(0.5, 1),
            run_time=Duration.SHORT,
        )
        self.play(self.beta.to(example), show(combination.slope_name).during(0.5, 1), run_time=Duration.SHORT)
        self.play(draw(space.prediction), show(space.tip_name), run_time=Duration.BRIEF)
        self.wait(Duration.SHORT)

    def _sweep_out_the_plane(self, combination: LinearCombination) -> None:
        space = self.space
        spiral = Spiral(space)
        self.say(f"Every possible line lands on one {PLANE}: the column space.")
        self.play(
            self.beta.to(np.zeros(2)),
            space.reframe(space.with_axes),
            hide(combination.parts, space.column_guides),
            show(space.column_arrows, space.column_names),
            run_time=Duration.SHORT,
        )
        space.slab.drawn.set(0.0)
        self.beta.set(spiral.coefficients)
        self.play(
            draw(space.slab),
            show(spiral.trail).during(0.01, 0.1),
            space.turn_home().during(0.65, 1),
            show(space.y, space.y_name).during(0.65, 1),
            run_time=Duration.LONGER,
        )
        self.play(
            self.beta.to(self.wrong_line),
            hide(spiral.trail),
            show(space.y_shadow, space.plane_name),
            run_time=Duration.SHORT,
        )

    @beat
    def gap(self) -> None:
        """y is off the plane, and the components of the gap are the residuals."""
        self._draw_the_gap()
        self._split_the_gap_by_row()

    def _draw_the_gap(self) -> None:
        space = self.space
        self.say(f"But {Y} is off the plane: no line passes through all three points.")
        self.show_formula(formulas.RESIDUAL)
        self.play(
            space.close_in(),
            space.turn(elevation=9),
            hide(space.column_names, space.axis_names),
            run_time=Duration.SHORT,
        )
        self.play(
            draw(space.residual, self.plot.residuals),
            show(space.residual_name).during(0.6, 1),
            run_time=Duration.MEDIUM,
        )
        self.wait(Duration.BRIEF)
        self.play(space.turn_home(), show(space.axis_names), run_time=Duration.SHORT)

    def _split_the_gap_by_row(self) -> None:
        space = self.space
        steps = self.residual_steps
        self.say(f"The gap {E} has one residual along each row’s axis. We want it short.")
        self.show_formula(formulas.SQUARED_LENGTH)
        self.readouts(self.intercept, self.slope, self.distance)
        steps.flight.mark.shown()
        self.play(
            show(self.plot.residual_names).during(0, 0.1),
            hide(space.tip_name, space.residual_name, space.column_arrows).during(0, 0.1),
            steps.flight.fly(),
            run_time=Duration.LONG,
        )
        self.play(show(steps.names, self.residual_box), run_time=Duration.BRIEF)
        self.play(self.beta.to(beside_fit(space, 100)), run_time=Duration.SHORT)
        self.play(self.beta.to(self.wrong_line), run_time=Duration.SHORT)

    @beat
    def nearest(self) -> None:
        """A sphere round y grows until it touches the plane, at a right angle. Any other point is farther."""
        self._grow_the_sphere()
        self._show_the_right_angle()
        self._compare_another_point()

    def _grow_the_sphere(self) -> None:
        space = self.space
        steps = self.residual_steps
        self.say(f"Which point of the plane is nearest? Grow a sphere round {Y} until it touches.")
        self.play(
            hide(steps.flight.mark, steps.names, self.residual_box, self.plot.residual_names),
            hide(space.row_axes, space.axis_names),
            show(space.residual_name, space.tip_name, space.column_arrows, space.column_names),
            space.reframe(space.with_ball),
            run_time=Duration.SHORT,
        )
        self.play(
            show(space.ball).during(0, 0.1),
            space.ball_radius.to(self.vectors().residual_length),
            run_time=Duration.LONG,
        )
        self.play(self.contact.touch(), run_time=Duration.SHORT)
        self.play(
            self.beta.to(self.vectors().coefficients),
            hide(space.tip_name).during(0.7, 1),
            run_time=Duration.MEDIUM,
        )

    def _show_the_right_angle(self) -> None:
        space = self.space
        self.say(f"At the nearest point, {math('fit(hat(y))')}, the gap makes a right angle.")
        self.play(
            space.edge_on(),
            hide(space.column_names, space.plane_name),
            show(space.fit_name),
            show(self.right_angle).during(0.7, 1),
            run_time=Duration.MEDIUM,
        )

    def _compare_another_point(self) -> None:
        space = self.space
        self.say("Any other point is farther, by Pythagoras. So any other line fits worse.")
        self.show_formula(formulas.PYTHAGORAS)
        self.play(
            self.beta.to(beside_fit(space, 0)),
            show(self.right_triangle).during(0, 0.4),
            hide(self.right_angle, space.fit_name, space.prediction, space.column_arrows).during(0, 0.4),
            run_time=Duration.MEDIUM,
        )
        self.wait(Duration.SHORT)
        self.play(
            self.flourish(space.turn_home() & self.beta.to(beside_fit(space, 25))), run_time=Duration.MEDIUM
        )

    @beat
    def normal_equations(self) -> None:
        """The residual is perpendicular to each column, and the hat matrix is the projection."""
        self._slide_the_columns_to_the_fit()
        self._watch_the_dot_products()
        self._derive_the_hat_matrix()

    def _slide_the_columns_to_the_fit(self) -> None:
        space = self.space
        columns = self.columns_at_fit
        self.say(f"At the best line, {E} is perpendicular to both columns.")
        self.show_formula(formulas.PERPENDICULAR)
        self.play(hide(space.ball, self.right_triangle, self.contact.parts), run_time=Duration.BRIEF)
        self.play(
            show(space.prediction, columns.arrows, space.plane_name),
            space.turn_home(),
            space.reframe(space.on_floor),
            self.beta.to(self.vectors().coefficients),
            run_time=Duration.SHORT,
        )
        self.play(
            columns.slid.to(1.0),
            show(columns.right_angles, columns.names, space.fit_name).during(0.8, 1),
            run_time=Duration.MEDIUM,
        )

    def _watch_the_dot_products(self) -> None:
        vectors = self.vectors()
        self.say(f"Only there are both dot products 0: {E} sums to 0, and so does {X} times {E}.")
        self.show_formula(formulas.DOT_PRODUCTS)
        products = Derived(lambda: vectors.residual_dot_products(self.beta()))
        typical_for_ones, typical_for_x = vectors.column_lengths * vectors.residual_length
        self.readouts(
            Readout(math("bold(1) ⋅ e"), lambda: products()[0], "column", like=typical_for_ones),
            Readout(math("x ⋅ e"), lambda: products()[1], "column", like=typical_for_x),
        )
        self.wait(Duration.SHORT)
        only_at_the_fit = [*self.columns_at_fit.right_angles, self.space.fit_name]
        self.play(
            self.beta.to(beside_fit(self.space, 160)),
            hide(only_at_the_fit).during(0, 0.2),
            run_time=Duration.MEDIUM,
        )
        self.play(
            self.beta.to(vectors.coefficients), show(only_at_the_fit).during(0.8, 1), run_time=Duration.MEDIUM
        )

    def _derive_the_hat_matrix(self) -> None:
        self.say(f"Solve these normal equations, and the hat matrix {math('H')} drops {Y} onto the plane.")
        self.show_formula(formulas.NORMAL)
        self.play(hide(self.plot), run_time=Duration.BRIEF)
        for line in self.derivation:
            self.play(show(line).during(0, 0.4), run_time=Duration.MEDIUM)
        self.play(self.falling_dot.fall(), run_time=Duration.MEDIUM)

    @beat
    def all_rows(self) -> None:
        """Every row comes back. Three vectors still span three dimensions, so the picture stays exact."""
        space = self.space
        self._bring_back_every_row()
        if self.has_several_predictors:
            self._bring_in_every_predictor()

        if self.vectors().residual_length:
            self.say(f"{Y}, {X} and {ONES} span at most three dimensions, so the picture is exact.")
        else:
            self.say(f"The picture is still exact. These rows fit perfectly, so {Y} lies in the plane.")
        self.play(
            space.close_in().during(0, 0.4),
            self.flourish(space.turn(space.azimuth() + 14)),
            run_time=Duration.LONG,
        )

    def _bring_back_every_row(self) -> None:
        plot = self.plot
        space = self.space
        rows = self.data.n
        if rows > 3:
            self.say(f"Now bring back all {rows:,} rows. Each adds a dimension, and the view zooms out.")
        else:
            self.say("This table has only three rows. Each further row would add a dimension.")
        self.readouts(self.row_count)
        self.standing_note(self.first_predictor_note())
        self.beta.set(lambda: self.vectors().coefficients)
        space.resize_columns()
        self.play(
            space.zoom_out(),
            plot.pull_back(),
            hide(self.derivation, self.falling_dot.dot, self.columns_at_fit.parts).during(0, 0.3),
            hide(plot.row_names, plot.row_lines, plot.predictions).during(0, 0.3),
            show(plot, plot.newcomers, plot.later_residuals).during(0.3, 0.7),
            show(face_under_y(space), self.right_angle, space.column_arrows).during(0.3, 0.7),
            run_time=Duration.SHORT,
        )
        self.play(
            plot.joined.to(float(rows), geometric),
            plot.lifted.to(0.0).during(0, 0.3),
            show(space.column_names).during(0, 0.3),
            space.keep_up(self.table.vectors(rows, lifted=0)),
            run_time=Duration.LONG,
        )

    def _bring_in_every_predictor(self) -> None:
        self.say(f"With all {len(self.data.x_names)} predictors, {X} is their best mix.")
        self.standing_note()
        self.note(f"The plane is the slice of the column space through {ONES} and the fit.")
        self.play(
            self.mixed.to(1.0),
            hide(self.plot).during(0, 0.4),
            show(self.full_plot).during(0.5, 1),
            run_time=Duration.MEDIUM,
        )

    @beat
    def r_squared(self) -> None:
        """Without the mean, total = explained + residual, and R² is a squared cosine."""
        triangle = CentredTriangle(self.space)
        squares = Squares(self.space)
        bars = DeviationBars(self.full_plot, float(self.data.y.mean()))
        self._measure_from_the_mean(triangle, bars)
        self._square_the_sides(triangle, squares, bars)
        self._read_the_angle(triangle, squares)
        if not self.vectors().residual_length:
            return
        if self.has_several_predictors:
            self._measure_from_the_other_predictors(triangle, bars)
        else:
            self.say(
                f"So the right angle is here, between the {tint('residual', 'residuals')} and the {PLANE}."
            )
            self.play(Contact(self.space).touch(), run_time=Duration.LONG)

    def _measure_from_the_mean(self, triangle: CentredTriangle, bars: DeviationBars) -> None:
        space = self.space
        self.say(f"Now measure from the flat line at the mean, {formulas.MEAN}.")
        self.show_formula(formulas.CENTRED)
        self.readouts()
        self.play(
            space.zoom_out(),
            show(bars.mean_line),
            hide(space.y_name, space.fit_name, space.residual_name, space.plane_name),
            hide(space.column_arrows, space.column_names),
            run_time=Duration.BRIEF,
        )
        self.play(
            space.tail.to(self.vectors().mean),
            show(triangle.mean_arrow).during(0.1, 0.5),
            show(triangle.side_names).during(0.7, 1),
            run_time=Duration.MEDIUM,
        )
        self.wait(Duration.BRIEF)
        self.play(
            space.turn(-90, 0),
            space.floor.to(space.centred_floor),
            hide(triangle.mean_arrow).during(0, 0.5),
            run_time=Duration.MEDIUM,
        )

    def _square_the_sides(self, triangle: CentredTriangle, squares: Squares, bars: DeviationBars) -> None:
        self.say("Square and add the bars. By Pythagoras, total = explained + residual.")
        self.play(
            self.space.reframe(squares.extent),
            hide(triangle.side_names, bars.residual),
            run_time=Duration.SHORT,
        )
        self.play(squares.total.grow(), show(bars.total).during(0, 0.3), run_time=Duration.MEDIUM)
        to_explained = hide(bars.total) & show(bars.explained)
        self.play(squares.explained.grow(), to_explained.during(0, 0.3), run_time=Duration.MEDIUM)
        to_residual = hide(bars.explained) & show(bars.residual)
        self.play(squares.residual.grow(), to_residual.during(0, 0.3), run_time=Duration.MEDIUM)

    def _read_the_angle(self, triangle: CentredTriangle, squares: Squares) -> None:
        space = self.space
        mean = self.vectors().mean
        share = percent(self.vectors().r_squared(mean), 3)
        self.say(f"{R_SQUARED} is the explained share, {share}: the squared cosine of the angle {THETA}.")
        self.show_formula(formulas.R_SQUARED)
        self.readouts(self.angle, self.squared_cosine)
        self.wait(Duration.SHORT)
        self.play(space.reframe(space.on_floor), hide(squares.parts).during(0, 0.4), run_time=Duration.SHORT)
        self.play(
            show(triangle.side_names, triangle.angle).during(0, 0.4),
            space.face(mean),
            run_time=Duration.MEDIUM,
        )

    def _measure_from_the_other_predictors(self, triangle: CentredTriangle, bars: DeviationBars) -> None:
        smaller_fit = self.vectors().nested_fit(share_without_first(self.data.fit))
        partial = percent(self.vectors().r_squared(smaller_fit))
        self.say(f"Remove the other predictors too: {self.x_name} explains {partial} of the rest.")
        self.note(f"The plane is now the slice through the fits with and without {self.x_name}.")
        full = Readout(f"full {R_SQUARED}", lambda: self.data.fit.r_squared, like=0.5)
        self.readouts(full, self.angle, self.squared_cosine)
        self.show_formula(formulas.PARTIAL_R_SQUARED)
        self.play(
            self.space.tail.to(smaller_fit),
            self.space.face(smaller_fit),
            hide(bars.mean_line, triangle.total_name, triangle.explained_name).during(0, 0.2),
            run_time=Duration.MEDIUM,
        )
