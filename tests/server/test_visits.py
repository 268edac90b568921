import threading
import types

from semlens.datasets import load_dataset
from semlens.metrics import get_metric
from semlens.notebook import Note
from semlens.runtime import background
from semlens.server.visits import LIFETIME_HOURS, Visits
from semlens.studies.workspace import MemoryWorkspace

ALMOST = LIFETIME_HOURS * 3600 - 1


def with_a_note(visits, token, text="Mine."):
    visits.attend(token)[0].workspace.save_note(Note("probes", "1", text))
    return visits.attend(token)[0]


def test_a_visit_lasts_from_its_last_page():
    clock = types.SimpleNamespace(now=0)
    visits = Visits(MemoryWorkspace, clock=lambda: clock.now)
    visit = with_a_note(visits, "mine")
    for clock.now in ALMOST, 2 * ALMOST:
        assert visits.attend("mine") == (visit, False)
    clock.now += ALMOST + 2
    later, is_new = visits.attend("mine")
    assert (is_new, later.workspace.notebook.notes()) == (True, [])


def test_a_crowd_that_only_looks_ends_no_visit_with_work():
    visits = Visits(MemoryWorkspace, most_bytes=1 << 20)
    visit = with_a_note(visits, "mine")
    for number in range(50):
        visits.attend(str(number))
    assert visits.attend("mine") == (visit, False)
    assert visits.attend("0")[1]


def test_beyond_the_cap_the_longest_unused_visit_ends():
    visits = Visits(MemoryWorkspace, most_bytes=1 << 20)
    for number in range(12):
        with_a_note(visits, str(number), "x" * 20_000)
    assert (visits.attend("11")[1], visits.attend("0")[1]) == (False, True)


def test_a_run_stops_while_its_visitor_is_gone_and_then_goes_on(monkeypatch):
    clock, go_on, ends = types.SimpleNamespace(now=0), threading.Event(), []
    monkeypatch.setattr(background, "time", types.SimpleNamespace(monotonic=lambda: clock.now))

    def work(progress):
        go_on.wait(30)
        progress("Waiting in the queue", 0, 0)
        ends.append("finished")

    runs = MemoryWorkspace().runs
    run = runs.start("mine", "Mine", work)
    clock.now = 60
    go_on.set()
    run.wait(30)
    assert (run.running, ends) == (False, [])
    runs.attend()
    runs.latest("mine").wait(30)
    assert ends == ["finished"]


def test_trying_many_settings_takes_no_more_than_one_visits_room():
    visit, probes = MemoryWorkspace(), load_dataset("probes")
    for threshold in range(8):
        visit.study_of(probes, {"s2match": get_metric("s2match", threshold=threshold / 100)})
    assert 0 < visit.bytes_in_memory < 15 << 20
