"""Charts placed on a page."""

from collections.abc import Callable, Mapping, Sequence

import streamlit as st

from components.html import metric_styles
from components.html.markup import aside, show, tag
from components.results import charts
from components.results.charts import Chart
from components.shell.frame import SCRIPTS
from components.state import address
from components.state.view import View

_TALL, _SMALL, _LOW = 360, 250, 170


def pair_plot(
    chart: Chart, key: str, alt: str, params: address.Params, height: int = _TALL
) -> None:
    """A scatter in which a click on a point opens its pair."""
    event = st.echarts_chart(chart, height=height, key=key, on_select="rerun", alt=alt)
    for series in event["selection"]["selected"]:
        opened = address.carried({**params, "id": charts.pair_at(chart, series["data_indices"][0])})
        st.switch_page(SCRIPTS["Pair"], query_params=opened)


def sampling_note(view: View) -> str:
    return f" {charts.MOST_POINTS:,} pairs are drawn, at random." * (
        len(view.rows) > charts.MOST_POINTS
    )


def scatters(view: View) -> None:
    """Each metric against the ratings."""
    jittered = " Points are spread sideways to be seen." * charts.has_levels(view.frame["gold"])
    aside(
        "Click a point to open its pair. The line follows the mean, "
        f"and each metric has its own axis.{jittered}{sampling_note(view)}"
    )

    def draw(name: str) -> Chart:
        return charts.against_rating(view.frame, view.frame[name], metric_styles.look(name))

    with st.container(horizontal=True, key="charts-scatter"):
        for name, chart in view.once("scatters", lambda: _each(view, draw)).items():
            with st.container(gap="xsmall"):
                show(metric_styles.label(name))
                pair_plot(
                    chart,
                    f"scatter-{name}",
                    f"{metric_styles.title(name)} against the rating",
                    {},
                    _SMALL,
                )


def distributions(view: View) -> None:
    """Each metric's scores on the same scale, unless it has one of its own."""
    ours = view.frame[[name for name in view.scored if view.study.metrics[name].family != "given"]]
    shared = min([0, *ours.min().dropna()]), max([1, *ours.max().dropna()])

    def draw(name: str) -> Chart:
        values = view.frame[name].dropna()
        span = shared if values.between(*shared).all() else (values.min(), values.max())
        return charts.distribution(values, metric_styles.look(name), span)

    with st.container(horizontal=True, key="charts-distribution"):
        for name, chart in view.once("distributions", lambda: _each(view, draw)).items():
            with st.container(gap="xsmall"):
                show(metric_styles.label(name))
                st.echarts_chart(
                    chart, height=_LOW, alt=f"Histogram of {metric_styles.title(name)}"
                )


def rating_distributions(counts: Mapping[str, Sequence[int]]) -> None:
    """Histograms of ratings from 0 to 1, by their titles."""
    with st.container(horizontal=True, key="charts-ratings"):
        for title, bins in counts.items():
            with st.container(gap="xsmall"):
                show(tag("p", f"{title}: {sum(bins):,} train pairs"))
                chart = charts.histogram(bins, charts.NEUTRAL, (0, 1), "Rating")
                st.echarts_chart(chart, height=_LOW, alt=f"Histogram of the {title} ratings")


def _each(view: View, draw: Callable[[str], Chart]) -> dict[str, Chart]:
    return {name: draw(name) for name in view.scored}
