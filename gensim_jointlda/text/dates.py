"""Dates as people and programs write them."""

import datetime
import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache

from dateutil import parser

DAY_AND_MONTH = re.compile(r"(?<![\d./:-])(\d{1,2}) ?([./ -]) ?(\d{1,2}) ?\2 ?\d{2,4}\b")
NUMBER = re.compile(r"(-?\d+)(?:[.,](\d+))?")
CALENDAR_DIGITS = re.compile(r"(1\d{3}|20\d\d)(?:(0[1-9]|1[0-2])(?:(0[1-9]|[12]\d|3[01])(?:\d\d){0,3})?)?")
NO_YEAR = datetime.datetime(1, 1, 1)
SPREADSHEET_EPOCH = datetime.date(1899, 12, 30)
UNIX_EPOCH = datetime.date(1970, 1, 1)
# How many units of a Unix time make a second, by its number of digits. That covers the years from 1973.
UNIX_UNITS = {9: 1, 10: 1, 12: 10**3, 13: 10**3, 15: 10**6, 16: 10**6, 18: 10**9, 19: 10**9}


@lru_cache(4096)
def needs_order(date: str) -> bool:
    """Whether a date reads differently with the day first and the month first."""
    found = DAY_AND_MONTH.search(date)
    return found is not None and int(found[1]) != int(found[3]) and max(int(found[1]), int(found[3])) <= 12


def day_comes_first(dates: Iterable[str]) -> bool | None:
    """The order that the dates show, or None if they show none or both."""
    pairs = ((int(found[1]), int(found[3])) for found in map(DAY_AND_MONTH.search, dates) if found)
    orders = {first > 12 for first, second in pairs if 12 < max(first, second) <= 31}
    return orders.pop() if len(orders) == 1 else None


@lru_cache(maxsize=4096)
def as_date(text: str, day_first: bool | None) -> datetime.date:
    """The day of a date in ISO 8601, in numbers or with English month names. A year or a month gives its first day."""
    plain = re.sub("[年月년월] ?", "-", unicodedata.normalize("NFKC", text)).strip("-日일 ")
    if day_first is None and needs_order(plain) and not re.search(r"\d\. ?\d+\. ?\d", plain):
        raise ValueError(
            f"the date {text!r} may have the day or the month first. Say which with --day-first or --month-first "
            "(day_first=)"
        )
    with suppress(ValueError, OverflowError):
        if number := NUMBER.fullmatch(text):
            return _counted(number[1], has_fraction=bool((number[2] or "").strip("0")))
        with suppress(ValueError):
            return datetime.datetime.fromisoformat(text).date()
        # Dates with dots have the day first wherever they are usual.
        order = day_first is not False if needs_order(plain) else day_comes_first([plain])
        date = parser.parse(plain, default=NO_YEAR, dayfirst=bool(order), ignoretz=True).date()
        if date.year > datetime.date.today().year and str(date.year) not in plain:  # Documents are not from the future.
            date = date.replace(year=date.year - 100)
        if date.year != NO_YEAR.year:
            return date
    raise ValueError(f"{text!r} is not a date. Write dates as 2024-01-31")


def _counted(digits: str, has_fraction: bool) -> datetime.date:
    """A year, a day such as 20240131, a spreadsheet's count of days or a Unix time."""
    found = None if has_fraction else CALENDAR_DIGITS.fullmatch(digits)
    if found and (len(digits) <= 8 or int(found[1]) >= 1900):  # Unix times since 2001 start with 10 to 18.
        return datetime.date(*(int(part or 1) for part in found.groups()))
    if len(digits) == 5 and digits.isdecimal():
        return SPREADSHEET_EPOCH + datetime.timedelta(int(digits))
    if units := UNIX_UNITS.get(len(digits.lstrip("-"))):
        return UNIX_EPOCH + datetime.timedelta(seconds=int(digits) // units)
    raise ValueError(digits)
