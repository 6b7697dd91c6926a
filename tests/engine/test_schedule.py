from hypothesis import given
from hypothesis import strategies as st

from gensim_jointlda.engine.schedule import LONGEST_BURN_IN, Schedule


def run(schedule, log_likelihood):
    snapshots = []
    while not schedule.finished:
        schedule.advance(log_likelihood(schedule.done) if schedule.measures_next else None)
        snapshots += [schedule.done] * schedule.takes_snapshot
    return snapshots


@given(st.integers(1, 2000), st.booleans())
def test_a_number_of_sweeps_is_exact_and_only_full_sweeps_are_averaged(sweeps, staged):
    schedule = Schedule.plan(sweeps, 0, staged, tokens=1000)
    snapshots = run(schedule, lambda _: 0.0)
    assert snapshots[-1] == schedule.done == sweeps and snapshots[0] > schedule.burn_in >= schedule.stage_end


def test_training_lasts_as_long_as_the_likelihood_rises():
    ends = []
    for plateau in (0, 300, 10_000):
        schedule = Schedule.plan(None, 0, False, tokens=10**9)
        run(schedule, lambda sweep, plateau=plateau: min(sweep, plateau) / 100)
        ends.append(schedule.burn_in)
    assert ends[0] < 100 and 300 < ends[1] < 400 and ends[2] == LONGEST_BURN_IN


def test_passes_is_a_minimum():
    schedule = Schedule.plan(None, 900, True, tokens=10**9)
    assert run(schedule, lambda _: 0.0)[-1] == 900
