"""The singular value decomposition of the design. Render it with `manim render scenes/svd.py`."""

from dataclasses import replace
from math import tau
from typing import Annotated

import msgspec
import numpy as np
from olsanim.scenes.figures.svd import formulas
from olsanim.scenes.figures.svd.drawn_units import DrawnUnits
from olsanim.scenes.figures.svd.left_vectors import LeftVectors
from olsanim.scenes.figures.svd.loss_contours import LossContours
from olsanim.scenes.figures.svd.refits import Refits
from olsanim.scenes.figures.svd.response import Response
from olsanim.scenes.figures.svd.shrinking_plot import ShrinkingPlot
from olsanim.scenes.figures.svd.solutions import Solutions
from olsanim.scenes.figures.svd.svd_view import CIRCLE, ORIGIN, SingularDirection, SvdView

from ols_core import sampling
from ols_core.formulas import unit_vectors
from ols_core.lessons.svd import ShrinkingDesign, SolutionLine, is_nearly_round
from ols_core.singular import Svd2D
from olsanim.stage.equation import equation
from olsanim.stage.kit import (
    Derived,
    Duration,
    Gap,
    Lesson,
    Readout,
    Role,
    Seed,
    Signal,
    Switch,
    Tween,
    beat,
    draw,
    fade,
    geometric,
    hide,
    math,
    number,
    show,
    tint,
)

V1 = math("v_1")
V2 = math("v_2")
U1 = math("u_1")
U2 = math("u_2")
SIGMA1 = math("σ_1")
SIGMA2 = math("σ_2")
U = math("U")
V = math("V")
X = math("X")
Y = math("data(y)")
BARS = tint("column", "bars")
RIGHT_ANGLE = tau / 4


class SingularValues(Lesson):
    """Take the design apart into a turn, a stretch and a laying down, and run them backwards to fit."""

    title = "The singular value decomposition"
    formula = math("Δ hat(y) = X thin Δ β")
    order = 6

    shrink: Annotated[
        float, msgspec.Meta(ge=1.5, le=20), "how many times to shrink the small singular value"
    ] = 4.0
    seed: Annotated[Seed, "for the simulated noise"] = 0

    def setup(self) -> None:
        self._decompose()
        self._make_panels()
        self._make_figures()
        self._make_readouts()
        self._note_units()
        if not self.plane.is_slice:
            self.show_formula(formulas.CHANGES)

    def _decompose(self) -> None:
        self.units = DrawnUnits.of(self.data)
        self.plane = self.units.space.plane
        self.optimum = self.plane.bowl.optimum
        self.svd = Svd2D.of(self.plane.bowl, rows=self.data.n)
        self.noise_level = sampling.noise_level(self.data.fit) / self.units.response.scale

        self.design = ShrinkingDesign(self.plane)
        self.spread = Signal(1.0)  # the share that is left of the design's weakest direction
        self.shrunken_spread = self.design.share_for(self.shrink)
        self.current_svd = Derived(lambda: self._svd_at(self.spread()))

    def _svd_at(self, spread: float) -> Svd2D:
        return Svd2D.of(self.design.bowl(spread), rows=self.data.n, like=self.svd)

    def _make_panels(self) -> None:
        self.beta = Switch(self.optimum)
        self.beta_colour = Signal[Role]("fit")
        self.main, self.side = self.layout.body.split(0.62, 0.38)
        names = self.units.space.axis_names if self.plane.is_slice else formulas.CHANGE_NAMES
        self.view = SvdView(self.stage, self.main, self.svd, names).shown()
        self.plot = ShrinkingPlot(
            self.stage,
            self.side,
            self.units.convert(self.drawn),
            self.design,
            point=self.beta,
            share=self.spread,
            colour=self.beta_colour,
        ).shown()

    def _make_figures(self) -> None:
        view = self.view
        self.v1 = SingularDirection(view, 0)
        self.v2 = SingularDirection(view, 1)
        self.beta_dot = view.marker(self.beta, self.beta_colour)

        self.step_length = Signal(0.0)
        self.step_angle = Signal(0.0)
        self.step = Derived(lambda: self.step_length() * unit_vectors(self.step_angle()))
        self.step_arrow = view.pointer(self.step)
        self.step_dot = view.marker(self.step)

        self.left_vectors = LeftVectors(self.stage, self.side, self.plot, svd=self.svd, plane=self.plane)
        self.response = Response(view)
        self.answer_ring = view.target(self.optimum)
        self.answer_name = view.tag(math("hat(β)"), self.optimum, "optimum", gap=Gap.WIDER)
        self.loss_contours = LossContours(view, self.current_svd, radius=3 * self.shrink * self.noise_level)
        self.refits = Refits(view, self.plot, self.current_svd, noise_level=self.noise_level, seed=self.seed)

    def _make_readouts(self) -> None:
        svd = self.current_svd
        self.sigma1 = Readout(SIGMA1, lambda: svd().values[0])
        self.sigma2 = Readout(SIGMA2, lambda: svd().values[1])
        typical_loss = float(self.plot.rows.y.var()) / 10
        self.loss = Readout("loss", lambda: svd().bowl.loss(self.beta()), "residual", like=typical_loss)

    def _note_units(self) -> None:
        self.note(self.units.slice_note, self.units.rescaling_note)

    @beat
    def changes(self) -> None:
        """Every step of length 1 is tried, to find those that move the predictions most and least."""
        self._take_a_step()
        self._try_every_step()
        self._name_the_extreme_steps()

    def _take_a_step(self) -> None:
        view = self.view
        plot = self.plot
        self.beta.set(lambda: self.optimum + self.step())
        self.say("Which step in the coefficients moves the predictions most?")
        self.play(draw(view.rim, plot.model), show(view.disc), run_time=Duration.LONG)
        self.play(fade(0.35, plot.points), show(plot.best_line, plot.best_line_name), run_time=Duration.SHORT)

        if plot.has_line:
            x = math("x")
            self.say(
                f"Add 1 to the intercept, and all rise by 1. Add 1 to the slope, and each rises by its {x}."
            )
        self.play(
            show(self.step_arrow, self.step_dot, plot.bars).during(0, 0.3),
            self.step_length.to(1.0),
            run_time=Duration.MEDIUM,
        )
        if plot.has_line:
            self.wait(Duration.MEDIUM)
            self.play(self.step_angle.to(RIGHT_ANGLE), run_time=Duration.LONG)

    def _try_every_step(self) -> None:
        _, least = self.svd.values
        self.say(f"Try every step of length 1. The {BARS} show the move that it makes.")
        self.show_formula(formulas.SIZE)
        self.readouts(
            Readout("size of the move", lambda: self.svd.prediction_change(self.step()), "column", like=least)
        )
        once_round_to_v1 = tau + self.svd.angle % tau
        self.play(
            self.step_angle.to(once_round_to_v1),
            hide(self.plot.best_line_name).during(0, 0.1),
            run_time=Duration.LONGER,
        )

    def _name_the_extreme_steps(self) -> None:
        most, least = map(number, self.svd.values)
        if is_nearly_round(self.svd):
            self.say(f"Here it hardly matters: {V1} moves them by {most}, and {V2} by {least}.")
        else:
            self.say(f"Step {V1} moves them most: {most}. At a right angle, {V2} moves them least: {least}.")
        self.play(show(self.v1.arrow, self.v1.name).during(0, 0.4), run_time=Duration.MEDIUM)
        self.play(self._swing_step(RIGHT_ANGLE), run_time=Duration.MEDIUM)
        self.play(show(self.v2.arrow, self.v2.name, self.view.quarter), run_time=Duration.SHORT)

    def _swing_step(self, angle: float) -> Tween:
        return self.step_angle.to(self.step_angle() + angle)

    @beat
    def turn(self) -> None:
        """Vᵀ turns the two directions onto the axes. The shaded quarter shows that nothing is mirrored."""
        view = self.view
        self.say(
            f"{X} acts on a step in three stages. First, {math('V^⊤')} turns {V1} and {V2} onto the axes."
        )
        self.show_formula(formulas.decomposition(formulas.TURN))
        matrix = formulas.v_matrix(self.svd) if self.plot.has_line and self.layout.is_wide else ""
        self.play(
            view.legend.become(matrix),
            view.named.to(0.0),
            self._swing_step(-RIGHT_ANGLE),
            run_time=Duration.MEDIUM,
        )
        self.play(
            view.turned.to(1.0),
            hide(self.v1.name, self.v2.name).during(0, 0.2),
            show(self.v1.turned_name, self.v2.turned_name).during(0.8, 1),
            run_time=Duration.LONG,
        )

    @beat
    def stretch(self) -> None:
        """Σ stretches the circle into an ellipse whose half-axes are the singular values."""
        view = self.view
        self.say(
            f"Then {math('Σ')} stretches each to the size of its move: "
            f"its singular value, {SIGMA1} or {SIGMA2}."
        )
        self.show_formula(formulas.decomposition(formulas.STRETCH))
        matrix = formulas.sigma_matrix(self.svd) if self.layout.is_wide else ""
        self.play(
            view.follow(CIRCLE, 0.07, lag=1.25),
            view.legend.become(matrix),
            hide(self.v1.turned_name, self.v2.turned_name),
            run_time=Duration.SHORT,
        )
        self.play(view.stretched.to(1.0), run_time=Duration.LONG)
        self.play(show(self.v1.singular_value, self.v2.singular_value), run_time=Duration.SHORT)

    @beat
    def lay_down(self) -> None:
        """U lays the ellipse, unchanged, in the column space. Its two columns are patterns of moves."""
        self._lay_the_ellipse_down()
        self._show_the_columns_of_u()

    def _lay_the_ellipse_down(self) -> None:
        view = self.view
        self.say(
            f"Last, {U} lays the ellipse in the column space, "
            f"where each arrow stands for {self.data.n:,} {BARS}."
        )
        self.show_formula(formulas.decomposition(formulas.LAY_DOWN))
        leaving = hide(self.v1.singular_value, self.v2.singular_value) & view.legend.become("")
        self.play(leaving.during(0, 0.4), view.step_back(), view.turn(14, 24), run_time=Duration.SHORT)
        self.play(
            view.laid.to(1.0),
            view.turn(14, 56),
            show(view.column_space_name).during(0.8, 1),
            run_time=Duration.LONG,
        )
        self.play(self._swing_step(tau), run_time=Duration.LONGER)

    def _show_the_columns_of_u(self) -> None:
        columns = self.left_vectors
        self.say(f"The {BARS} of {V1} and {V2}, scaled to size 1, are the columns of {U}: {U1} and {U2}.")
        columns.flying_bars.shown()
        self.play(
            hide(self.plot, self.v1.arrow, self.v2.arrow).during(0, 0.4),
            columns.flown.to(1.0),
            draw(self.v1.axis),
            show(columns.first, self.v1.along_u).during(0.5, 1),
            run_time=Duration.MEDIUM,
        )
        self.play(
            self._swing_step(RIGHT_ANGLE), show(columns.second).during(0.5, 1), run_time=Duration.MEDIUM
        )
        self.play(draw(columns.second.bars, self.v2.axis), show(self.v2.along_u), run_time=Duration.SHORT)

    @beat
    def read_y(self) -> None:
        """y is off the plane. Uᵀ reads it along the plane's two axes, and drops the residual."""
        if self.data.fit.exact:
            self.say(f"To fit, start from {Y} and undo each stage. Here {Y} lies in the plane.")
        else:
            self.say(f"To fit, start from {Y} and undo each stage. Here {Y} is off the plane.")
        self.show_formula(formulas.solution())
        self.readouts(self.sigma1, self.sigma2)
        self._clear_the_plane()
        self._draw_y()
        self._look_straight_down()

    def _clear_the_plane(self) -> None:
        self.play(
            hide(self.left_vectors.parts, self.step_arrow, self.step_dot, self.view.column_space_name),
            hide(self.plot.bars, self.plot.best_line, self.plot.model),
            hide(self.v1.axis, self.v2.axis, self.v1.along_u, self.v2.along_u),
            self.view.greyed.to(1.0),
            run_time=Duration.BRIEF,
        )
        self.beta.set(self.optimum)

    def _draw_y(self) -> None:
        view = self.view
        response = self.response
        self.play(
            view.follow(response.extent, 0.04, lag=1.3),
            response.look_across(),
            view.box.to(self.main if self.layout.is_tall else self.layout.body),
            draw(*response.vector).during(0.3, 1),
            run_time=Duration.MEDIUM,
        )
        if not self.data.fit.exact and response.residual_is_too_small_to_see():
            self.note(f"Zoomed in on the tip of {Y}.")
            self.play(response.close_up(), run_time=Duration.SHORT)
        self.play(
            draw(response.fit_arrow, *response.residual),
            show(self.beta_dot, response.fit_name),
            run_time=Duration.MEDIUM,
        )

    def _look_straight_down(self) -> None:
        view = self.view
        response = self.response
        reads = f"{math('U^⊤')} looks straight down, and reads {Y} along {U1} and {U2}."
        if self.data.fit.exact:
            self.say(f"{reads} There is no residual to drop.")
        else:
            self.say(f"{reads} It cannot see the {tint('residual', 'residual')}.")
        self.show_formula(formulas.solution(formulas.READ))
        self._note_units()
        self.play(
            view.step_back(),
            view.turn(0, 90),
            hide(response.residual, response.vector).during(0.75, 1),
            run_time=Duration.LONG,
        )
        self.play(
            draw(self.v1.axis, self.v2.axis), show(self.v1.along_u, self.v2.along_u), run_time=Duration.SHORT
        )
        self.play(
            draw(response.guides), show(response.named_components).during(0.5, 1), run_time=Duration.MEDIUM
        )

    @beat
    def divide(self) -> None:
        """Each component of y is divided by its singular value."""
        view = self.view
        response = self.response
        first = formulas.division(self.svd, 0)
        second = formulas.division(self.svd, 1)
        self.say(f"{math('Σ^(-1)')} undoes the stretch by dividing: {first} and {second}.")
        self.show_formula(formulas.solution(formulas.DIVIDE))
        leaving = hide(response.named_components, response.fit_name, self.v1.along_u, self.v2.along_u)
        self.play(view.pick_up(), leaving.during(0, 0.5), run_time=Duration.BRIEF)
        view.stand_up()
        self.play(show(response.components, self.plot.points), run_time=Duration.BRIEF)
        self.play(view.stretched.to(0.0), view.box.to(self.main), run_time=Duration.LONG)
        self.play(show(self.plot), run_time=Duration.BRIEF)

    @beat
    def turn_back(self) -> None:
        """V turns the result back, onto the least-squares answer."""
        view = self.view
        space = self.units.space
        best_fit = tint("optimum", "best fit")
        answer = equation(self.data, self.data.fit.coefficients, 3)
        if not self.plot.has_line:
            self.say(f"{V} turns it back, onto the {best_fit}.")
        elif self.units.as_given:
            self.say(f"{V} turns it back, onto the {best_fit}: {answer}.")
        else:
            self.say(f"{V} turns it back, onto the {best_fit}. In raw units, {answer}.")
        self.show_formula(formulas.solution(formulas.TURN_BACK))
        self.play(view.turned.to(0.0), view.follow(self.response.extent, 0.1), run_time=Duration.LONG)

        self.beta_colour.set("optimum")
        view.names.set(space.axis_names)
        self.readouts(*(replace(readout, colour="optimum") for readout in space.readouts(self.beta)))
        self.play(
            view.named.to(1.0),
            show(self.answer_ring, self.answer_name, self.v1.along_v, self.v2.along_v),
            draw(self.plot.model),
            run_time=Duration.SHORT,
        )

    @beat
    def contours(self) -> None:
        """The loss contours lie along the same two directions, with the reciprocal lengths."""
        figure = self.loss_contours
        contours = tint("surface", "contours")
        if is_nearly_round(self.svd):
            self.say(f"The loss rises alike along {V1} and {V2}, so its {contours} are nearly circles.")
        else:
            ratio = f"{SIGMA1} ÷ {SIGMA2} = {number(self.svd.condition_number, 2)}"
            self.say(
                f"The loss rises slowest along {V2}, so its {contours} are {ratio} times as long as wide."
            )
        self.show_formula(formulas.LOSS)
        self.readouts(self.sigma1, self.sigma2, self.loss)
        self._close_in_on_the_answer()

        self.beta_colour.set("fit")
        figure.answer.shown()
        figure.bold.shown()
        self.play(show(figure.directions), self.beta.to(figure.tracing_point), run_time=Duration.SHORT)
        self.play(figure.angle.to(tau), show(figure.shading).during(0.85, 1), run_time=Duration.LONGER)

    def _close_in_on_the_answer(self) -> None:
        """The window also holds the widest cloud of refits, so that the cloud can grow at one scale."""
        view = self.view
        self.play(
            hide(view.rim, view.disc, view.quarter, self.answer_ring, self.answer_name),
            hide(self.v1.axis, self.v2.axis, self.v1.along_v, self.v2.along_v),
            hide(self.response.fit_arrow, self.response.guides, self.response.components),
            run_time=Duration.BRIEF,
        )
        widest_cloud = self.refits.extent(self._svd_at(self.shrunken_spread))
        self.play(view.look_at([*self.loss_contours.outline, *widest_cloud], 0.05), run_time=Duration.SHORT)

    @beat
    def noise(self) -> None:
        """As the small singular value shrinks, noise is magnified along one direction."""
        self._refit_with_noise()
        self._shrink_the_small_value()

    def _refit_with_noise(self) -> None:
        refits = self.refits
        if is_nearly_round(self.svd):
            self.say(
                f"Noise in {Y} is divided by {SIGMA1} and {SIGMA2} too, "
                "so new fits spread alike in every direction."
            )
        else:
            self.say(
                f"Noise in {Y} is divided by {SIGMA1} and {SIGMA2} too, so new fits spread most along {V2}."
            )
        self.show_formula(formulas.NOISE)
        level = number(self.noise_level)
        if self.units.as_given:
            self.note(f"Simulated noise, with standard deviation {level}.")
        else:
            self.note(f"Simulated noise, with standard deviation {level} in rescaled units.")
        self.readouts(self.sigma1, self.sigma2)
        self.play(
            hide(self.loss_contours.bold, self.loss_contours.shading),
            self.beta.to(self.optimum),
            run_time=Duration.BRIEF,
        )

        self.beta.set(self.plot.rows_fit)
        refits.watched_dots.shown()
        self.play(refits.shake_rows(), run_time=Duration.LONG)
        self.play(draw(refits.other_dots), show(refits.lines), hide(self.beta_dot), run_time=Duration.MEDIUM)

    def _shrink_the_small_value(self) -> None:
        times = number(self.shrink)
        if self.plot.has_line:
            self.say(
                f"Slide the points together: {SIGMA2} shrinks {times} times, "
                f"so the fits spread {times} times as far along {V2}."
            )
            self.note("The rows are moved along the fit.", self.units.rescaling_note)
        else:
            self.say(
                f"Weaken that direction: {SIGMA2} shrinks {times} times, "
                f"so the fits spread {times} times as far along {V2}."
            )
            self.note("The rows are moved along the fit.")
        self.play(show(self.refits.first_spread), run_time=Duration.SHORT)
        self.play(self.spread.to(self.shrunken_spread, geometric), run_time=Duration.LONGER)

    @beat
    def pseudoinverse(self) -> None:
        """At zero a whole line of coefficients fits equally well. The pseudoinverse picks the shortest."""
        answers = SolutionLine(self._svd_at(0.0))
        figure = Solutions(self.view, answers, self.beta)
        self._slide_along_the_answers(answers, figure)

        self.say(
            f"The pseudoinverse {math('X^+')} takes none of {V2}, which gives the shortest {math('fit(β)')}."
        )
        self.show_formula(formulas.PSEUDOINVERSE)
        self.play(show(figure.arrow, figure.circle), run_time=Duration.SHORT)
        self.play(self.beta.to(answers.shortest), run_time=Duration.LONG)
        self.play(show(figure.at_shortest), run_time=Duration.SHORT)

        self.say("So the more a step moves the predictions, the better the data pin it down.")
        self.play(hide(figure.circle, figure.at_shortest), run_time=Duration.BRIEF)
        self.play(self.beta.to(answers.worse_fit), run_time=Duration.MEDIUM)
        self.play(self.beta.to(answers.shortest), run_time=Duration.MEDIUM)
        self.play(show(figure.at_shortest), run_time=Duration.BRIEF)

    def _slide_along_the_answers(self, answers: SolutionLine, figure: Solutions) -> None:
        self.say(f"When {SIGMA2} is 0, steps along {V2} move no prediction, so they all fit equally well.")
        self.show_formula(formulas.NO_INVERSE)
        length = Readout(
            f"length of {math('β')}", lambda: np.linalg.norm(self.plane.lift(self.beta())), "fit"
        )
        self.readouts(self.sigma2, self.loss, length)
        self.play(
            hide(self.refits.parts, self.loss_contours.answer, self.loss_contours.directions),
            show(self.beta_dot),
            run_time=Duration.BRIEF,
        )
        far_side = answers.at(-0.6)
        in_view = [ORIGIN, 1.4 * answers.shortest, answers.at(1), far_side]
        self.play(self.spread.to(0.0), self.view.look_at(in_view, 0.14), run_time=Duration.MEDIUM)
        self.play(show(figure.line), run_time=Duration.BRIEF)
        self.play(self.beta.to(far_side), run_time=Duration.LONG)
