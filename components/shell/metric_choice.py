"""The sidebar's metrics and their settings, built from what each metric says of itself."""

from collections.abc import Mapping, Sequence
from typing import Any

import streamlit as st

from components.html import metric_styles
from components.html.markup import notice, sentence, show
from components.state import address
from semlens.base import profile
from semlens.errors import SemlensError
from semlens.metrics import metric_named
from semlens.metrics.added import ADDED
from semlens.metrics.base import Metric, Setting
from semlens.metrics.encoders import models


def choose_metrics(defaults: Mapping[str, Metric], usual: Sequence[str]) -> dict[str, Metric]:
    """The chosen metrics with the settings in the URL. A wrong one is named and passed over."""
    added = [
        name
        for name in address.read_all("metrics")
        if name.startswith(ADDED) and name != ADDED and not profile.current().fixed_models
    ]
    defaults = {**defaults, **{name: metric_named(name) for name in added if name not in defaults}}
    names = list(defaults)
    picked = st.sidebar.pills(
        "Metrics",
        selection_mode="multi",
        format_func=metric_styles.option,
        **address.some_of("metrics", names, usual),
    )
    return {name: _configured(defaults[name]) for name in names if name in picked}


def offer_settings(metrics: Mapping[str, Metric], defaults: Mapping[str, Metric]) -> None:
    changed = address.setting_names()
    panel = st.sidebar.expander("Metric settings", key="metric settings", on_change="rerun")
    if not panel.open:  # its twenty widgets would slow every click
        return
    with panel:
        if changed:
            cleared = dict.fromkeys(changed)
            st.button("Back to the defaults", on_click=address.write, args=(cleared,))
        if not profile.current().fixed_models:
            st.text_input(
                "Add a model",
                placeholder="sentence-transformers/all-MiniLM-L6-v2",
                help="Any sentence-transformers model, by name or folder. It joins the metrics.",
                **address.bind("added", "", lambda name: _with_model(list(metrics), name.strip())),
            )
        for name, metric in metrics.items():
            if metric.offered_settings():
                show(metric_styles.label(name))
            for key, offer in metric.offered_settings().items():
                _widget(f"{name}.{key}", offer, getattr(metric, key), getattr(defaults[name], key))


def _with_model(chosen: list[str], model: str) -> address.Params:
    return {"metrics": [*chosen, ADDED + model]} if model else {}


def _configured(default: Metric) -> Metric:
    named = {key: address.read(f"{default.name}.{key}") for key in default.offered_settings()}
    try:
        changes = {key: text for key, text in named.items() if text}
        metric = default.configured(changes) if changes else default
        _ = metric.signature  # which needs settings that go together
    except SemlensError as error:
        notice("error", sentence(error), f" {default.title} is shown with its defaults.")
        return default
    return metric


def _widget(param: str, offer: Setting, value: Any, default: Any) -> None:
    def spell(picked: Any) -> address.Params:
        return {param: None if picked in (default, None) else str(picked)}

    options = {"help": offer.help, **address.bind(param, value, spell)}
    if isinstance(value, bool):
        st.toggle(offer.label, **options)
    elif isinstance(value, str):
        choices = list(dict.fromkeys([*offer.choices, value]))
        st.selectbox(
            offer.label, choices, format_func=_choice, accept_new_options=offer.open, **options
        )
    else:
        low, high = map(type(value), offer.bounds)
        st.number_input(
            offer.label, low, high, step=1 if isinstance(value, int) else 0.05, **options
        )


def _choice(name: str) -> str:
    if name not in models.MEGABYTES:
        return name
    return f"{models.short_name(name)} ({models.MEGABYTES[name]:,} MB)"
