"""Finds numbers and dates in any digits, and writes them as the same strings in every language."""

import re
import unicodedata

from .._native.features import digit_places
from ..text import Document
from ..text.spelling import spell

_HAN_DIGITS = "〇零一二两兩三四五六七八九"
_HAN_UNITS = "十百千万萬亿億"
_MYRIAD = 10_000
_NUMBER = re.compile(r"\d+(?:[.,]\d+)*")
# One Han numeral alone is far more often part of a word than a number, unless it is a month or a day.
_HAN_NUMBER = re.compile(f"[{_HAN_DIGITS}十](?:[{_HAN_DIGITS}{_HAN_UNITS}]{{1,20}}|(?=[月日]))")
_DATE_GAP = re.compile(r"[^\d]{1,12}")


def numbers_in(text: str) -> list[str]:
    """List a text's numbers, and its dates once more as `year-a-b`, where a and b are the day and month, ascending.

    >>> numbers_in("03.05.2014: 1,500")
    ['1500', '2014', '2014-3-5', '3', '5']
    >>> numbers_in("二〇一四年五月三日 ༡༥༠༠")
    ['1500', '2014', '2014-3-5', '3', '5']
    """
    if any(map(text.__contains__, _HAN_DIGITS + "十")):
        text = _HAN_NUMBER.sub(lambda found: f" {_han_value(found[0])} ", text)
    numbers: list[str] = []
    dates, run, end = [], 0, 0
    for place in digit_places(text):  # This is many times quicker than the pattern's own search.
        if place < end or not (found := _NUMBER.match(text, place)):
            continue
        run, end = run if _DATE_GAP.fullmatch(text, end, found.start()) else 0, found.end()
        spelled = found[0] if found[0].isascii() and found[0].isdigit() else spell(found[0])
        for number in spelled.split(".") if spelled.count(".") > 1 else [spelled]:
            numbers.append(number if "." in number else number.lstrip("0") or "0")
            run += 1
            if run >= 3 and (date := _date(*numbers[-3:])):
                dates.append(date)
                run = 0
    return sorted(numbers + dates)


def document_numbers(document: Document) -> tuple[list[str], list[str]]:
    """List the numbers of the headline and of the whole document, from raw text, since a tokeniser drops them."""
    title = document.title
    in_title = numbers_in(title if isinstance(title, str) else " ".join(title)) if title else []
    return in_title, in_title + numbers_in(document.text or " ".join(document.tokens or ()))


def _date(first: str, middle: str, last: str) -> str | None:
    """Languages disagree on whether the day or the month comes first, so their order is dropped."""
    year, other = (first, last) if len(first) == 4 else (last, first)
    if len(year) != 4 or max(len(middle), len(other)) > 2 or not (year + middle + other).isdecimal():
        return None
    low, high = sorted((int(middle), int(other)))
    return f"{year}-{low}-{high}" if 1 <= low <= 12 and high <= 31 else None


def _han_value(numeral: str) -> int:
    total = section = digits = 0
    for sign in numeral:
        value = 2 if sign in "两兩" else int(unicodedata.numeric(sign))
        if value < 10:
            digits = digits * 10 + value
        elif value < _MYRIAD:
            section, digits = section + (digits or 1) * value, 0
        else:
            total, section, digits = total - total % value + (total % value + section + digits) * value, 0, 0
    return total + section + digits
