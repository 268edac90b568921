import shutil
import subprocess

import pytest

from semlens.datasets import load_dataset
from semlens.export.citations import bibtex
from semlens.export.reports import render_report
from semlens.export.tables import latex
from semlens.export.tables.report_sheets import report_sheets
from semlens.export.tables.sand_sheets import sand_sheets
from semlens.export.tables.sheets import Figure, Sheet, render
from semlens.metrics import METRICS
from semlens.reports.report import build_report
from tests.export.samples import AWKWARD, HEBREW, LATIN, sand_report, study_of


def needs(*files):
    found = shutil.which("kpsewhich") and shutil.which("pdftotext")
    if not found or subprocess.run(["kpsewhich", *files], capture_output=True).returncode:
        pytest.skip(f"needs pdftotext, and LaTeX with {', '.join(files)}")


@pytest.fixture
def typeset(tmp_path):
    """Compile a document, and give the text of its PDF and its log."""
    needs("booktabs.sty")

    def run(source, engine="pdflatex"):
        (tmp_path / "paper.tex").write_text(source, encoding="utf-8")
        command = [engine, "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape"]
        ran = subprocess.run([*command, "paper.tex"], cwd=tmp_path, capture_output=True)
        assert ran.returncode == 0, ran.stdout.decode(errors="replace")[-1500:]
        text = subprocess.check_output(["pdftotext", "-layout", "paper.pdf", "-"], cwd=tmp_path)
        return text.decode(), (tmp_path / "paper.log").read_text(errors="replace")

    return run


def pasted(*sheets, packages="booktabs"):
    body = "".join(render(sheet, "latex") + "\\clearpage\n" for sheet in sheets)
    preamble = f"\\documentclass{{article}}\\usepackage{{{packages}}}"
    return f"{preamble}\\begin{{document}}\n{body}\\end{{document}}"


def test_our_tables_compile_with_booktabs_alone(typeset):
    sheets = report_sheets(build_report(study_of())) | sand_sheets(sand_report())
    text, log = typeset(pasted(*sheets.values()))
    assert "Letters name the rows" in text
    assert "[?]" not in text
    assert "Missing character" not in log


def test_every_character_that_we_take_as_known_is_set(typeset):
    known = [
        chr(code) for code in range(33, 0x2300) if "otherscript" not in latex.escape(chr(code))
    ]
    assert set("²ε−≠→ñčő") <= set(known)
    text, log = typeset(pasted(Sheet("All", ["x"], [], [" ".join(known)])))
    assert "Missing character" not in log
    assert "→" in text


def test_users_text_is_set_as_it_is(typeset):
    texts = [*LATIN, "*star", "[bracket]", "\\input{absent}", "a--b"]
    text, _ = typeset(pasted(Sheet(" ".join(texts), ["x"], [[t] for t in texts], texts, texts)))
    lines = [line.strip() for line in text.splitlines()]
    plain = ["<script>alert(1)</script>", "=1+1", "a|b", "[bracket]", "\\input{absent}", "a--b"]
    assert all(lines.count(each) == 2 for each in plain), text


def test_long_sentences_wrap_and_wide_tables_shrink(typeset):
    sentences = Sheet("Pairs", ["A", "B", "r"], [["Owls hunt. " * 20, "Bats fly. " * 20, 0.5]])
    wide = Sheet("Wide", ["r"] * 9, [[Figure(0.5, (0.4, 0.6), "a")] * 9])
    text, log = typeset(pasted(sentences, wide, packages="booktabs,graphicx"))
    assert "Overfull" not in log
    assert sum("Owls" in line for line in text.splitlines()) > 3


def test_a_long_table_runs_over_pages(typeset):
    sheet = Sheet("Long", ["Name"], [[f"row{n}"] for n in range(120)], ["A note."])
    assert "\\usepackage{booktabs,longtable}" in render(sheet, "latex")
    text, _ = typeset(pasted(sheet, packages="booktabs,longtable"))
    assert "row119" in text
    assert text.count("Name") > 1


def test_only_other_scripts_bring_the_comment_on_engines():
    assert "lualatex" in render(Sheet(HEBREW, ["x"], []), "latex")
    assert "lualatex" not in render(Sheet("S²match, ε, López", ["x"], []), "latex")


def awkward_report():
    study = study_of(" ".join(AWKWARD))
    return render_report(build_report(study), study.dataset.about, study, "latex")


def test_pdflatex_shows_where_it_cannot_set_a_script(typeset):
    assert "[?] [?]" in typeset(awkward_report())[0]


def test_lualatex_sets_other_scripts(typeset):
    needs("luaotfload.sty", "fontspec.sty")
    text, log = typeset(awkward_report(), "lualatex")
    if "DejaVuSans" not in log:
        pytest.skip("needs the font DejaVu Sans")
    assert HEBREW in text


def test_bibtex_reads_every_entry(typeset, tmp_path):
    about = load_dataset("probes").about
    (tmp_path / "works.bib").write_text(bibtex(METRICS.values(), about), encoding="ascii")
    body = r"\nocite{*}\bibliographystyle{plain}\bibliography{works}"
    source = rf"\documentclass{{article}}\begin{{document}}x{body}\end{{document}}"
    typeset(source)
    assert b"Warning" not in subprocess.check_output(["bibtex", "paper"], cwd=tmp_path)
    assert "BERTScore: Evaluating" in " ".join(typeset(source)[0].split())
