import numpy as np

from semlens.parsers.builtin.weights import Weights, pack, read_weights, write_weights

MATRIX = np.random.default_rng(0).normal(size=(64, 128)).astype("f4")


def test_six_bits_keep_a_matrix_within_three_per_cent():
    assert np.linalg.norm(pack(MATRIX).values() - MATRIX) < 0.03 * np.linalg.norm(MATRIX)


def test_an_outlier_blurs_only_its_own_group():
    matrix = MATRIX.copy()
    matrix[:, 0] = 40
    assert np.abs(pack(matrix).values() - matrix)[:, 32:].mean() < 0.05


def test_a_row_of_zeros_stays_zero():
    assert not pack(np.zeros((1, 32), "f4")).values().any()


def test_rows_can_be_unpacked_alone():
    assert (pack(MATRIX).take([5, 2]).values() == pack(MATRIX).values()[[5, 2]]).all()


def test_a_file_gives_back_what_was_written(tmp_path):
    write_weights(Weights({"m": pack(MATRIX)}, {"t": MATRIX.T}, {"é": [1]}), tmp_path / "w")
    matrices, small, words = read_weights(tmp_path / "w")
    assert (matrices["m"].values() == pack(MATRIX).values()).all()
    assert (small["t"] == MATRIX.T).all()
    assert words == {"é": [1]}
