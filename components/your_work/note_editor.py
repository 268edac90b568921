"""The notebook's entry for one pair."""

from dataclasses import replace

import streamlit as st
from markupsafe import Markup

from components.html.glossary import GLOSSARY
from components.html.markup import join, notice, sentence, tag
from components.pair.faults import show_fault
from components.state.session import workspace
from components.state.view import View
from semlens.errors import InputError, SemlensError, StorageError
from semlens.notebook import Note, NoteConflict
from semlens.pairs import Pair

_OUTCOME = "outcome of saving"


def note_editor(view: View, id_: str) -> None:
    """The form saves against the revision that it opened on, so two tabs can't clash unseen."""
    published = next(pair for pair in view.published.pairs if pair.id == id_)
    key = f"note-{view.about.name}-{id_}"
    if f"{key}-text" not in st.session_state:
        try:
            st.session_state[f"{key}-opened"] = workspace().notebook.note(view.about.name, id_)
        except StorageError:  # the top of the page says why
            return
    note = st.session_state[f"{key}-opened"]
    st.header("Your notes", anchor=False)
    with st.form(key, border=False, enter_to_submit=False):
        left, right = st.columns(2)
        _fill(key, text=note.text, tags=", ".join(note.tags), flag=note.parser_error)
        _fill(key, a=note.amr_a or published.amr_a or "", b=note.amr_b or published.amr_b or "")
        left.text_area("Note", key=f"{key}-text")
        known = sorted({name for each in view.notes.values() for name in each.tags})
        right.text_input(
            "Your tags, with commas between",
            key=f"{key}-tags",
            placeholder=", ".join(known) or "idiom, scope",
            help="Tags become filters in the sidebar and slices on the Phenomena page.",
        )
        right.checkbox("Parser error", key=f"{key}-flag", help="A graph misreads its sentence.")
        with st.expander("Correct the graphs"), st.container(key="penman-corrections"):
            for side, column in zip("ab", st.columns(2), strict=True):
                help_ = f"{GLOSSARY['PENMAN']} Empty it to go back to the published graph."
                column.text_area(
                    f"Corrected graph {side.upper()}",
                    key=f"{key}-{side}",
                    height=300,
                    help=help_,
                )
        st.form_submit_button("Save", type="primary", on_click=_save, args=(key, published))
    _show_outcome(key)


def summary(note: Note) -> Markup:
    """A note's text, tags and flags."""
    chips = [*note.tags, *["parser error"] * note.parser_error]
    chips += [
        f"graph {side} corrected"
        for side, amr in zip("AB", (note.amr_a, note.amr_b), strict=True)
        if amr
    ]
    return join(tag("p", note.text, dir="auto"), (tag("span.chip", chip) for chip in chips))


def _fill(key: str, **fields: object) -> None:
    for name, value in fields.items():
        st.session_state.setdefault(f"{key}-{name}", value)


def _save(key: str, published: Pair) -> None:
    state = st.session_state
    opened, tags = state[f"{key}-opened"], state[f"{key}-tags"]
    typed = replace(
        opened,
        text=state[f"{key}-text"],
        # An imported tag may hold a comma.
        tags=opened.tags if tags == ", ".join(opened.tags) else tuple(tags.split(",")),
        parser_error=state[f"{key}-flag"],
        amr_a=_correction(state[f"{key}-a"], published.amr_a),
        amr_b=_correction(state[f"{key}-b"], published.amr_b),
    )
    try:
        state[f"{key}-opened"] = state[_OUTCOME] = workspace().notebook.save(typed)
    except SemlensError as error:
        state[_OUTCOME] = error
        if isinstance(error, NoteConflict):
            state[f"{key}-opened"] = replace(typed, revision=error.theirs.revision)
    else:
        for side, amr in ("a", published.amr_a), ("b", published.amr_b):
            state[f"{key}-{side}"] = state[f"{key}-{side}"].strip() or amr or ""
        st.rerun()  # the sidebar too, whose tags and corrections come from the notes


def _correction(typed: str, published: str | None) -> str | None:
    return None if typed.split() in ([], (published or "").split()) else typed


def _show_outcome(key: str) -> None:
    outcome = st.session_state.pop(_OUTCOME, None)
    if isinstance(outcome, Note):
        has_graph = outcome.amr_a or outcome.amr_b
        switch = (
            " “Use my corrected graphs” in the sidebar scores with your graph." if has_graph else ""
        )
        notice(
            "info", "The note is empty, so none is kept." if outcome.is_empty else f"Saved.{switch}"
        )
    elif isinstance(outcome, NoteConflict):
        theirs = outcome.theirs
        graphs = (tag("pre", amr) for amr in (theirs.amr_a, theirs.amr_b) if amr)
        stored = None if theirs.is_empty else join(" It now reads:", summary(theirs), graphs)
        notice("caution", sentence(outcome), " Press Save again to replace it with yours.", stored)
    elif isinstance(outcome, InputError):
        show_fault(outcome, st.session_state.get(f"{key}-{(outcome.source or ' ')[-1]}"))
        notice("caution", "Nothing was saved. What you typed is still in the form.")
    elif outcome:
        notice("error", sentence(outcome))
