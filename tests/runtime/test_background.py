import threading
import types

from semlens.errors import ModelError
from semlens.runtime import background


def test_a_cancelled_job_stops_at_its_next_report():
    go_on, reached = threading.Event(), []

    def work(progress):
        go_on.wait()
        progress("Scoring", 1, 2)
        reached.append("the end")

    job = background.start("cancelled", "Mine", work)
    assert background.start("cancelled", "Again", work) is job
    assert background.running()["cancelled"] is job
    job.cancel()
    go_on.set()
    job.wait(30)
    assert (job.running, job.error, reached) == (False, "", [])


def test_a_failure_is_kept_for_the_page():
    def work(progress):
        raise ModelError("no such model")

    background.start("failing", "Mine", work).wait(30)
    assert background.latest("failing").error == "no such model"


def test_time_left_follows_the_pace_of_the_current_task(monkeypatch):
    clock = types.SimpleNamespace(now=0)
    monkeypatch.setattr(background, "time", types.SimpleNamespace(monotonic=lambda: clock.now))

    def work(progress):
        for clock.now, report in (
            (0, ("Parsing", 0, 9)),
            (100, ("Scoring", 20, 100)),
            (110, ("Scoring", 40, 100)),
        ):
            progress(*report)

    job = background.start("paced", "Mine", work)
    job.wait(30)
    assert job.seconds_left == 30
