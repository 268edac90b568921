"""Each metric's colour, the same on the pages and in exports."""

from semlens.metrics import METRICS

RATING_COLOUR = "#858a93"
# Warm for graphs and cool for vectors, apart in lightness for colour-blind readers.
_COLOURS = {
    "graph": ("#e09c00", "#d4511e", "#a8566f", "#9c7440"),
    "vector": ("#2a72c8", "#35b5c0", "#7f88dc", "#3c8f78"),
}
# Greens and purples, which neither family has.
_EXTRAS = ("#5f9e2f", "#9a55c7", "#d871b5", "#56798f", "#a3a02b", "#1f8a5b")
# The inks of the graph view, by what they mean.
LIGHT = {
    "paper": "#ffffff",
    "ink": "#22252b",
    "soft": "#5b5e62",
    "line": "#7a7c80",
    "rule": "#dedede",
    "wash": "#f4f4f4",
    "partial": "#46701b",
    "partial-tint": "#e2f0d1",
    "unmatched": "#962985",
    "unmatched-tint": "#f8dff4",
}
DARK = {
    "paper": "#14171c",
    "ink": "#e6e7ea",
    "soft": "#afb1b4",
    "line": "#929498",
    "rule": "#34363b",
    "wash": "#1f242c",
    "partial": "#8cb660",
    "partial-tint": "#26361c",
    "unmatched": "#d86bc6",
    "unmatched-tint": "#301a33",
}


def colour(name: str, place_among_extras: int = 0) -> str:
    """A metric that is not in the registry is a user's own, and is coloured by its place.

    >>> colour("smatch"), colour("column:mine", 1)
    ('#e09c00', '#9a55c7')
    """
    if name not in METRICS:
        return _EXTRAS[place_among_extras % len(_EXTRAS)]
    family = METRICS[name].family
    place = [other for other, metric in METRICS.items() if metric.family == family].index(name)
    return _COLOURS[family][place % len(_COLOURS[family])]
