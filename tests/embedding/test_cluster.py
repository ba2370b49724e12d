import sys

import numpy as np
import psutil
import pytest

from explorer.embedding.bulk import check_target, embed_batches
from explorer.errors import MissingExtra, ModelUnavailable

distributed = pytest.importorskip("distributed", reason="needs the cluster extra")

BATCHES = [(tag, [f"paper {tag} on coral reefs", f"paper {tag} on graphs"]) for tag in range(24)]


def start_cluster(workers, **options):
    return distributed.LocalCluster(
        n_workers=workers,
        threads_per_worker=1,
        processes=True,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
        **options,
    )


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    """A scheduler and two worker processes, which have no prepared model and cannot download one."""
    empty = str(tmp_path_factory.mktemp("workers"))
    with start_cluster(2, env={"PAPER_EXPLORER_CACHE": empty, "HF_HUB_CACHE": empty, "HF_HUB_OFFLINE": "1"}) as cluster:
        yield cluster.scheduler_address


@pytest.fixture(scope="module")
def expected(minilm):
    return dict(embed_batches(minilm, BATCHES, total=48, device="cpu"))


def test_a_cluster_gives_the_vectors_of_a_local_run_and_is_left_clean(minilm, address, expected):
    check_target(minilm, cluster=address)

    np.testing.assert_equal(dict(embed_batches(minilm, BATCHES, total=48, cluster=address)), expected)
    with distributed.Client(address) as client:
        assert "paper-explorer" not in str(client.run(lambda dask_worker: list(dask_worker.plugins)))


def test_batches_in_flight_are_bounded_and_a_killed_worker_loses_none(minilm, address, expected):
    remaining = iter(BATCHES)
    results = embed_batches(minilm, remaining, total=48, cluster=address)
    found = [next(results)]
    assert remaining.__length_hint__() > len(BATCHES) / 2
    with distributed.Client(address) as client:
        victim = next(iter(client.run(lambda: psutil.Process().pid).values()))

    psutil.Process(victim).kill()
    found += results

    assert len(found) == len(BATCHES)
    np.testing.assert_equal(dict(found), expected)


def test_a_cluster_without_workers_is_given_up(minilm, monkeypatch):
    monkeypatch.setattr("explorer.embedding.cluster.WORKER_SECONDS", 1)

    with start_cluster(0) as cluster, pytest.raises(ModelUnavailable, match="no workers"):
        list(embed_batches(minilm, BATCHES, total=48, cluster=cluster.scheduler_address))


def test_a_scheduler_lost_in_mid_run_says_how_to_resume(minilm):
    with start_cluster(0) as cluster:

        def batches():
            yield BATCHES[0]
            cluster.close()
            yield from BATCHES[1:]

        with pytest.raises(ModelUnavailable, match="again to resume"):
            list(embed_batches(minilm, batches(), total=48, cluster=cluster.scheduler_address))


@pytest.mark.parametrize("target", ["tcp://127.0.0.1:{}", "nonsense://127.0.0.1:{}", "tcp://127.0.0.1:port", ""])
def test_an_unreachable_scheduler_is_reported(minilm, target, monkeypatch, closed_port):
    monkeypatch.setattr("explorer.embedding.cluster.CONNECT_SECONDS", 0.3)

    with pytest.raises(ModelUnavailable, match="No Dask scheduler"):
        check_target(minilm, cluster=target.format(closed_port))


def test_a_missing_extra_is_named(minilm, monkeypatch, closed_port):
    monkeypatch.delitem(sys.modules, "explorer.embedding.cluster", raising=False)
    monkeypatch.setitem(sys.modules, "distributed", None)

    with pytest.raises(MissingExtra, match=r"\[cluster\]"):
        check_target(minilm, cluster=f"tcp://127.0.0.1:{closed_port}")
