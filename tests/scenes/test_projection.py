import numpy as np
import pytest
from awkward_tables import X, Y
from numpy.testing import assert_allclose
from olsanim.scenes.figures.projection.sums_of_squares import DeviationBars, Squares
from rehearsal import drawn_dots, drawn_lines, rehearse, said, watch

from olsanim.data import Dataset
from olsanim.errors import UserError
from olsanim.stage.panels.solids import Gradient


def point_of(arrow):
    """The point of a solid arrow's cone, on screen."""
    return next(s.outline[-1] for s in arrow.shapes() if isinstance(s, Gradient) and len(s.outline) > 4)


def test_every_frame_is_a_rigid_view_of_the_true_vectors():
    rows = [42, 46, 39]

    def look(scene):
        space = scene.space
        assert_allclose(space.basis() @ space.basis().T, np.eye(3), atol=1e-12)
        assert np.linalg.det(space.basis()) > 0
        if scene.plot.joined() > 3 or space.prediction.opacity() * space.residual.opacity() < 1:
            return None
        left, base = scene.table.origin
        predictions = scene.beta()[0] + scene.beta()[1] * (X[rows] - left)
        assert_allclose(point_of(space.y), space.to_screen((Y[rows] - base) @ space.axes))
        assert_allclose(point_of(space.prediction), space.to_screen(predictions @ space.axes))
        residuals = scene.plot.to_screen(np.column_stack([X[rows], base + predictions]))
        assert_allclose([line[0] for line in drawn_lines(scene.plot.residuals)], residuals)
        assert scene.distance.value() == pytest.approx(np.linalg.norm(Y[rows] - base - predictions))
        return True

    assert len(watch("projection", look, settings={"rows": "40,43,47"}, beats=["plane", "nearest"])) > 80


def test_edge_on_the_sphere_touches_where_the_residual_is_perpendicular():
    def look(scene):
        space = scene.space
        if space.elevation() or not space.prediction.opacity() == scene.right_angle.opacity() == 1:
            return None
        floor, ball = space.slab.shapes()[0].outline, space.ball.glass.shapes()[0].outline
        return floor, ball, point_of(space.prediction), point_of(space.residual), space.to_screen(np.zeros(3))

    floor, ball, foot, y, origin = watch("projection", look, beats=["nearest"])[0]
    assert_allclose(floor[:, 1], foot[1])
    assert ball[:, 1].max() == pytest.approx(foot[1])
    assert (y - foot) @ (foot - origin) == pytest.approx(0, abs=1e-6)
    assert_allclose(np.linalg.norm(ball - y, axis=1), np.linalg.norm(y - foot))


def test_with_every_row_the_drawn_triangle_gives_r_squared():
    def look(scene):
        space = scene.space
        if (space.azimuth(), space.elevation()) != (-90, 0):
            return None
        assert len(drawn_dots(scene.plot.newcomers)) == 47
        return point_of(space.prediction), point_of(space.y), space.to_screen(space.tail())

    foot, y, tail = watch("projection", look, beats=["r_squared"])[0]
    assert np.sum((foot - tail) ** 2) / np.sum((y - tail) ** 2) == pytest.approx(np.corrcoef(X, Y)[0, 1] ** 2)


def written(still):
    return [text.typeset.text for _, text in still.texts()]


def test_the_ticks_give_the_heights_that_the_arrow_lists():
    scene = rehearse("projection", beats=["three_rows"]).lesson
    listed = np.column_stack([scene.table.opening_x, scene.table.opening_y])
    assert scene.table.origin[1] == 10
    assert (scene.plot.ruler.alpha(), scene.plot.axes.alpha()) == (1, 0)
    assert_allclose(drawn_dots(scene.plot.three), scene.plot.ruler.to_screen(listed))


def test_the_arrow_called_1_has_its_true_length():
    space = rehearse("projection", beats=["three_rows"]).lesson.space
    assert_allclose(point_of(space.ones.arrow), space.to_screen(np.ones(3) @ space.axes))


def test_a_column_too_small_to_see_is_resized_and_called_so():
    (still,) = rehearse("projection", Dataset(X, 1000 * Y), beats=["three_rows"]).stills
    assert sum("along" in text for text in written(still)) == 2


def test_the_growing_plane_always_holds_the_origin():
    def look(scene):
        part = scene.space.floor().shrunk(scene.space.slab.drawn())
        return (part.low <= 0).all() and (part.high >= 0).all()

    assert set(watch("projection", look, beats=["plane"])) == {True}


def test_the_mean_on_the_ticks_is_the_mean_that_the_arrow_has():
    scene = rehearse("projection", beats=["r_squared"]).lesson
    assert (scene.plot.ruler.alpha(), scene.plot.axes.alpha()) == (1, 0)
    drawn = scene.vectors().mean[0] / scene.vectors().ones[0]
    assert_allclose(scene.plot.ruler.to_screen((0, drawn)), scene.plot.to_screen((0, Y.mean())))


def test_a_row_is_counted_as_soon_as_it_has_any_weight():
    def look(scene):
        return int(scene.row_count.value()), np.count_nonzero(scene.table.weights(scene.plot.joined()))

    counted, weighed = zip(*watch("projection", look, beats=["all_rows"]), strict=True)
    assert counted == weighed
    assert (counted[0], counted[-1]) == (3, 50)


def test_each_square_has_the_area_of_its_bars():
    scene = rehearse("projection", beats=["all_rows"]).lesson
    squares = Squares(scene.space)
    bars = DeviationBars(scene.plot, Y.mean())
    origin, unit = scene.plot.to_screen([(0, 0), (0, 1)])[:, 1]
    scene.space.turn(-90, 0).finish()
    scale = np.linalg.norm(np.diff(scene.space.to_screen([(0, 0, 0), (0, 0, 1)]), axis=0))
    for square, marks in (
        (squares.total, [bars.total]),
        (squares.explained, [bars.explained]),
        (squares.residual, bars.residual),
    ):
        square.grow().finish()
        (corners,) = square.fill.shapes()[0].polygons
        sides = np.linalg.norm(corners - np.roll(corners, 1, axis=0), axis=1) / scale
        lengths = [np.ptp(line[:, 1]) / (origin - unit) for mark in marks for line in drawn_lines(mark)]
        assert_allclose(sides**2, np.sum(np.square(lengths)))


def test_total_and_explained_name_areas_and_never_sides():
    (still,) = rehearse("projection", beats=["r_squared"]).stills
    assert any("θ" in text or "𝜃" in text for text in written(still))
    assert not {"total", "explained", "residual"} & set(written(still))


@pytest.mark.parametrize(
    ("data", "phrases"),
    [
        (None, ["all 50 rows", "share, 90.5%"]),
        (Dataset([0, 1, 2, 3], [1, 3, 5, 7]), ["fit perfectly", "share, 100%"]),
        (Dataset([-1, 0, 1], [1, 0, 1]), ["only three rows", "share, 0%"]),
        (Dataset([[-1, -1], [1, -1], [-1, 1], [1, 1]], [0, 2, 4, 10]), ["share, 92.9%", "explains 80%"]),
    ],
)
def test_captions_follow_the_data(data, phrases):
    words = said(rehearse("projection", data))
    assert [part for part in phrases if part not in words] == []


@pytest.mark.parametrize(
    ("rows", "cause"), [("1,2,9", "three different"), ("1,1,4", "three different"), ("1,2,3", "no plane")]
)
def test_bad_rows_are_refused(rows, cause):
    with pytest.raises(UserError, match=cause):
        rehearse("projection", Dataset([1, 1, 1, 2], [1, 2, 4, 3]), {"rows": rows})
