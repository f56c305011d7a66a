"""The words for numbers, months and units."""

from typing import NamedTuple


class Unit(NamedTuple):
    """A reading times `scale`, plus `offset`, is in the base unit of its dimension."""

    dimension: str
    scale: float = 1
    offset: float = 0


_SMALL = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
seventeen eighteen nineteen"""
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"

NUMBERS = {word: number for number, word in enumerate(_SMALL.split())}
NUMBERS |= {word: 10 * number for number, word in enumerate(_TENS.split(), 2)}
MULTIPLES = {"dozen": 12, "hundred": 1e2, "thousand": 1e3, "million": 1e6, "billion": 1e9, "bn": 1e9, "trillion": 1e12}
ORDINAL_LETTERS = "stndrh"  # Those that end 1st, 2nd, 3rd and 4th.
CURRENCIES = {"$": "dollars", "€": "euros", "£": "sterling", "¥": "yen"}

_DAY_S = 86_400
_SCALES: dict[str, dict[str, float]] = {
    "length": {
        "nm nanometre nanometer": 1e-9,
        "µm μm micrometre micrometer micron": 1e-6,
        "mm millimetre millimeter": 1e-3,
        "cm centimetre centimeter": 1e-2,
        "m metre meter": 1,
        "km kilometre kilometer": 1e3,
        "inch inches": 0.0254,
        "ft foot feet": 0.3048,
        "yd yard": 0.9144,
        "mi mile": 1609.344,
    },
    "area": {"m2 m²": 1, "km2 km²": 1e6, "ha hectare": 1e4, "acre": 4046.856},
    "volume": {"ml millilitre milliliter": 1e-3, "l litre liter": 1, "m3 m³": 1e3, "gallon": 3.785},
    "mass": {
        "µg μg microgram": 1e-9,
        "mg milligram": 1e-6,
        "g gram": 1e-3,
        "kg kilogram kilo": 1,
        "tonne ton": 1e3,
        "oz ounce": 0.02835,
        "lb pound": 0.45359,
    },
    "time": {
        "ms millisecond": 1e-3,
        "sec second": 1,
        "min minute": 60,
        "h hr hour": 3600,
        "day": _DAY_S,
        "wk week": 7 * _DAY_S,
        "month": 30.4375 * _DAY_S,
        "yr year": 365.25 * _DAY_S,
        "decade": 3652.5 * _DAY_S,
        "century centuries": 36_525 * _DAY_S,
    },
    "speed": {"m/s": 1, "km/h kph": 1 / 3.6, "mph": 0.44704, "knot": 0.51444},
    # Manuals write MB for both the decimal and the binary unit, so the two count as one.
    "data": {
        "bit": 1 / 8,
        "byte": 1,
        "kb kib kilobyte": 2**10,
        "mb mib megabyte": 2**20,
        "gb gib gigabyte": 2**30,
        "tb tib terabyte": 2**40,
    },
    "power": {"watt": 1, "kw kilowatt": 1e3, "mw megawatt": 1e6, "gw gigawatt": 1e9},
    "frequency": {"hz hertz": 1, "khz": 1e3, "mhz": 1e6, "ghz": 1e9},
    "share": {"% percent": 1},
    "dollars": {"dollar usd": 1},
    "euros": {"euro eur": 1},
}
UNITS = {
    name + plural: Unit(dimension, scale)
    for dimension, scales in _SCALES.items()
    for names, scale in scales.items()
    for name in names.split()
    for plural in (("", "s") if len(name) > 2 or name in ("lb", "hr", "yr", "kg") else ("",))
}
UNITS |= dict.fromkeys(("celsius", "centigrade", "°c"), Unit("temperature", 1, 273.15))
UNITS |= dict.fromkeys(("fahrenheit", "°f"), Unit("temperature", 5 / 9, 255.372))
UNITS |= dict.fromkeys(("kelvin", "kelvins"), Unit("temperature"))
