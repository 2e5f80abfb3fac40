# SPDX-License-Identifier: GPL-2.0-only
"""Checks the Prometheus text of top.sh, on standard input, with Prometheus's own parser."""

import sys
from collections.abc import Callable, Iterable

from prometheus_client import Metric
from prometheus_client.parser import text_string_to_metric_families

# Debian 12's has no annotations.
parse: Callable[[str], Iterable[Metric]] = text_string_to_metric_families
FAMILIES = list(parse(sys.stdin.read()))


def values(name: str, **labels: str) -> list[float]:
    """The values of a metric's series that have these labels."""
    return [
        sample.value
        for family in FAMILIES
        for sample in family.samples
        if sample.name == f"neuron_tpb_{name}" and labels.items() <= sample.labels.items()
    ]


assert len({family.name for family in FAMILIES}) == len(FAMILIES) == 11
assert all(family.type in ("counter", "gauge") and family.documentation for family in FAMILIES)
assert values("chip_info", pci="0000:03:00.0", arch="mariana") == [1]
assert values("power_ratio") == [0.4321, 0, 1, 0]
assert values("ecc_errors_total", chip="tpb1", memory="hbm3", kind="uncorrected") == [2]
assert values("ecc_errors_total", chip="tpb2", memory="sram") == []
assert values("hbm_repair", state="pending") == [1, 0]
assert len(values("core_state")) == 18
assert values("owner_info", core="tpb1c5", uid="0", command='a"b\\n?[J?}') == [1]
assert values("hbm_used_bytes", core="tpb1c5") == [32 << 20]
assert values("copied_bytes_total", core="tpb1c5") == [3001002]
assert values("events_total", core="tpb1c5")[0] > 300
