import numpy as np

from olsanim.stage.signals import Derived, Signal, Switch


def test_a_derived_value_is_computed_only_when_what_it_read_changes():
    used, other, calls = Signal(1.0), Signal(1.0), []
    inner = Derived(lambda: calls.append(1) or 2 * used())
    outer = Derived(lambda: inner() + 1)
    assert (outer(), outer()) == (3, 3)
    other.set(5.0)
    assert (outer(), len(calls)) == (3, 1)
    used.set(2.0)
    assert (outer(), len(calls)) == (5, 2)


def test_a_tween_keeps_to_its_part_of_the_time_and_ends_exactly():
    value = Signal(np.zeros(2))
    tween, seen = value.to(np.array([0.3, 2])).during(0.5, 0.75).steadily(), []
    tween.begin()
    for time in (0.25, 0.625, 0.9):
        tween.interpolate(time)
        seen.append(value().tolist())
    assert seen == [[0, 0], [0.15, 1], [0.3, 2]]


def test_a_switch_blends_between_sources_that_both_stay_live():
    first, second = Signal(0.0), Signal(10.0)
    switch = Switch(first)
    tween = switch.to(second).steadily()
    tween.interpolate(0.5)
    first.set(2.0)
    assert switch() == 6
    tween.finish()
    second.set(11.0)
    assert switch() == 11
