"""Where an axis has its ticks, and what they say."""

import math

Ticks = list[tuple[float, str]]


def linear_ticks(low: float, high: float, most: int = 6) -> Ticks:
    """Return ticks that are 1, 2 or 5 times a power of ten apart, and divide the range into at most `most` steps."""
    rough = (high - low) / most
    unit = 10 ** math.floor(math.log10(rough))
    step = next(multiple * unit for multiple in (1, 2, 5, 10) if multiple * unit >= rough)
    values = [index * step for index in range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)]
    places = max(0, -math.floor(math.log10(step) + 1e-9))
    pattern = f",.{places}f" if places < 6 else ".2g"
    return [(value, format(value, pattern).replace("-", "−")) for value in values]


def log_ticks(low: float, high: float, most: int = 7) -> Ticks:
    """Return ticks for an axis of base-10 logarithms."""
    if 0 < high - low < most / 3 and -4 < low < high < 6:
        marks = (digit * 10.0**power for power in range(math.floor(low), math.ceil(high)) for digit in (1, 2, 5))
        return [(math.log10(mark), f"{mark:,g}") for mark in marks if low <= math.log10(mark) <= high]
    step = max(1, math.ceil((high - low) / most))
    powers = range(math.ceil(low / step) * step, math.floor(high) + 1, step)
    return [(power, _power_text(power)) for power in powers]


def _power_text(power: int) -> str:
    """Return “0.001” or “1,000” for a modest power of ten, and “1e-9” for any other."""
    if -5 < power < 7:
        return f"{10.0**power:,.{max(0, -power)}f}"
    return f"1e{power}"
