"""The season's figures and refusals in words."""

from floragui.analysis.season.curves import Shape
from floragui.analysis.season.forecast import Forecast
from floragui.analysis.season.season import Measure, Obstacle
from floragui.analysis.season.trial import SeriesKind, Summary, TrialSeason
from floragui.core.translation import translate
from floragui.reports.table import style_for

DATES = (Measure.HALF_DATE, Measure.PEAK_DATE)


def measure_title(measure: Measure) -> str:
    return {
        Measure.HALF_DATE: translate("Results", "50% date"),
        Measure.PEAK: translate("Results", "Peak"),
        Measure.RATE: translate("Results", "Steepest rise a day"),
        Measure.PEAK_DATE: translate("Results", "Date of the peak"),
    }[measure]


def quantity_title(is_share: bool) -> str:
    return translate("Results", "Share") if is_share else translate("Results", "Density")


def series_names(trial: TrialSeason) -> list[str]:
    return [translate("Results", "Whole trial")] if trial.kind is SeriesKind.TRIAL else list(trial.names)


def obstacle_wording(obstacle: Obstacle) -> str:
    return {
        Obstacle.FEW_VISITS: translate("Results", "too few visits for a curve"),
        Obstacle.UNCHECKED: translate("Results", "too few of the visits are checked"),
        Obstacle.NO_CURVE: translate("Results", "the visits do not follow one rise"),
        Obstacle.STILL_RISING: translate("Results", "no visit has seen the peak yet"),
        Obstacle.BEGAN_LATE: translate("Results", "the visits began too late"),
        Obstacle.BETWEEN_VISITS: translate("Results", "fewer than two visits lie on the rise"),
        Obstacle.NOT_REACHED: translate("Results", "the share has not clearly passed 50%"),
        Obstacle.OUT_OF_SIGHT: translate("Results", "not reached as far ahead as the visits can tell"),
        Obstacle.MAY_FALL_SHORT: translate("Results", "the visits cannot tell whether it will be reached"),
    }[obstacle]


def value_wording(trial: TrialSeason, measure: Measure, summary: Summary, row: int) -> str:
    """Such as "2026-03-14 ± 1.2 d"."""
    value, half_width = summary.value[row], summary.half_width[row]
    if value != value:
        return "–"
    if measure in DATES:
        text, margin = trial.date(value), translate("Results", "{days} days").format(days=f"{half_width:.1f}")
    else:
        style = ".1%" if trial.is_share else style_for(summary.value)
        text, margin = format(value, style), format(half_width, style)
    return f"{text} ± {margin}" if half_width == half_width else text


def forecast_wording(trial: TrialSeason, told: Forecast) -> str:
    if told.obstacle is None:
        text = translate("Results", "{value} (95%: {low} to {high})")
        return text.format(value=trial.date(told.day), low=trial.date(told.low), high=trial.date(told.high))
    earliest = translate("Results", "not before {date}").format(date=trial.date(told.low))
    return "; ".join([*([earliest] if trial.date(told.low) else []), obstacle_wording(told.obstacle)])


def curve_wording(trial: TrialSeason) -> str:
    if trial.season.shape is Shape.HUMP:
        return translate("Results", "a curve that rises and falls (two half Gaussians)")
    return translate("Results", "a logistic curve")
