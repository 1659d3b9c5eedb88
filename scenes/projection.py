"""Least squares as a projection. Render it with `manim render scenes/projection.py`."""

from typing import Annotated

import numpy as np
from olsanim.scenes.figures.projection import constructions as add
from olsanim.scenes.figures.projection import formulas
from olsanim.scenes.figures.projection.column_space import ORIGIN, ColumnSpace
from olsanim.scenes.figures.projection.three_rows import (
    LETTERS,
    PredictionsPlot,
    ThreeRowsPlot,
    from_the_mean,
)

from ols_core.arrays import Floats, Indices
from ols_core.projection import GrowingTable, clearest_rows, share_without_first
from olsanim.errors import UserError
from olsanim.stage.kit import (
    Derived,
    Lesson,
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
)  # fmt: skip

Y, E, ONES, X = math("data(y)"), math("residual(e)"), math("column(bold(1))"), math("column(x)")
PLANE, R2 = tint("column", "plane"), math("R^2")


class Projection(Lesson):
    """See the fit as the shadow of y on the plane of the columns."""

    title = "Projection onto the column space"
    formula = math("fit(hat(y)) = fit(β_0) + fit(β_1) thin data(x)")
    order = 3

    rows: Annotated[tuple[int, int, int] | None, "the three rows to open with; by default, the clearest"] = (
        None
    )

    def setup(self) -> None:
        data = self.data
        listed = np.flatnonzero(np.isin(data.row_numbers, self.drawn.row_numbers))
        three = self.opening_rows(listed)
        self.table = table = GrowingTable.of(data.fit, first=three, then=listed)
        self.several, self.mixed = len(data.x_names) > 1, Signal(0.0)

        self.beta: Switch[Floats] = Switch(np.zeros(2))
        main, self.side = self.layout.body.split(*((0.57, 0.43) if self.layout.is_tall else (0.69, 0.31)))
        self.plot = plot = ThreeRowsPlot(self.stage, self.layout.body, self.drawn, table, self.beta).shown()
        self.triad = Derived(lambda: table.triad(plot.joined(), lifted=plot.lifted(), mixed=self.mixed()))
        self.space = ColumnSpace(
            self.stage, main, self.triad, self.beta, table.axes, [f"row {k}" for k in LETTERS]
        ).shown()

        intercept, slope = self.space.multiples
        self.numbers = [
            Readout("intercept", lambda: self.beta()[0], "fit", intercept),
            Readout("slope", lambda: self.beta()[1], "fit", slope),
            Readout(
                f"length of {math('e')}",
                lambda: self.triad().gap(self.beta()),
                "residual",
                self.triad().height,
            ),
        ]

    def opening_rows(self, listed: Indices) -> Indices:
        x, numbers = self.data.x[:, 0], self.data.row_numbers
        if self.rows is None:
            return listed[clearest_rows(x[listed], self.data.y[listed])]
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

    @beat
    def three_rows(self) -> None:
        """Three rows' y values become one arrow, with an axis for each row. So do the ones and x."""
        plot, space, table, y = self.plot, self.space, self.table, self.triad().y
        self.say("Where is the right angle in least squares? Start with three rows.")
        self.small_print = (
            "First predictor only. " * self.several
            + "They lie on a line, so one row is raised. " * bool(table.lift)
        )
        self.play(draw(plot.others, plot.three), run_time=1.2)
        self.play(fade(0.2, plot.others), run_time=0.6)
        self.play(plot.close_up(), run_time=1.3)
        self.play(draw(plot.rails), show(plot.names), run_time=0.8)

        self.say(f"Give each row its own axis. Then their three heights make one arrow, {Y}.")
        self.note(self.small_print + plot.origin_note)
        stood, flown, steps = Signal(0.0), Signal(0.0), add.Staircase(space, space.tail)
        ends = [(ORIGIN, end) for end in space.axis_ends()]
        axes = plot.flight(plot.row_axes, space, ends, lambda: stood() - np.arange(3) / 2, "muted", 3).shown()
        self.play(plot.box.to(self.side), *plot.ruler.swap(), show(space.ground).during(0.7, 1), run_time=1.0)
        self.play(stood.to(2.0).steadily(), run_time=1.5)
        self.play(show(space.row_axes, space.axis_names), hide(axes), draw(plot.heights), run_time=0.7)
        self.show_formula(math(formulas.listing("data(y)", table.heights()[:3])))
        legs = plot.flight(plot.stems, space, steps.legs, lambda: flown() - steps.turns, "data").shown()
        values = steps.names([number(height) for height in table.heights()[:3]], "data")
        arriving = [
            show(value).during(k / 3 + 0.25, k / 3 + 0.33)
            for k, value in zip(steps.turns, values, strict=True)
        ]
        self.play(flown.to(3.0).steadily(), *arriving, run_time=2.3)
        self.play(draw(space.y), show(space.y_name).during(0.5, 1), run_time=1.0)
        self.wait(0.5)

        self.say(f"The column {X} is an arrow too, and so is a column of ones.")
        self.show_formula(
            math(f"{formulas.listing('column(x)', table.listed[:3, 1])} quad column(bold(1)) = (1, 1, 1)")
        )
        self.plumbs = space.grounded(y, "data")
        self.play(hide(legs, values, plot.heights), show(self.plumbs), run_time=0.6)
        for index in (1, 0):
            self.plumbs += space.grounded(space.column_tips()[index], "column")
            named = show(space.column_names[index], self.plumbs).during(0.6, 1)
            self.play(draw(space.column_arrows[index]), named, run_time=1.1)
        self.play(draw(space.rails), run_time=0.5)

    @beat
    def plane(self) -> None:
        """Turning the two coefficients sweeps out a plane, while the line moves."""
        plot, space, (intercept, slope) = self.plot, self.space, self.space.multiples
        self.say(
            f"A {tint('fit', 'line')}’s three predictions are a multiple of {ONES} plus a multiple of {X}."
        )
        self.note(self.small_print)
        self.show_formula(formulas.COMBINATION)
        self.readouts(*self.numbers[:2])
        recipe, mix = add.recipe(space, self.beta), np.array([0.7 * intercept, slope])
        leaving = hide(self.plumbs, space.ground, space.y, space.y_name)
        above = (
            space.level.to(1.0) & space.turn(elevation=66) & space.reframe(lambda: space.among_columns(mix))
        )
        self.play(leaving.during(0, 0.3), above, run_time=1.6)
        self.play(
            show(plot.model, plot.predictions, recipe[:2]), fade(0.5, space.column_arrows), run_time=0.4
        )
        self.play(
            self.beta.to(mix * (1, 0)),
            (show(recipe[2]) & hide(space.column_names[0])).during(0.5, 1),
            run_time=1.2,
        )
        self.play(self.beta.to(mix), show(recipe[3]).during(0.5, 1), run_time=1.2)
        self.play(draw(space.prediction), show(space.tip_name), run_time=0.6)
        self.wait(0.6)

        self.say(f"Every possible line lands on one {PLANE}: the column space.")
        tidy = (
            space.reframe(space.with_axes)
            & hide(recipe, space.rails)
            & show(space.column_arrows, space.column_names)
        )
        self.play(self.beta.to(self.triad().coefficients_at(add.spiral(space, 0))), tidy, run_time=0.8)
        swept = space.slab.drawn
        trail = space.path(
            lambda: add.spiral(space, np.linspace(0, swept(), 120)), "fit", width=2.5, opacity=0.6
        )
        self.beta.set(lambda: self.triad().coefficients_at(add.spiral(space, swept())))
        lowering = space.turn(*space.home) & show(space.y, space.y_name)
        self.play(draw(space.slab), show(trail).during(0.01, 0.1), lowering.during(0.65, 1), run_time=3.8)
        self.miss = add.clearest_miss(space)
        self.play(self.beta.to(self.miss), hide(trail), show(space.y_shadow, space.plane_name), run_time=0.7)

    @beat
    def gap(self) -> None:
        """y is off the plane, and the components of the gap are the residuals."""
        plot, space = self.plot, self.space
        self.say(f"But {Y} is off the plane: no line passes through all three points.")
        self.show_formula(math("residual(e) = data(y) - fit(X β)"))
        self.play(
            space.close_in(),
            space.turn(elevation=9),
            hide(space.column_names, space.axis_names),
            run_time=1.2,
        )
        self.play(draw(space.gap, plot.residuals), show(space.gap_name).during(0.6, 1), run_time=1.4)
        self.wait(0.6)
        self.play(space.turn(*space.home), show(space.axis_names), run_time=1.0)
        self.say(f"The gap {E} has one residual along each row’s axis. We want it short.")
        self.show_formula(math("norm(residual(e))^2 = residual(e_A^2) + residual(e_B^2) + residual(e_C^2)"))
        self.readouts(*self.numbers)
        flown, steps = Signal(0.0), add.Staircase(space, space.tip)
        names = [math(f"e_{row}") for row in LETTERS]
        self.legs = [
            plot.flight(
                lambda: plot.gaps()[:3], space, steps.legs, lambda: flown() - steps.turns, "residual"
            ).shown()
        ]
        self.legs += plot.name_residuals(names)
        aside = hide(space.tip_name, space.gap_name, space.column_arrows)
        self.play((show(self.legs) & aside).during(0, 0.1), flown.to(3.0).steadily(), run_time=2.4)
        self.legs += [*steps.names(names, "residual"), *steps.box("residual")]
        self.play(show(self.legs), run_time=0.6)
        self.play(self.beta.to(add.beside_foot(space, 100)), run_time=1.1)
        self.play(self.beta.to(self.miss), run_time=1.1)

    @beat
    def nearest(self) -> None:
        """A sphere round y grows until it touches the plane, at a right angle. Any other point is farther."""
        space, triad = self.space, self.triad()
        self.say(f"Which point of the plane is nearest? Grow a sphere round {Y} until it touches.")
        back = show(space.gap_name, space.tip_name, space.column_arrows, space.column_names)
        self.play(
            hide(self.legs, space.row_axes, space.axis_names),
            back,
            space.reframe(space.with_ball),
            run_time=0.8,
        )
        touch = add.contact(space, ripple := Signal(0.0))
        self.play(show(space.ball).during(0, 0.1), space.radius.to(triad.height), run_time=2.4)
        self.play(show(touch).during(0, 0.2), ripple.to(1.0), run_time=0.8)
        self.play(self.beta.to(triad.coefficients), hide(space.tip_name).during(0.7, 1), run_time=1.3)

        self.say(f"At the nearest point, {math('fit(hat(y))')}, the gap makes a right angle.")
        self.corner = space.square_corner(space.tail)
        edge_on = space.edge_on() & hide(space.column_names, space.plane_name) & show(space.foot_name)
        self.play(edge_on, show(self.corner).during(0.7, 1), run_time=1.9)

        self.say("Any other point is farther, by Pythagoras. So any other line fits worse.")
        self.show_formula(math('norm(residual(e))^2 = optimum("shortest")^2 + fit("sideways")^2'))
        self.proof = [*add.detour(space), *touch]
        swap = show(self.proof) & hide(self.corner, space.foot_name, space.prediction, space.column_arrows)
        self.play(self.beta.to(add.beside_foot(space, 0)), swap.during(0, 0.4), run_time=1.6)
        self.wait(0.8)
        self.play(
            self.flourish(space.turn(*space.home) & self.beta.to(add.beside_foot(space, 25))), run_time=1.6
        )

    @beat
    def normal_equations(self) -> None:
        """The residual is perpendicular to each column, and the hat matrix is the projection."""
        space, triad = self.space, self.triad()
        self.say(f"At the best line, {E} is perpendicular to both columns.")
        self.show_formula(formulas.PERPENDICULAR)
        self.play(hide(space.ball, self.proof), run_time=0.4)
        slid, fallen = Signal(0.0), Signal(0.0)
        self.columns, self.corners = add.columns_at_foot(space, slid)
        back = show(space.prediction, self.columns, space.plane_name) & space.turn(*space.home)
        self.play(back, space.reframe(space.on_floor), self.beta.to(triad.coefficients), run_time=1.0)
        self.play(slid.to(1.0), show(self.corners, space.foot_name).during(0.8, 1), run_time=1.7)

        self.say(f"Only there are both dot products 0: {E} sums to 0, and so does {X} times {E}.")
        self.show_formula(formulas.DOT_PRODUCTS)
        sizes = np.linalg.norm(triad.columns, axis=1) * triad.height
        self.readouts(
            Readout(math("bold(1) ⋅ e"), lambda: triad.leaning(self.beta())[0], "column", sizes[0]),
            Readout(math("x ⋅ e"), lambda: triad.leaning(self.beta())[1], "column", sizes[1]),
        )
        self.wait(1.2)
        square = [*self.corners[:2], space.foot_name]
        self.play(self.beta.to(add.beside_foot(space, 160)), hide(square).during(0, 0.2), run_time=1.2)
        self.play(self.beta.to(triad.coefficients), show(square).during(0.8, 1), run_time=1.5)

        self.say(f"Solve these normal equations, and the hat matrix {math('H')} drops {Y} onto the plane.")
        self.show_formula(formulas.NORMAL)
        self.working, self.drop = formulas.derivation(self.stage, self.side), add.drop(space, fallen)
        self.play(hide(self.plot), run_time=0.4)
        for line in self.working:
            self.play(show(line).during(0, 0.5), run_time=1.2)
        self.play(show(self.drop).during(0, 0.2), fallen.to(1.0), run_time=1.5)

    @beat
    def all_rows(self) -> None:
        """Every row comes back. Three vectors still span three dimensions, so the picture stays exact."""
        plot, space, n = self.plot, self.space, self.data.n
        self.beta.set(lambda: self.triad().coefficients)
        if n > 3:
            self.say(f"Now bring back all {n:,} rows. Each adds a dimension, and the view zooms out.")
        else:
            self.say("This table has only three rows. Each further row would add a dimension.")
        self.counter = Readout("rows", lambda: f"{np.ceil(plot.joined()):,.0f}", like=f"{n:,}")
        self.readouts(self.counter)
        self.note("First predictor only." * self.several)
        space.resize_columns()
        leaving = hide(self.drop, self.columns, self.corners, plot.names, plot.rails, plot.predictions)
        figure = show(add.curtain(space), self.corner, space.column_arrows)
        arriving = show(plot, plot.newcomers, plot.more_residuals) & figure
        swap = (hide(self.working) & leaving).during(0, 0.3), arriving.during(0.3, 0.7)
        self.play(space.zoom_out(), plot.pull_back(), *swap, run_time=1.1)
        turning = space.keep_up(self.table.triad(n, lifted=0))
        lowering = plot.lifted.to(0.0) & show(space.column_names)
        self.play(plot.joined.to(float(n), geometric), lowering.during(0, 0.3), turning, run_time=2.4)
        if self.several:
            self.say(f"With all {len(self.data.x_names)} predictors, {X} is their best mix.")
            self.note(f"The plane is the slice of the column space through {ONES} and the fit.")
            self.mix = PredictionsPlot(self.stage, plot, self.data.fit.coefficients)
            self.play(
                self.mixed.to(1.0), hide(plot).during(0, 0.4), show(self.mix).during(0.5, 1), run_time=1.5
            )

        if self.triad().height:
            self.say(f"{Y}, {X} and {ONES} span at most three dimensions, so the picture is exact.")
        else:
            self.say(f"The picture is still exact. These rows fit perfectly, so {Y} lies in the plane.")
        self.play(
            space.close_in().during(0, 0.4), self.flourish(space.turn(space.azimuth() + 14)), run_time=2.8
        )

    @beat
    def r_squared(self) -> None:
        """Without the mean, total = explained + residual, and R² is a squared cosine."""
        space, triad = self.space, self.triad()
        self.say(f"Now measure from the flat line at the mean, {formulas.MEAN}.")
        self.show_formula(formulas.CENTRED)
        self.readouts()
        mean, *bars = from_the_mean(self.mix if self.several else self.plot, float(self.data.y.mean()))
        centring, sides = add.mean_arrow(space), add.named_sides(space)
        names = [space.y_name, space.foot_name, space.gap_name, space.plane_name, *space.column_names]
        self.play(space.zoom_out(), show(mean), hide(names, space.column_arrows), run_time=0.6)
        self.play(
            space.tail.to(triad.mean),
            show(centring).during(0.1, 0.5),
            show(sides).during(0.7, 1),
            run_time=1.6,
        )
        self.wait(0.4)
        self.play(
            space.turn(-90, 0),
            space.floor.to(space.centred_floor),
            hide(centring).during(0, 0.5),
            run_time=1.4,
        )

        self.say("Square and add the bars. By Pythagoras, total = explained + residual.")
        squares = add.side_squares(space, grown := Signal(0.0))
        self.play(space.reframe(triad.squares()), hide(sides, bars[2]), run_time=0.7)
        for k in range(3):
            swap = hide(*bars[:k]) & show(bars[k], squares[k])
            self.play(grown.to(k + 1.0).during(0, 0.6), swap.during(0, 0.3), run_time=1.6)

        share = Derived(lambda: triad.share_explained(space.tail()))
        self.say(
            f"{R2} is the explained share, {percent(share(), 3)}: the squared cosine of the angle {math('θ')}."
        )
        self.show_formula(formulas.R_SQUARED)
        angle = Readout(math("θ"), lambda: f"{triad.angle_from(space.tail()):.1f}°", like="88.8°")
        cosine = Readout(math("cos^2 θ"), share, "fit", like=0.5)
        self.readouts(angle, cosine)
        self.wait(1.0)
        self.play(space.reframe(space.on_floor), hide(*squares).during(0, 0.4), run_time=1.2)
        self.play(show(sides, add.named_angle(space)).during(0, 0.4), space.face(triad.mean), run_time=1.6)
        if self.several and triad.height:
            corner = triad.corner_for(share_without_first(self.data.fit))
            partial = percent(triad.share_explained(corner))
            self.say(f"Remove the other predictors too: {self.x_name} explains {partial} of the rest.")
            self.note(f"The plane is now the slice through the fits with and without {self.x_name}.")
            self.readouts(Readout(f"full {R2}", lambda: self.data.fit.r_squared, like=0.5), angle, cosine)
            self.show_formula("partial " + math("R^2 = cos^2 θ"))
            self.play(
                space.tail.to(corner), space.face(corner), hide(mean, sides[:2]).during(0, 0.2), run_time=1.8
            )
        elif triad.height:
            self.say(
                f"So the right angle is here, between the {tint('residual', 'residuals')} and the {PLANE}."
            )
            touch = add.contact(space, ripple := Signal(0.0))
            self.play(show(touch).during(0, 0.2), ripple.to(1.0), run_time=2.0)
