"""Dates as files write them, and the parts of a date that make a variable."""

import re
from collections.abc import Iterable
from datetime import date, timedelta

MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
WEEKDAYS = ("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun")
PARTS = ("year", "month", "weekday")

_TIME = re.compile(r"(T|,? +)\d{1,2}:\d\d(:\d\d([.,]\d+)?)? ?([AP]M)? ?(Z|[A-Z]{3,4})?([+-]\d\d?(:?\d\d)?)?\Z", re.I)
_NAME = rf"(?P<month>{'|'.join(MONTHS)})[a-z]{{0,6}}\.?"
_FORMS = [
    re.compile(form, re.IGNORECASE | re.ASCII)
    for form in (
        r"(?P<year>[12]\d{3})([-/.])(?P<month>\d\d?)\2(?P<day>\d\d?)",
        r"(?P<first>\d\d?)([-/.])(?P<second>\d\d?)\2(?P<year>[12]\d{3})",
        # With a short year, 1.2.10 is more likely a version and 9-3-12 a team's record.
        r"(?P<first>\d\d?)/(?P<second>\d\d?)/(?P<year>\d\d)",
        r"(?P<first>\d\d)([-.])(?P<second>\d\d)\2(?P<year>\d\d)",
        rf"(?P<day>\d\d?)\.?[- ]?{_NAME}[- ]?(?P<year>[12]\d{{3}}|\d\d)",
        rf"{_NAME} (?P<day>\d\d?),? (?P<year>[12]\d{{3}})",
    )
]
_FIRST_SHORT_YEAR = 1969  # as in POSIX: 68 is 2068
_SERIAL = re.compile(r"([1-6]\d{4})([.,]\d+)?", re.ASCII)  # from 1927 to 2091; the fraction is the time of day
_SERIAL_ZERO = date(1899, 12, 30)


def without_time(text: str) -> str:
    return _TIME.sub("", text)


def from_serial(text: str) -> str:
    """“2023-03-15” for 45000, as a spreadsheet numbers the days. Any other text stays as it is."""
    serial = _SERIAL.fullmatch(text)
    return str(_SERIAL_ZERO + timedelta(days=int(serial[1]))) if serial else text


def parse(text: str, day_first: bool) -> date | None:
    """The date in a text such as 2024-03-09, 9 Mar 2024 or 09/03/2024 14:30. `day_first` settles the last of those."""
    text = without_time(text)
    fields = next((found.groupdict() for form in _FORMS if (found := form.fullmatch(text))), None)
    if fields is None:
        return None
    day = fields.get("day") or fields["first" if day_first else "second"]
    month = fields.get("month") or fields["second" if day_first else "first"]
    year = int(fields["year"])
    if year < 100:
        year = _FIRST_SHORT_YEAR + (year - _FIRST_SHORT_YEAR) % 100
    try:
        return date(year, int(month) if month.isdecimal() else MONTHS.index(month.title()) + 1, int(day))
    except ValueError:
        return None


def is_date(text: str) -> bool:
    return bool(parse(text, day_first=True) or parse(text, day_first=False))


def orders_shown(texts: Iterable[str]) -> set[bool]:
    """The values of `day_first` that some of the texts need: 25/03/2024 needs True, and 03/25/2024 False."""
    readings = ((parse(text, day_first=True), parse(text, day_first=False)) for text in texts)
    return {bool(by_day) for by_day, by_month in readings if bool(by_day) != bool(by_month)}


def part_of(day: date, part: str) -> str:
    return {"year": str(day.year), "month": MONTHS[day.month - 1], "weekday": WEEKDAYS[day.weekday()]}[part]
