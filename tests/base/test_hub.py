import threading
from functools import partial

import pytest
from huggingface_hub import constants

from semlens.base import hub
from semlens.base.progress import Transfer
from semlens.runtime.background import Run
from tests.hub import COMMIT, files_of, own_hub

MODEL = "maker/model"
NEEDED = {
    "config.json": b"{}",
    "tokenizer.json": b"[]",
    "modules.json": b'[{"path": "1_Pooling", "type": "Pooling"}]',
    "1_Pooling/config.json": b'{"cls": true}',
    "model.safetensors": bytes(50_000),
}
SPARE = dict.fromkeys(["README.md", "pytorch_model.bin", "onnx/config.json", "tf_model.h5"], b"x")


@pytest.fixture
def server(monkeypatch, tmp_path):
    monkeypatch.setattr(constants, "DOWNLOAD_CHUNK_SIZE", 10_000)
    with own_hub(monkeypatch, tmp_path / "hub") as server:
        server.models[MODEL] = NEEDED | SPARE
        yield server


def test_a_model_arrives_whole_and_in_one_format(server):
    assert not hub.has_network(MODEL)
    hub.fetch(MODEL)
    assert files_of(hub.folder(MODEL)) == NEEDED
    assert hub.has_network(MODEL) and hub.has_steps(MODEL)


def test_a_tokeniser_arrives_without_the_weights(server):
    hub.fetch(MODEL, weights=False)
    assert hub.has_tokeniser(MODEL) and not hub.has_network(MODEL)


def test_a_model_without_further_steps_is_known_to_have_none(server):
    del server.models[MODEL]["modules.json"]
    assert not hub.has_steps(MODEL)
    hub.fetch(MODEL)
    assert hub.has_steps(MODEL)


def test_a_model_that_lacks_a_shard_is_not_here(server):
    shards = ["model-1-of-2.safetensors", "model-2-of-2.safetensors"]
    index = f'{{"weight_map": {{"a": "{shards[0]}", "b": "{shards[1]}"}}}}'.encode()
    del server.models[MODEL]["model.safetensors"]
    server.models[MODEL] |= {"model.safetensors.index.json": index} | {
        n: n.encode() for n in shards
    }
    hub.fetch(MODEL)
    assert hub.has_network(MODEL)
    (hub.folder(MODEL) / shards[1]).unlink()
    assert not hub.has_network(MODEL)


def test_progress_only_rises_and_ends_at_the_size_of_the_files(server):
    reports = []
    hub.fetch(MODEL, lambda *report: reports.append(report))
    tasks, done, totals = zip(*reports, strict=True)
    assert all(isinstance(task, Transfer) for task in tasks)
    assert list(done) == sorted(done)
    assert done[-1] == totals[-1] == sum(map(len, NEEDED.values()))
    assert len({amount for amount in done if 10_000 < amount < 50_000}) > 2


def test_xet_is_not_used_and_stays_on_for_other_code(server):
    hub.fetch(MODEL)
    assert ("GET", "xet") not in server.requests
    assert not constants.HF_HUB_DISABLE_XET


def started(work):
    return Run("Download", work, lambda: True)


def halfway_run():
    """A download that waits in the middle of the weights, and the event that lets it go on."""
    halfway, go_on = threading.Event(), threading.Event()

    def work(progress):
        def report(task, done, total):
            if done > 20_000:
                halfway.set()
                go_on.wait(60)
            progress(task, done, total)

        hub.fetch(MODEL, report)

    run = started(work)
    assert halfway.wait(60)
    return run, go_on


def test_a_cancelled_download_stops_and_holds_up_no_other_thread(server):
    run, go_on = halfway_run()
    run.cancel()
    go_on.set()
    run.wait(60)
    assert not (run.running or run.error or hub.has_network(MODEL))
    again = started(partial(hub.fetch, MODEL))
    again.wait(60)
    assert not again.running and hub.has_network(MODEL)


def test_the_wait_for_another_download_can_be_cancelled(server):
    first, go_on = halfway_run()
    second = started(partial(hub.fetch, MODEL))
    second.cancel()
    second.wait(60)
    assert first.running and not second.running
    go_on.set()
    first.wait(60)


@pytest.mark.parametrize(
    "refused",
    [
        ("GET", f"api/models/{MODEL}/tree/main"),
        ("HEAD", f"{MODEL}/resolve/main/model.safetensors"),
        ("GET", f"{MODEL}/resolve/main/model.safetensors"),
    ],
)
def test_a_busy_hub_is_asked_again(server, refused):
    server.busy[refused] = 1
    hub.fetch(MODEL)
    assert hub.has_network(MODEL) and not server.busy[refused]


def test_the_commit_is_known_only_while_one_set_of_weights_is_here(server):
    assert hub.commit(MODEL) == ""
    hub.fetch(MODEL)
    assert hub.commit(MODEL) == COMMIT
    server.commit, server.models[MODEL]["model.safetensors"] = "f" * 40, b"retrained"
    hub.fetch(MODEL)
    assert hub.commit(MODEL) == ""
