"""What lessons are made of: live examples, and a prediction that comes before the answer."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from typing import NamedTuple

import streamlit as st

from components.html.markup import Content, as_text, notice, show, tag
from components.state import address
from semlens.datasets import load_dataset
from semlens.metrics import METRICS
from semlens.studies.running import open_study
from semlens.studies.study import Study

GUESS = "guess"


class Lesson(NamedTuple):
    title: str
    teach: Callable[[], None]


@cache
def probes() -> Study:
    """With the full-size models' scores, which are stored, whatever models the server runs."""
    return open_study(load_dataset("probes"), METRICS.values())


def value(metric: str, id_: str) -> float:
    return float(probes().frame.at[id_, metric])


def say(*parts: Content) -> None:
    show(tag("p.taught", *parts))


def predicted(question: str, options: Sequence[str], answer: str) -> bool:
    """Whether the student has committed to an answer. If so, it is marked."""
    if guess := prediction(question, options):
        mark(guess, answer)
    return bool(guess)


def prediction(question: str, options: Sequence[str], button: str = "Reveal") -> str | None:
    """The option that the student has committed to."""
    st.header("Predict", anchor=False)
    numbers = [str(number) for number in range(1, len(options) + 1)]
    guess = address.read(GUESS) if address.read(GUESS) in numbers else None
    if guess is None:
        key = f"{GUESS}-{address.read('lesson')}"
        with st.form("prediction", border=False), st.container(key="prediction"):
            st.radio(question, numbers, None, lambda n: as_text(options[int(n) - 1]), key)
            st.form_submit_button(
                button,
                on_click=lambda: address.write({GUESS: st.session_state[key]}),
                type="primary",
            )
        return None
    say(question)
    return options[int(guess) - 1]


def mark(guess: str, answer: str) -> None:
    right = guess == answer
    said = "" if right else f" You predicted: {guess}."
    verdict = "✓ As you predicted" if right else "✗ The answer"
    notice("info" if right else "caution", tag("b", f"{verdict}: {answer}."), said)


def band(score: float, bands: Mapping[str, float]) -> str:
    """The first band whose upper end the score is below."""
    return next(name for name, end in bands.items() if score < end)
