"""The sandbox's input: the sentences, their graphs, and one-click variations."""

from collections.abc import Callable

import streamlit as st

from components.html.glossary import GLOSSARY
from components.html.markup import notice, sentence
from components.pair.faults import show_fault
from components.state import address
from semlens.amr.graph import Graph
from semlens.amr.reading import read_graph
from semlens.amr.variations import negate, swap_roles
from semlens.datasets import load_dataset
from semlens.errors import InputError
from semlens.studies.attempts import FIELDS, SIDES, Attempt, Side

_EXAMPLE = "negation"  # of the probe suite's first set, whose scores are stored
_SHOWN = "attempt shown"
_REFUSED = "variation refused"
_VARIATIONS = {"Negate {}": negate, "Swap :ARG0 and :ARG1 in {}": swap_roles}


@st.cache_resource
def example() -> Attempt:
    return Attempt.of(next(p for p in load_dataset("probes").pairs if p.contrast == _EXAMPLE))


def attempt_in_url() -> Attempt:
    """What the link holds, or else the example."""
    try:
        if any(name in st.query_params for name in FIELDS):
            return Attempt.from_params(st.query_params.to_dict())
    except InputError as error:
        notice("error", sentence(error), " This is the example instead.")
    return example()


def input_form(attempt: Attempt, shown: Attempt) -> None:
    """One form for all four fields, so that sending one never loses another."""
    fresh = st.session_state.get(_SHOWN) != shown or "typed-a" not in st.session_state
    if fresh:
        st.session_state[_SHOWN] = shown
        for name in FIELDS:
            st.session_state[f"typed-{name}"] = getattr(shown, name)
    with st.form("sandbox", border=False):
        for side in SIDES:
            st.text_input(f"Sentence {side.upper()}", key=f"typed-{side}", autocomplete="off")
        faults = {side: fault for side in SIDES if (fault := _fault(shown, side))}
        editor = st.expander("Edit or paste the graphs", expanded=bool(faults))
        with editor, st.container(key="penman-sandbox"):
            for side, column in zip(SIDES, st.columns(2), strict=True):
                help_ = f"{GLOSSARY['PENMAN']} Empty it to have the sentence parsed again."
                column.text_area(
                    f"Graph {side.upper()}", key=f"typed-amr_{side}", height="content", help=help_
                )
        for side, fault in faults.items():
            show_fault(fault, shown.graph(side))
        st.form_submit_button("Compare", type="primary", on_click=_submit, args=(attempt, shown))


def variations(attempt: Attempt, shown: Attempt) -> None:
    """These change a graph and leave its sentence, so only the graph scores follow."""
    for side, column in zip(SIDES, st.columns(2), strict=True):
        with column.container(horizontal=True, gap="xsmall"):
            for label, change in _VARIATIONS.items():
                st.button(
                    label.format(side.upper()).replace(":", r"\:"),
                    disabled=not shown.graph(side),
                    on_click=_vary,
                    args=(attempt, shown, side, change),
                )
    if refusal := st.session_state.pop(_REFUSED, None):
        notice("caution", refusal)


def _fault(shown: Attempt, side: Side) -> InputError | None:
    try:
        if shown.graph(side):
            read_graph(shown.graph(side), f"graph {side.upper()}")
    except InputError as error:
        return error
    return None


def _submit(attempt: Attempt, shown: Attempt) -> None:
    typed = Attempt(*(st.session_state[f"typed-{name}"] for name in FIELDS))
    del st.session_state[_SHOWN]
    address.write(attempt.after_edit(shown, typed).params())


def _vary(attempt: Attempt, shown: Attempt, side: Side, change: Callable[[Graph], Graph]) -> None:
    try:
        address.write(attempt.varied(side, shown.graph(side), change).params())
    except InputError as error:
        st.session_state[_REFUSED] = f"Graph {side.upper()} stays as it is: {error.cause}."
