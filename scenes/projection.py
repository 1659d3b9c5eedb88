"""Least squares as a projection. Render it with `manim render scenes/projection.py`."""

from typing import Annotated

import numpy as np

from ols_core.arrays import Floats, Indices
from ols_core.projection import GrowingTable, clearest_rows, share_without_first
from olsanim.errors import UserError
from olsanim.stage.kit import (
    Derived, Lesson, Plot, Readout, Signal, Switch,
    beat, draw, fade, geometric, hide, math, number, percent, short_name, show, steady, tint,
)  # fmt: skip
from olsanim.stage.panels import constructions as add, projection_formulas as formulas
from olsanim.stage.panels.column_space import ORIGIN, ColumnSpace
from olsanim.stage.panels.data import DataPlot
from olsanim.stage.panels.three_rows import LETTERS, ThreeRowsPlot

Y, E, ONES, X = math("data(y)"), math("residual(e)"), math("column(bold(1))"), math("column(x)")
PLANE, R2 = tint("column", "plane"), math("R^2")


class Projection(Lesson):
    """See the fit as the shadow of y on the plane of the columns."""

    title = "Projection onto the column space"
    formula = math("fit(hat(y)) = fit(β_0) + fit(β_1) thin data(x)")
    order = 3

    rows: Annotated[tuple[int, int, int] | None, "the three rows to open with; by default, the clearest"] = None

    def setup(self) -> None:
        data = self.data
        listed = np.flatnonzero(np.isin(data.row_numbers, self.drawn.row_numbers))
        three = self.opening_rows(listed)
        self.table = table = GrowingTable.of(data.fit, first=three, then=listed)
        self.note("A, B and C are {}, {} and {}.".format(*(short_name(data.row_name(row), 12) for row in three)))
        self.several, self.mixed = len(data.x_names) > 1, Signal(0.0)

        self.beta: Switch[Floats] = Switch(np.zeros(2))
        main, self.side = self.layout.body.split(*((0.57, 0.43) if self.layout.is_tall else (0.69, 0.31)))
        self.plot = plot = ThreeRowsPlot(self.stage, self.layout.body, self.drawn, table, self.beta).shown()
        self.scatter: Plot = plot
        self.triad = Derived(lambda: table.triad(plot.joined(), lifted=plot.lifted(), mixed=self.mixed()))
        self.space = ColumnSpace(
            self.stage, main, self.triad, self.beta, table.axes, [f"row {k}" for k in LETTERS]
        ).shown()

        intercept, slope = self.space.multiples
        self.numbers = [
            Readout("intercept", lambda: self.beta()[0], "fit", intercept),
            Readout("slope", lambda: self.beta()[1], "fit", slope),
            Readout(f"length of {math('e')}", lambda: self.triad().gap(self.beta()), "residual", self.triad().height),
        ]

    def opening_rows(self, listed: Indices) -> Indices:
        x, numbers = self.data.x[:, 0], self.data.row_numbers
        if self.rows is None:
            return listed[clearest_rows(x[listed], self.data.y[listed])]
        three = np.flatnonzero(np.isin(numbers, self.rows))
        if len(three) != 3:
            raise UserError(f"rows needs three different rows in use, from {numbers.min()} to {numbers.max()}.")
        if not np.ptp(x[three]):
            raise UserError(f"Those rows have the same {self.data.x_names[0]!r}, so they span no plane. Change one.")
        return three[np.argsort(x[three])]

    @beat
    def three_rows(self) -> None:
        """Three rows' y values become one arrow, with an axis for each row. So do the ones and x."""
        plot, space, table, y = self.plot, self.space, self.table, self.triad().y
        self.say("Where is the right angle in least squares? Start with three rows.")
        self.small_print = f"{'First predictor only. ' if self.several else ''}{plot.origin_note}"
        self.play(draw(plot.others, plot.three), run_time=1.3)
        self.play(fade(0.2, plot.others), run_time=0.8)
        self.play(plot.close_up(), run_time=1.4)
        self.play(draw(plot.rails), show(plot.names), run_time=0.8)

        self.say(f"Give each row its own axis. Then their three heights make one arrow, {Y}.")
        self.note(f"{'They lie on a line, so one is raised. ' if table.lift else ''}{self.small_print}")
        stood, flown, steps = Signal(0.0), Signal(0.0), add.Staircase(space, space.tail)
        ends = [(ORIGIN, end) for end in space.axis_ends()]
        axes = plot.flight(plot.row_axes, space, ends, lambda: stood() - np.arange(3) / 2, "muted", 3).shown()
        self.play(plot.box.to(self.side), *plot.ruler.swap(), show(space.ground).during(0.7, 1), run_time=1.0)
        self.play(stood.to(2.0).steadily(), run_time=1.9)
        self.play(show(space.row_axes, space.axis_names), hide(axes), draw(plot.heights), run_time=0.7)
        self.show_formula(math(formulas.listing("data(y)", table.heights()[:3])))
        legs = plot.flight(plot.stems, space, steps.legs, lambda: flown() - steps.turns, "data").shown()
        values = steps.names([number(height) for height in table.heights()[:3]], "data")
        arriving = [
            show(value).during(k / 3 + 0.25, k / 3 + 0.33) for k, value in zip(steps.turns, values, strict=True)
        ]
        self.play(flown.to(3.0).steadily(), *arriving, run_time=2.7)
        self.play(draw(space.y), show(space.y_name).during(0.5, 1), run_time=1.2)
        self.wait(0.5)

        self.say(f"The column {X} is an arrow too, and so is a column of ones.")
        self.show_formula(
            math(f"{formulas.listing('column(x)', table.listed[:3, 1])} quad column(bold(1)) = (1, 1, 1)")
        )
        self.plumbs = space.grounded(y, "data")
        self.play(hide(legs, values, plot.heights), show(self.plumbs), run_time=0.6)
        for index in (1, 0):
            self.plumbs += space.grounded(space.columns()[index], "column")
            named = show(space.column_names[index], self.plumbs).during(0.6, 1)
            self.play(draw(space.column_arrows[index]), named, run_time=1.3)

    @beat
    def plane(self) -> None:
        """Turning the two coefficients sweeps out a plane, while the line moves."""
        plot, space, (intercept, slope) = self.plot, self.space, self.space.multiples
        self.say(f"A {tint('fit', 'line')}’s three predictions are some of {ONES} plus some of {X}.")
        self.show_formula(formulas.COMBINATION)
        self.readouts(*self.numbers[:2])
        recipe, mix = add.recipe(space, self.beta), np.array([0.7 * intercept, slope])
        leaving = hide(self.plumbs, space.ground, space.row_axes, space.axis_names, space.y, space.y_name)
        above = space.level.to(1.0) & space.turn(elevation=66) & space.reframe(lambda: space.among_columns(mix))
        self.play(leaving.during(0, 0.3), above, run_time=1.8)
        self.play(show(plot.model, plot.predictions, recipe[:2]), fade(0.5, space.column_arrows), run_time=0.4)
        self.play(self.beta.to(mix * (1, 0)), show(recipe[2]).during(0.5, 1), run_time=1.5)
        self.play(self.beta.to(mix), show(recipe[3]).during(0.5, 1), run_time=1.5)
        self.play(draw(space.prediction), show(space.tip_name), run_time=0.8)

        self.say(f"Every possible line lands on one {PLANE}: the column space.")
        tidy = space.reframe(space.with_axes) & hide(recipe) & show(space.column_arrows)
        self.play(self.beta.to(self.triad().coefficients_at(add.spiral(space, 0))), tidy, run_time=1.0)
        swept = space.slab.drawn
        trail = space.path(lambda: add.spiral(space, np.linspace(0, swept(), 120)), "fit", width=2.5, opacity=0.6)
        self.beta.set(lambda: self.triad().coefficients_at(add.spiral(space, swept())))
        lowering = space.turn(*space.home) & show(space.y, space.y_name, space.row_axes)
        self.play(draw(space.slab), show(trail).during(0.01, 0.1), lowering.during(0.6, 1), run_time=4.6)
        self.miss = add.clearest_miss(space)
        self.play(self.beta.to(self.miss), hide(trail), show(space.y_shadow, space.plane_name), run_time=0.9)

    @beat
    def gap(self) -> None:
        """y is off the plane, and the components of the gap are the residuals."""
        plot, space = self.plot, self.space
        self.say(f"But {Y} is off the plane: no line passes through all three points.")
        self.show_formula(math("residual(e) = data(y) - fit(X β)"))
        self.play(space.close_in(), draw(space.gap, plot.residuals), show(space.gap_name).during(0.6, 1), run_time=1.8)
        self.say(f"The gap {E} is one residual along each axis. Least squares makes it shortest.")
        self.show_formula(math("norm(residual(e))^2 = residual(e_A^2) + residual(e_B^2) + residual(e_C^2)"))
        self.readouts(*self.numbers)
        flown, steps = Signal(0.0), add.Staircase(space, space.tip)
        names = [math(f"e_{row}") for row in LETTERS]
        self.legs = [
            plot.flight(lambda: plot.gaps()[:3], space, steps.legs, lambda: flown() - steps.turns, "residual").shown()
        ]
        self.legs += plot.name_residuals(names)
        aside = hide(space.tip_name, space.gap_name, space.column_names, space.column_arrows)
        self.play((show(self.legs) & aside).during(0, 0.1), flown.to(3.0).steadily(), run_time=2.7)
        self.legs += [*steps.names(names, "residual"), *steps.box("residual")]
        self.play(show(self.legs), run_time=0.6)
        self.play(self.beta.to(add.beside_foot(space, 100)), run_time=1.3)
        self.play(self.beta.to(self.miss), run_time=1.3)

    @beat
    def nearest(self) -> None:
        """A sphere round y grows until it touches the plane, at a right angle. Any other point is farther."""
        space, triad = self.space, self.triad()
        self.say(f"Which point of the plane is nearest? Grow a sphere round {Y} until it touches.")
        back = show(space.gap_name, space.tip_name, space.column_arrows, space.column_names)
        self.play(hide(self.legs, space.row_axes), back, space.reframe(space.with_ball), run_time=1.0)
        ripple = Signal(0.0)
        touch = add.contact(space, ripple)
        self.play(show(space.ball).during(0, 0.1), space.radius.to(triad.height), run_time=2.8)
        self.play(show(touch).during(0, 0.2), ripple.to(1.0), run_time=0.8)
        self.play(self.beta.to(triad.coefficients), hide(space.tip_name).during(0.7, 1), run_time=1.5)

        self.say(f"Look edge-on: at the nearest point, {math('fit(hat(y))')}, the gap makes a right angle.")
        self.corner = space.square_corner(space.tail)
        edge_on = space.edge_on() & hide(space.column_names, space.plane_name) & show(space.foot_name)
        self.play(edge_on, show(self.corner).during(0.7, 1), run_time=2.6)

        self.say("Any other point is farther, by Pythagoras. So any other line fits worse.")
        self.show_formula(math('norm(residual(e))^2 = optimum("shortest")^2 + fit("sideways")^2'))
        self.proof = [*add.detour(space), *touch]
        swap = show(self.proof) & hide(self.corner, space.foot_name, space.prediction, space.column_arrows)
        self.play(self.beta.to(add.beside_foot(space, 0)), swap.during(0, 0.4), run_time=1.8)
        self.play(space.turn(*space.home), self.beta.to(add.beside_foot(space, 25)), run_time=2.6)

    @beat
    def normal_equations(self) -> None:
        """The residual is perpendicular to each column, and the hat matrix is the projection."""
        space, triad = self.space, self.triad()
        self.say(f"At the best line, {E} is perpendicular to both columns: the normal equations.")
        self.show_formula(formulas.LEANING)
        back = [space.prediction, *space.column_arrows, *space.column_names, space.plane_name]
        self.play(hide(space.ball, self.proof), show(back), space.reframe(space.on_floor), run_time=0.9)
        sizes = np.linalg.norm(triad.columns, axis=1) * triad.height
        self.readouts(
            Readout(math("bold(1) ⋅ e"), lambda: triad.leaning(self.beta())[0], "column", sizes[0]),
            Readout(math("x ⋅ e"), lambda: triad.leaning(self.beta())[1], "column", sizes[1]),
            self.numbers[2],
        )
        slid = Signal(0.0)
        copies, corners = add.columns_at_foot(space, slid)
        self.play(show(copies).during(0, 0.1), slid.to(1.0), run_time=1.5)
        self.play(self.beta.to(triad.coefficients), show(corners, space.foot_name).during(0.8, 1), run_time=2.0)
        self.show_formula(formulas.UPRIGHT)

        self.say(f"Write {E} as {math('y - X hat(β)')}, and solve for the best coefficients, {math('hat(β)')}.")
        self.working = formulas.derivation(self.stage, self.side)
        self.play(hide(self.plot), run_time=0.4)
        for line in self.working[:3]:
            self.play(show(line).during(0, 0.5), run_time=1.2)

        self.say(f"The hat matrix {math('H')} drops any {Y} onto the plane, like a shadow at noon.")
        self.show_formula(math("fit(hat(y)) = column(X) hat(β) = H data(y)"))
        fallen = Signal(0.0)
        self.drops = add.rain(space, fallen)
        self.play(hide(copies, corners), show(self.drops, self.corner, self.working), run_time=0.9)
        self.play(fallen.to(1.0).steadily(), run_time=3.0)

    @beat
    def all_rows(self) -> None:
        """Every row comes back. Three vectors still span three dimensions, so the picture stays exact."""
        plot, space, n = self.plot, self.space, self.data.n
        self.beta.set(lambda: self.triad().coefficients)
        if n > 3:
            self.say(f"Now bring back all {n:,} rows. Each one adds a dimension.")
        else:
            self.say("This table has only three rows. Each further row would add a dimension.")
        joined = Derived(lambda: f"{np.ceil(plot.joined()):,.0f}")
        self.counters = [Readout(name, joined, like=f"{n:,}") for name in ("rows", "dimensions")]
        length = Readout(self.numbers[2].label, lambda: self.triad().height, "residual", self.triad().height)
        self.readouts(*self.counters, length)
        self.note(self.small_print)
        face = add.curtain(space)
        leaving = hide(self.drops, plot.names, plot.rails, plot.predictions, space.column_names) & space.zoom_out()
        arriving = show(face, plot, plot.newcomers, plot.more_residuals).during(0.3, 0.7)
        swap = hide(self.working).during(0, 0.3), *plot.ruler.swap(back=True)
        self.play(leaving, plot.pull_back(), arriving, *swap, run_time=1.3)
        self.along = space.name_columns(f"along {ONES}", f"along {X}")
        turning = space.keep_up(self.table.triad(n, lifted=0))
        lowering = plot.lifted.to(0.0) & show(self.along)
        self.play(plot.joined.to(float(n), geometric), lowering.during(0, 0.3), turning, run_time=3.4)
        if self.several:
            self.say(f"With all {len(self.data.x_names)} predictors, {X} is their best mix.")
            self.note(f"The plane is the slice of the column space through {ONES} and the fit.")
            self.scatter = DataPlot(self.stage, self.side, self.drawn, self.data.fit.coefficients).with_model()
            self.play(self.mixed.to(1.0), hide(plot).during(0, 0.4), show(self.scatter).during(0.5, 1), run_time=2.6)

        if self.triad().height:
            self.say(f"{Y}, {X} and {ONES} span at most three dimensions, so this picture is still exact.")
        else:
            self.say(f"The picture is still exact. These rows fit perfectly, so {Y} lies in the plane.")
        self.play(space.close_in(), self.flourish(space.turn(space.azimuth() + 14)), run_time=2.8)

    @beat
    def r_squared(self) -> None:
        """Without the mean, total = explained + residual, and R² is a squared cosine."""
        space, triad = self.space, self.triad()
        self.say(f"Take away the mean, {formulas.MEAN}, and look down the line that it lies on.")
        self.show_formula(formulas.CENTRED)
        level = float(self.data.y.mean())
        mean = self.scatter.line((level, 0), "column", width=3.5, dash="dashed")
        mean_name = self.scatter.label("mean", lambda: (self.scatter.x_range()[0], level), "column", toward=(1, -1))
        self.play(space.zoom_out(), show(mean, mean_name), run_time=0.9)
        centring = add.mean_arrow(space)
        leaving = hide(space.y_name, space.foot_name, space.gap_name, space.plane_name, space.column_arrows, self.along)
        self.play(space.tail.to(triad.mean), leaving.during(0, 0.4), show(centring).during(0.1, 0.5), run_time=1.8)
        self.play(
            space.turn(-90, 0), space.floor.to(space.centred_floor), hide(centring).during(0.4, 0.8), run_time=2.2
        )

        self.say("Pythagoras again, in sums of squares: total = explained + residual.")
        if not self.several:
            self.note("")
        sums, grown = triad.sums_of_squares(triad.mean), Signal(0.0)
        squares = add.side_squares(space, grown, [steady(area, sums[0], 4) for area in sums])
        self.readouts()
        self.play(space.reframe(triad.squares()), grown.to(1.0), show(squares).during(0.3, 0.8), run_time=2.2)

        share = Derived(lambda: triad.share_explained(space.tail()))
        self.say(f"{R2} is the explained share, {percent(share(), 3)}: the squared cosine of the angle {math('θ')}.")
        self.show_formula(formulas.R_SQUARED)
        angle = Readout(math("θ"), lambda: f"{triad.angle_from(space.tail()):.1f}°", like="88.8°")
        cosine = Readout(math("cos^2 θ"), share, "fit", like=0.5)
        self.readouts(angle, cosine)
        self.play(space.reframe(space.on_floor), grown.to(0.0), hide(squares).during(0, 0.5), run_time=1.4)
        sides = add.named_sides(space)
        self.play(show(sides, add.named_angle(space)).during(0, 0.4), space.face(triad.mean), run_time=2.0)
        if self.several and triad.height:
            corner = triad.corner_for(share_without_first(self.data.fit))
            partial = percent(triad.share_explained(corner))
            self.say(f"Remove the other predictors too: {self.x_name} explains {partial} of the rest.")
            self.note(f"The plane is now the slice through the fits with and without {self.x_name}.")
            self.readouts(Readout(f"full {R2}", lambda: self.data.fit.r_squared, like=0.5), angle, cosine)
            self.show_formula("partial " + math("R^2 = cos^2 θ"))
            self.play(
                space.tail.to(corner), space.face(corner), hide(mean, mean_name, sides).during(0, 0.2), run_time=3.0
            )
