import json
import random
from itertools import islice

import pytest
import torch

from semlens.amr.reading import read_graphs
from semlens.parsers.builtin import BuiltinParser
from training.parser import corpus, evaluate, train
from training.parser.batches import Data, batches
from training.parser.export import export
from training.parser.sparse import feed_forward


def test_the_sparse_layer_has_the_dense_one_s_values_and_gradients():
    torch.manual_seed(0)
    tensors = [torch.randn(shape, requires_grad=True) for shape in ((9, 8), (20, 8), (20, 8))]
    rows, into, out = tensors
    rows.data[4] = into.data[7] = 0  # a row with no active unit, and a unit that no row uses
    results = [feed_forward(*tensors), (rows @ into.T).relu() @ out]
    sparse, dense = ((y, *torch.autograd.grad(y.sin().sum(), tensors)) for y in results)
    torch.testing.assert_close(sparse, dense, atol=1e-3, rtol=1e-3)


@pytest.mark.corpus
def test_the_recipe_learns_resumes_and_exports_a_parser(tmp_path, monkeypatch):
    graphs = read_graphs((corpus.WRITTEN / "everyday-1.amr").read_text("utf-8"))[:6]
    examples = [corpus.Example("written", graph.metadata["snt"], graph) for graph in graphs]
    data = Data(examples * 15)
    monkeypatch.setattr(train, "WARM_UP", 2)
    torch.manual_seed(0)
    learner = train.Learner(data)
    groups = list(batches(islice(map(data.encode_new, examples), 6), random.Random(0)))
    for _ in range(24):
        learner.learn(groups, steps=40)
    learner.save(tmp_path / "latest.pt")
    (tmp_path / "words.json").write_text(json.dumps(data.words()))
    resumed = train.Learner(data)
    resumed.load(tmp_path / "latest.pt")
    for each in (learner, resumed):
        each.learn(groups, steps=40)
    assert torch.equal(learner.top["pairs"], resumed.top["pairs"])

    export(tmp_path, tmp_path / "weights")
    parses = evaluate.parse_all(BuiltinParser(tmp_path / "weights"), examples)
    assert evaluate.smatch(examples, parses) > 0.9
