"""From uploaded files, through a preview that the user can correct, to a saved study."""

from dataclasses import replace
from typing import Any

import streamlit as st

from components.html import metric_styles
from components.html.markup import aside, notice, show, table, tag
from components.shell import progress_bars, runs
from components.shell.downloads import show_table
from components.shell.frame import SCRIPTS
from components.shell.public import upload_megabytes
from components.state import address, catalogue
from components.state.session import workspace
from semlens.base import profile
from semlens.base.languages import LANGUAGES
from semlens.datasets.tables import Table
from semlens.datasets.user_files import (
    Layout,
    Upload,
    UserFile,
    guess_layout,
    guess_scale,
    numeric_columns,
    read_upload,
    sheet_names,
    to_user_file,
)
from semlens.errors import SemlensError
from semlens.metrics import metrics_for, usual_names
from semlens.metrics.given import column_metrics
from semlens.studies.running import awaiting_graphs, open_study
from semlens.studies.study_file import SUFFIX

_ROLES = {
    "sentence_a": "Sentence A",
    "sentence_b": "Sentence B",
    "gold": "Rating",
    "id": "Pair id",
    "amr_a": "Graph A",
    "amr_b": "Graph B",
    "source": "Source",
}
_PREVIEW_ROWS, _PREVIEW_CHARACTERS = 4, 56
_EXAMPLE = [
    ("The ferry leaves at noon.", "The boat departs at midday.", 5),
    ("The ferry leaves at noon.", "The ferry does not leave at noon.", 2),
    ("A heron stood in the pond.", "A bird was standing in the water.", 4),
    ("The editor thanked the author.", "The author thanked the editor.", 2),
    ("It snowed all night.", "My printer is out of ink.", 0),
]
_HEADER = {"Guess": None, "Names": True, "A pair": False}


def upload_form() -> None:
    files = st.file_uploader(
        "One table, two parallel files (A first, then B), or a saved study",
        accept_multiple_files=True,
        max_upload_size=upload_megabytes(),
        help="CSV, TSV, XLSX or JSON Lines; two text or PENMAN files; or the files of STS, STS-B, "
        "SICK and SemRel as they are published.",
    )
    if not files:
        _show_example()
        return
    # The widgets below start afresh for other files.
    key = "+".join(file.file_id for file in files)
    uploads = [Upload(file.name, file.getvalue()) for file in files]
    try:
        if len(uploads) > 2:
            notice("error", f"These are {len(uploads)} files. Give one, or two that go together.")
        elif len(uploads) == 1 and uploads[0].name.lower().endswith(SUFFIX):
            if st.button("Open this study", type="primary"):
                _turn_to(workspace().add_study_file(uploads[0].content, uploads[0].name))
        else:
            _preview(*_table(uploads, key))
    except SemlensError as error:
        notice("error", str(error))


def _show_example() -> None:
    st.header("What a table looks like", anchor=False)
    aside(
        "One pair in each row. Only the two sentences are needed, and the columns may have other "
        "names. Download these rows to start from: they are model-written, "
        "and their ratings model-labelled."
    )
    show_table("Example pairs", table(["sentence_a", "sentence_b", "gold"], _EXAMPLE))


def _table(uploads: list[Upload], key: str) -> tuple[Table, str]:
    """The table, and a key that changes with the way in which it is read."""
    options: dict[str, Any] = {}
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        if len(uploads) == 2:
            if st.toggle("Swap the two files", key=f"swap-{key}"):
                uploads = uploads[::-1]
            if st.toggle("The second holds the first one's ratings", key=f"ratings-{key}"):
                options["ratings"] = uploads.pop()
        if len(uploads) == 1:
            if len(sheets := sheet_names(uploads[0])) > 1:
                options["sheet"] = st.selectbox("Sheet", sheets, key=f"sheet-{key}")
            first = st.segmented_control(
                "The first row holds",
                list(_HEADER),
                default="Guess",
                required=True,
                key=f"header-{key}",
            )
            options["header"] = _HEADER[first]
    key = f"{key}-{uploads[0].name}-{len(uploads)}-{options.get('sheet')}-{options.get('header')}"
    kept = st.session_state.get("table read")
    if not kept or kept[0] != key:
        kept = st.session_state["table read"] = key, read_upload(*uploads, **options)
    return kept[1], key


def _preview(read: Table, key: str) -> None:
    st.header("Check the columns", anchor=False)
    rows_place = st.container()
    layout = _corrected_layout(read, guess_layout(read), key)
    with rows_place:
        roles = {getattr(layout, field): label for field, label in _ROLES.items()}
        roles |= dict.fromkeys(layout.slices, "Slice") | dict.fromkeys(layout.metrics, "Metric")
        header = (
            [name, tag("br"), tag("span.chip", roles.get(name, "not used"))] for name in read.header
        )
        rows = (
            [tag("bdi", _shortened(cell)) for cell in row.cells]
            for row in read.rows[:_PREVIEW_ROWS]
        )
        show(table(header, rows, "preview"))
        aside(f"Rows in all: {len(read.rows):,}.")
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        title = st.text_input(
            "Name of the study",
            read.source.rpartition(".")[0] or read.source,
            max_chars=80,
            key=f"title-{key}",
        )
        language = st.segmented_control(
            "Language",
            profile.current().languages,
            default="eng",
            format_func=LANGUAGES.__getitem__,
            required=True,
            key=f"language-{key}",
        )
    source = to_user_file(read, layout, language)
    if source.warnings:
        notice("caution", (tag("p", warning) for warning in source.warnings))
    _offer_study(source, title.strip() or read.source, key)


def _corrected_layout(read: Table, guess: Layout, key: str) -> Layout:
    picked: dict[str, Any] = {}
    with st.container(horizontal=True, key="fields-columns"):
        for field, label in _ROLES.items():
            options = [None, *read.header]
            index = options.index(getattr(guess, field))
            picked[field] = st.selectbox(
                label, options, index, lambda name: name or "none", key=f"{field}-{key}"
            )
    free = [name for name in read.header if name not in picked.values()]
    with st.container(horizontal=True, key="fields-extras"):
        if picked["gold"]:
            low, high = guess_scale(read, picked["gold"]) or (0, 1)
            low = st.number_input(
                "Lowest possible rating",
                value=float(low),
                format="%g",
                key=f"low-{picked['gold']}-{key}",
            )
            high = st.number_input(
                "Highest possible rating",
                value=float(high),
                format="%g",
                key=f"high-{picked['gold']}-{key}",
            )
        numeric = [name for name in numeric_columns(read) if name in free]
        metrics = st.multiselect(
            "Columns of scores to compare",
            numeric,
            select_all=False,
            key=f"metrics-{key}",
        )
        free = [name for name in free if name not in metrics]
        slices = st.multiselect(
            "Columns to slice by",
            free,
            [name for name in guess.slices if name in free],
            select_all=False,
            key=f"slices-{key}",
        )
    scale = (low, high) if picked["gold"] else None
    return replace(guess, **picked, scale=scale, metrics=tuple(metrics), slices=tuple(slices))


def _offer_study(source: UserFile, title: str, key: str) -> None:
    dataset = source.dataset
    against_gold = source.has_graphs and st.checkbox(
        "Graphs A are a parser's, and graphs B are the gold standard",
        help="The Overview then gives the parser's Smatch, by aspect too, and its worst graphs.",
        key=f"gold-graphs-{key}",
    )
    offered = {
        name: metric
        for name, metric in metrics_for(dataset.about.language).items()
        if source.has_sentences or metric.needs == "graphs"
    }
    usual = ["smatch"] if against_gold else [name for name in usual_names() if name in offered]
    names = st.pills(
        "Metrics to compute",
        list(offered),
        selection_mode="multi",
        default=usual,
        format_func=metric_styles.option,
        key=f"compute-{against_gold}-{len(offered)}-{key}",
    )
    metrics = [
        metric
        for name, metric in offered.items()
        if name in names or (against_gold and name == "smatch")
    ]
    cost = progress_bars.download_note(metrics)
    if st.button(
        "Make the study" + (f" ({cost})" if cost else ""),
        type="primary",
        disabled=not (metrics or source.columns),
    ):
        dataset = replace(
            dataset, about=replace(dataset.about, title=title, gold_graphs=against_gold)
        )
        columns = column_metrics(source.columns, source.table.source)
        with st.spinner("Saving the study"):
            name = workspace().add_study(
                open_study(
                    dataset if source.has_graphs else awaiting_graphs(dataset),
                    [*metrics, *columns],
                    workspace().cache,
                )
            )
            runs.start_run(workspace().library.load(name).dataset, metrics)
        _turn_to(name)


def _turn_to(name: str) -> None:
    st.session_state.pop("table read", None)
    st.switch_page(
        SCRIPTS["Overview"],
        query_params=address.carried({**catalogue.opening(name), "search": None}),
    )


def _shortened(cell: str) -> str:
    line = " ".join(cell.split())
    return line if len(line) <= _PREVIEW_CHARACTERS else f"{line[:_PREVIEW_CHARACTERS].rstrip()}…"
