"""The figures at /metrics. No label comes from a message or a sender."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram
from prometheus_client.core import CounterMetricFamily
from prometheus_client.registry import Collector


class RecordedCounter(Collector):
    """The workers' counts, as last read from the records."""

    def __init__(self, name: str, description: str, labels: Sequence[str], registry: CollectorRegistry) -> None:
        self._name, self._description, self._labels = name, description, labels
        self.totals: Mapping[Any, int] = {}
        registry.register(self)

    def collect(self) -> Iterator[CounterMetricFamily]:
        family = CounterMetricFamily(self._name, self._description, labels=self._labels)
        for values, times in self.totals.items():
            family.add_metric(values, times)
        yield family


class Metrics:
    def __init__(self) -> None:
        self.registry = registry = CollectorRegistry()
        self.messages = Counter("tipline_messages", "Messages received.", ["channel"], registry=registry)
        self.checks = Counter("tipline_checks", "Checks answered.", ["path", "verdict"], registry=registry)
        self.apologies = Counter("tipline_apologies", "Messages that could not be checked.", registry=registry)
        self.sends = Counter("tipline_sends", "Tries at sending a reply.", ["channel", "outcome"], registry=registry)
        self.possible_duplicates = Counter(
            "tipline_possible_duplicates", "Sends repeated after an unknown outcome.", ["channel"], registry=registry
        )
        self.answer_seconds = Histogram(
            "tipline_answer_seconds",
            "From the end of a burst until its verdict is in the outbox.",
            ["path"],
            buckets=(0.1, 0.25, 0.5, 1, 2, 5, 10, 30, 60, 300),
            registry=registry,
        )
        self.open_jobs = Gauge("tipline_open_jobs", "Jobs queued or running.", registry=registry)
        self.unsent = Gauge("tipline_unsent_replies", "Replies in the outbox.", registry=registry)
        self.queue_age = Gauge(
            "tipline_queue_age_seconds", "Age of the oldest job that someone waits for.", ["stage"], registry=registry
        )
        self.publisher_failing = Gauge(
            "tipline_publisher_failing", "1 while a publisher's listing cannot be read.", ["source"], registry=registry
        )
        self.publisher_ratings_collapsed = Gauge(
            "tipline_publisher_ratings_collapsed",
            "1 while far fewer of a publisher's newest posts give a rating than before.",
            ["source"],
            registry=registry,
        )
        self.source_requests = RecordedCounter(
            "tipline_source_requests", "Questions to outside sources.", ["source", "outcome"], registry
        )
        self.llm_calls = RecordedCounter("tipline_llm_calls", "Calls that the language model answered.", [], registry)
        self.llm_tokens = RecordedCounter("tipline_llm_tokens", "The language model's tokens.", ["kind"], registry)
