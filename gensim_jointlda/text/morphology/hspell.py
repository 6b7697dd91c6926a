"""Hebrew analyses from hspell. Its licence is the AGPL, so it is only ever run as a separate program."""

import os
import re
import shutil
import subprocess
import threading
import weakref

from .analysis import Analysis
from .hebrew import HEBREW_WORD, is_short_for
from .hebrew_grammar import PREFIXES, function_word

ENCODING = "iso-8859-8"
LONGEST_WORD = 28  # hspell cuts longer ones in two.
RARE_PREFIX = 0.001
# hspell gives no weights. These make its rarer readings give way: imperatives, owners and objects, infinitives.
RARE_FEATURES = {"ציווי": 0.03, "כינוי": 0.1, "מקור": 0.5}
TAGS = {"ע": "NOUN", "פ": "VERB", "ת": "ADJ"}
NO_LEMMA = "שונות"
_SPLIT = re.compile(r"[^:]+: (?:(\w+)\+)?(\w*)")
_READING = re.compile(r"\t(\w+)\((.*)\)")


class Hspell:
    """An analyser that keeps one `hspell` process open."""

    def __init__(self) -> None:
        if (program := shutil.which("hspell")) is None:
            raise OSError(
                "The program hspell is not installed. Install it (on Debian: apt-get install hspell), or use the "
                "built-in analyser."
            )
        self._program, self._lock = program, threading.Lock()
        self._ready_in: int | None = None

    def __call__(self, form: str) -> list[Analysis]:
        if not HEBREW_WORD.fullmatch(form) or len(form) > LONGEST_WORD:
            return []
        lines = self._ask(form)
        if lines and lines[0].startswith("&"):
            # hspell knows only the full spelling, which it offers as a correction.
            fuller = [word for word in lines[0].partition(": ")[2].split(", ") if is_short_for(form, word)]
            lines = [line for word in fuller for line in self._ask(word)]
        return _analyses(lines)

    def _start(self) -> None:
        self._process = subprocess.Popen(
            [self._program, "-a", "-l"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding=ENCODING, bufsize=1
        )
        weakref.finalize(self, _stop, self._process, os.getpid())
        self._line()

    def _ask(self, word: str) -> list[str]:
        with self._lock:
            # A forked worker must not share the pipes, and an interrupted question leaves its answer in them.
            if self._ready_in != os.getpid():
                self._start()
            self._ready_in = None
            print(word, file=self._process.stdin)
            lines = list(iter(self._line, ""))
            self._ready_in = os.getpid()
        return lines

    def _line(self) -> str:
        assert self._process.stdout is not None
        if not (line := self._process.stdout.readline()):
            raise OSError(f"{self._program} stopped unexpectedly. Check that `hspell -l` works.")
        return line.rstrip("\n")


def _stop(process: "subprocess.Popen[str]", owner: int) -> None:
    if owner == os.getpid():
        with process:
            process.kill()


def _analyses(lines: list[str]) -> list[Analysis]:
    found: dict[tuple[str, str, str], Analysis] = {}
    letters = stem = ""
    for line in lines:
        if split := _SPLIT.match(line):
            letters, stem = split[1] or "", split[2]
            if stem and (word := function_word(letters, stem)):
                found[letters, word.lemma, word.pos] = word
        elif reading := _READING.match(line):
            lemma, features = stem if reading[1] == NO_LEMMA else reading[1], reading[2]
            pos = "PROPN" if "פרטי" in features else TAGS.get(features[:1], "X")
            weight = PREFIXES[letters].weight if letters in PREFIXES else RARE_PREFIX
            for feature, rarity in RARE_FEATURES.items():
                weight *= rarity if feature in features else 1
            # A lemma's readings differ in gender or state, and count once.
            other = found.get((letters, lemma, pos), Analysis(lemma, 0, opens=False))
            opens = other.opens or ("סמיכות" in features and not letters.endswith("ה"))
            found[letters, lemma, pos] = Analysis(lemma, max(weight, other.weight), pos, opens, letters in ("", "ה"))
    return list(found.values())
