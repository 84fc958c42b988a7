"""A node's figures for Prometheus. They are totals, and no label names a campaign or a seat."""

from collections.abc import Iterator
from itertools import accumulate

from prometheus_client import CollectorRegistry, Metric, ProcessCollector, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, HistogramMetricFamily
from prometheus_client.registry import Collector

from campaign.runtime.commits import BATCH_SECONDS
from campaign.runtime.host import Host


class _Figures(Collector):
    def __init__(self, host: Host) -> None:
        self._host = host

    def collect(self) -> Iterator[Metric]:
        counters, campaigns = self._host.storage.counters, self._host.campaigns.values()
        commands = CounterMetricFamily("campaign_commands", "Commands that were queued, by answer.", labels=["answer"])
        for answer, count in counters.commands.items():
            commands.add_metric([answer], count)
        yield commands
        yield HistogramMetricFamily(
            "campaign_batch_seconds",
            "From deciding a batch of commands to having it on disk.",
            buckets=list(zip([*map(str, BATCH_SECONDS), "+Inf"], accumulate(counters.batches), strict=True)),
            sum_value=counters.batch_seconds,
        )
        yield CounterMetricFamily("campaign_sockets_dropped", "Sockets that fell behind.", counters.sockets_dropped)
        yield GaugeMetricFamily("campaign_sockets", "Seated sockets.", sum(len(live.connections) for live in campaigns))
        yield GaugeMetricFamily("campaign_loaded", "Campaigns in memory.", sum(bool(live.loaded) for live in campaigns))
        yield GaugeMetricFamily("campaign_waiting", "Commands in a queue.", sum(live.waiting for live in campaigns))


def exposition(host: Host) -> bytes:
    """Return the node's metrics in Prometheus's text format."""
    registry = CollectorRegistry()
    registry.register(_Figures(host))
    ProcessCollector(registry=registry)
    return generate_latest(registry)
