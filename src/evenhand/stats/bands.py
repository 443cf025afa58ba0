"""Plain words for chance-corrected figures, by the bands that each one's literature uses."""

_Bands = tuple[tuple[float, str], ...]

# Landis and Koch (1977).
_KAPPA: _Bands = (
    (0.8, "almost perfect"),
    (0.6, "substantial"),
    (0.4, "moderate"),
    (0.2, "fair"),
    (0.0, "slight"),
)
# Krippendorff (2004).
_ALPHA: _Bands = ((0.8, "reliable"), (0.667, "fit for tentative use"), (0.0, "too low to rely on"))
# Koo and Li (2016).
_ICC: _Bands = ((0.9, "excellent"), (0.75, "good"), (0.5, "moderate"), (0.0, "poor"))


def reading(statistic: str, value: float, interval: tuple[float, float] | None) -> str:
    """`statistic` is a key such as "fleiss_kappa", "alpha.ordinal" or "icc.2,1"."""
    if round(value, 2) <= 0:
        return "no better than chance"
    bands = {"alpha": _ALPHA, "icc": _ICC}.get(statistic.partition(".")[0], _KAPPA)
    # Rounded as it is shown, so that a figure never seems to contradict its reading.
    words = next(words for floor, words in bands if round(value, 2) >= round(floor, 2))
    return f"{words}; may be chance" if interval and interval[0] <= 0 else words
