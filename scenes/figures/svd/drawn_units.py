"""A table in units that suit a picture of its SVD. Every panel and number of that lesson uses them."""

from dataclasses import dataclass, replace

from ols_core.lessons.svd import ResponseUnits
from ols_core.loss_geometry import LossSlice
from olsanim.data import Dataset
from olsanim.stage.kit import number, short_name, signed
from olsanim.stage.markup import plain
from olsanim.stage.panels.coefficients import CoefficientSpace, rescaled_name


@dataclass(frozen=True)
class DrawnUnits:
    """The units of the predictors, which `space` rescales, and of y. The problem of `space` is in both."""

    space: CoefficientSpace
    response: ResponseUnits

    @classmethod
    def of(cls, data: Dataset) -> "DrawnUnits":
        space = CoefficientSpace.of(data)
        response = ResponseUnits.drawable(space.problem)
        problem = response.problem(space.problem)
        return cls(replace(space, problem=problem, plane=LossSlice.of(problem)), response)

    @property
    def as_given(self) -> bool:
        return self.space.rescaling.changes_nothing and self.response.changes_nothing

    def convert(self, rows: Dataset) -> Dataset:
        if self.as_given:
            return rows
        x = self.space.rescaling.apply(rows.x)
        y = self.response.apply(rows.y)
        first_name = plain(rescaled_name(rows, self.space.rescaling, 15))
        return Dataset(x, y, x_names=[first_name, *rows.x_names[1:]], y_name=self._y_name())

    def _y_name(self) -> str:
        shift = self.response.shift
        scale = self.response.scale
        name = plain(short_name(self.space.data.y_name, 18))
        if shift:
            name = f"{name} {signed(-shift, 15)}"
        if scale == 1:
            return name
        if shift:
            name = f"({name})"
        return f"{name} / {number(scale)}" if scale > 1 else f"{number(1 / scale)} × {name}"

    @property
    def slice_note(self) -> str:
        """The footnote for drawing two of many coefficients. It is empty if there are only two."""
        if not self.space.plane.is_slice:
            return ""
        return f"The strongest and weakest of {len(self.space.problem.optimum)} directions."

    @property
    def rescaling_note(self) -> str:
        """The footnote for a change of units. It is empty if there was none."""
        return "" if self.as_given else "Shifted and scaled to fit, which changes σ."
