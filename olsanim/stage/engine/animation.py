"""A Manim animation that moves no mobject."""

from manim import Animation


class AnimationWithoutMobject(Animation):
    """Manim gives every animation an empty mobject. This keeps it out of the scene, where it would count as
    moving, and make every mark be computed again in every frame."""

    def __init__(self, **options: object) -> None:
        super().__init__(None, introducer=True, **options)  # type: ignore[arg-type]

    def _setup_scene(self, scene: object) -> None:
        pass

    def update_mobjects(self, dt: float) -> None:
        pass
