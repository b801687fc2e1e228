"""The replicas' benchmark, at a small size."""

import pytest

from benchmarks.replicas import trial
from tests.postgres import Cluster

pytestmark = pytest.mark.postgres


def test_no_acknowledged_reply_is_lost_doubled_or_misplaced():
    with Cluster() as cluster:
        figures, found, planted = trial(cluster, 6, 1, 30, mishaps=("first", "database", "model", "second"))
    assert (figures["replies acknowledged"], figures["interviews ended"], dict(+found)) == (180, 6, {})
    assert min(figures[name] for name in ("answers that the model read", "sends that got 503")) > 0
    assert figures["sends that found no replica"] > 0
    assert dict(+planted) == {"lost": 1, "doubled": 1, "misplaced": 1}
