"""On a real cluster of two worker processes."""

import json
import os
import time
from pathlib import Path

import dask.dataframe
import numpy as np
import pandas as pd
import pytest
from distributed import Client, LocalCluster
from numpy.testing import assert_allclose

import regression_pca as rp
from regression_pca.cli import main

FORMULA = "log(y) ~ a * g + adjust(b, a)"


@pytest.fixture(scope="module")
def client():
    cluster = LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None, silence_logs=50)
    with cluster, Client(cluster) as client:
        yield client


@pytest.fixture(scope="module")
def frame():
    rng = np.random.default_rng(3)
    frame = pd.DataFrame({"a": rng.normal(1e6, 1, 6_000), "b": rng.normal(size=6_000), "y": rng.lognormal(size=6_000)})
    # The baseline is only in the last partition, and one partition has no complete row.
    frame["g"] = np.repeat(["west", "north", "east"], [3_000, 2_500, 500])
    frame.loc[1_000:1_999, "b"] = np.nan
    return frame


def assert_same(got, wanted):
    pd.testing.assert_frame_equal(got.coefficients, wanted.coefficients, rtol=1e-8)
    assert (got.n, got.notes) == (wanted.n, wanted.notes)


@pytest.mark.parametrize("options", [{}, {"se": "hc3", "weights": "y"}])
def test_regression_equals_the_one_in_memory(client, frame, options):
    got, wanted = (rp.regress(data, FORMULA, **options) for data in (dask.dataframe.from_pandas(frame, 6), frame))
    assert_same(got, wanted)
    pd.testing.assert_frame_equal(got.predict(frame[:3]), wanted.predict(frame[:3]), rtol=1e-8)
    assert "R²" in repr(got)


def test_pca_equals_the_one_in_memory(client, frame):
    partitions = dask.dataframe.from_pandas(frame, 6)
    got, wanted = rp.pca(partitions[partitions["g"] != "west"]), rp.pca(frame[frame["g"] != "west"])
    assert_allclose(got.variance, wanted.variance)
    assert_allclose(got.transform(frame[:3]), wanted.transform(frame[:3]), atol=1e-8)
    assert "PC1" in repr(got)


def test_the_command_takes_a_folder_and_a_scheduler(client, frame, tmp_path, capsys):
    dask.dataframe.from_pandas(frame, 6).to_parquet(tmp_path, write_index=False)
    main(["regress", str(tmp_path), FORMULA, "--scheduler", client.scheduler.address, "--json"])
    estimates = [row["estimate"] for row in json.loads(capsys.readouterr().out)["coefficients"]]
    assert_allclose(estimates, rp.regress(frame, FORMULA).estimates, rtol=1e-8)


def test_a_worker_killed_midway_changes_nothing(client, frame, tmp_path):
    def die_on_second_visit(part, folder=str(tmp_path)):
        if len(part) and part.index[0] == 4_000:
            visits = len(list(Path(folder).iterdir()))
            Path(folder, str(time.time_ns())).touch()
            if visits == 1:
                os._exit(1)
        return part

    before = set(client.run(os.getpid).values())
    partitions = dask.dataframe.from_pandas(frame, 6).map_partitions(die_on_second_visit, meta=frame[:0])
    assert_same(rp.regress(partitions, FORMULA), rp.regress(frame, FORMULA))
    client.wait_for_workers(2)
    assert set(client.run(os.getpid).values()) != before
