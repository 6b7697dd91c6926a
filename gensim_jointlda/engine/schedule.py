"""When each phase of training ends."""

from dataclasses import dataclass, field
from math import inf
from statistics import fmean

MEASURE_EVERY = 10
SNAPSHOTS = 16
# The staged start ends, and then the burn-in, when a window of sweeps gains less than this many nats a token. On the
# development corpora a longer stage changed no measure of the topics.
STAGE_TOLERANCE, TOLERANCE = 0.03, 0.008
# Priors that are being learned go on gaining slowly, and need the longer window.
WINDOW, LEARNING_WINDOW = 10, 30
# The likelihood of a small corpus is noisy, and can fall by chance before its topics have formed.
SHORTEST_STAGE, SHORTEST_BURN_IN = 40, 60
# A third and a fourth check found no more absent subjects on the development corpora, and parted more shared ones.
CHECK_EVERY, SHORTEST_CHECK_INTERVAL, MOST_CHECKS = 30, 5, 2
LONGEST_STAGE = 300
LONGEST_BURN_IN = 1500
# Annealing lasts for this share of a given number of sweeps, and otherwise for this many.
ANNEALING_SHARE, ANNEALING = 0.75, 60
# A small corpus has the noisiest counts and the cheapest sweeps, so it averages over more of them.
AVERAGED_DRAWS, LONGEST_AVERAGE = 30_000_000, 400
# On a few sentences the chain soon trades whole topics for each other, and a long average would blend them.
TOKENS_PER_AVERAGED_SWEEP = 10


@dataclass
class Schedule:
    """Sweeps up to `stage_end` sample linked words only; those from `burn_in` to `end` are averaged.

    The priors are annealed, and are themselves from sweep `annealing` on.
    `parted` is the last sweep before which the languages of a topic were parted. A boundary that is None is set when
    the log-likelihood stops rising.
    """

    stage_end: int | None
    burn_in: int | None
    end: int | None
    fewest: int = 0
    fewest_averaged: int = 0
    most_averaged: int = LONGEST_BURN_IN
    annealing: int = 0
    window: int = WINDOW
    parted: int = 0
    done: int = 0
    history: list[tuple[int, float]] = field(default_factory=list)

    @classmethod
    def plan(
        cls, sweeps: int | None, fewest: int, staged: bool, tokens: int, longest_annealing: float = 0,
        learns_priors: bool = False,
    ) -> "Schedule":  # fmt: skip
        most = max(1, tokens // TOKENS_PER_AVERAGED_SWEEP)
        if sweeps is None:
            averaged = max(fewest // 4, min(LONGEST_AVERAGE, AVERAGED_DRAWS // max(tokens, 1)))
            annealing, window = int(min(longest_annealing, ANNEALING)), LEARNING_WINDOW if learns_priors else WINDOW
            return cls(None if staged else 0, None, None, fewest, averaged, most, annealing, window)
        burn_in, annealing = sweeps - min(-(-sweeps // 4), most), int(min(longest_annealing, ANNEALING_SHARE * sweeps))
        return cls(sweeps // 3 if staged else 0, burn_in, sweeps, annealing=annealing)

    @property
    def staged(self) -> bool:
        return self.stage_end is None or self.done < self.stage_end

    @property
    def temperature(self) -> float:
        """The temperature of the next sweep, from 1 down to 0."""
        return max(0, 1 - self.done / self.annealing) if self.annealing else 0

    @property
    def burning_in(self) -> bool:
        """Whether the next sweep comes before those that are averaged."""
        return self.burn_in is None or self.done < self.burn_in

    @property
    def averaging(self) -> bool:
        return self.burn_in is not None and self.done > self.burn_in

    @property
    def check_interval(self) -> int:
        """The sweeps between checks on the topics' agreement, or 0 if the burn-in is too short for topics to form."""
        if self.end is None or self.burn_in is None or self.stage_end is None:
            return CHECK_EVERY
        interval = min(CHECK_EVERY, (self.burn_in - self.stage_end) // 3)
        return interval * (interval >= SHORTEST_CHECK_INTERVAL)

    @property
    def checks_next(self) -> bool:
        """Whether agreement is checked before the next sweep: once topics have formed, and again after each parting."""
        if self.stage_end is None or not self.check_interval or not self.burning_in:
            return False
        due = (self.parted or self.stage_end) + self.check_interval
        return self.done == due <= self.stage_end + MOST_CHECKS * self.check_interval

    @property
    def finished(self) -> bool:
        return self.done == self.end

    @property
    def measures_next(self) -> bool:
        return (self.done + 1) % MEASURE_EVERY == 0 or self.done + 1 == self.end

    @property
    def takes_snapshot(self) -> bool:
        """Snapshots are evenly spaced, back from the last sweep."""
        if self.burn_in is None or self.end is None or not self.averaging:
            return False
        return (self.end - self.done) % max(3, -(-(self.end - self.burn_in) // SNAPSHOTS)) == 0

    def advance(self, log_likelihood: float | None) -> None:
        """Count a sweep, with its log-likelihood per token if it was measured."""
        self.done += 1
        if log_likelihood is None:
            return
        self.history.append((self.done, log_likelihood))
        if self.stage_end is None:
            if self.done >= SHORTEST_STAGE and self._gain(0, WINDOW) < STAGE_TOLERANCE or self.done >= LONGEST_STAGE:
                self.stage_end = self.done
        elif self.end is None and (self._has_converged(self.stage_end) or self.done >= LONGEST_BURN_IN):
            averaged = min(max(self.done // 4, self.fewest_averaged), self.most_averaged)
            self.end = max(self.fewest, self.done + averaged)
            self.burn_in = self.end - averaged

    def _has_converged(self, stage_end: int) -> bool:
        """A staged run also waits for any further check on its topics, and for what that may change."""
        last_check = stage_end and min((self.parted or stage_end) + CHECK_EVERY, stage_end + MOST_CHECKS * CHECK_EVERY)
        earliest = max(SHORTEST_BURN_IN, last_check + MEASURE_EVERY, self.parted + 2 * MEASURE_EVERY)
        return self.done >= earliest and self._gain(stage_end, self.window) < TOLERANCE

    def _gain(self, since: int, window: int) -> float:
        """Compare the means of the last two windows after sweep `since`, and after the annealing."""
        size = window // MEASURE_EVERY
        recent = [value for sweep, value in self.history if sweep > since and sweep >= self.annealing][-2 * size :]
        return fmean(recent[size:]) - fmean(recent[:size]) if len(recent) == 2 * size else inf
