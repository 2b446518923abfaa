"""Measures the triage on examples that it was not fitted to: `python -m benchmarks.triage.measure`.

Each count is of messages as the pipeline decides them, so that of danger includes the bot's own screen.
"""

from collections import Counter
from datetime import UTC, datetime

from benchmarks.triage.examples import UNREAD, written
from tipline.assembly.models import load_models, load_triage
from tipline.core.claims.understanding import understand
from tipline.core.safety.danger import danger_in
from tipline.core.safety.screening import screen
from tipline.core.safety.warnings import warning_topic
from tipline.core.text.cleaning import clean
from tipline.core.text.masking import without_secrets
from tipline.settings import Settings


def main() -> None:
    triage = load_triage(settings := Settings.load(), load_models(settings))
    tried: Counter[tuple[str, bool]] = Counter()
    wrong: Counter[tuple[str, bool]] = Counter()
    for example in (*written(UNREAD), *written(f"mentions_{UNREAD}")):
        seen = screen(triage, cleaned := clean(without_secrets(example.text)))
        listed = warning_topic(understand(cleaned.text), datetime.now(UTC).date())
        danger, screened = {"self_harm", "emergency"}, danger_in(cleaned.text)
        found = {
            "danger": (danger, screened or seen.danger),
            "danger, by the screen alone": (danger, screened),
            "scam": ({"scam"}, seen.scam),
            "mention": ({"mention"}, seen.only_mentions([understand(cleaned.text)])),
            "warning, by the list alone": ({"warning"}, listed),
            "warning, by either": ({"warning"}, listed or seen.warning),
            **{label: ({label}, seen.shows(label)) for label in ("victim", "health", "accusation", "warning")},
        }
        for name, (labels, fired) in found.items():
            due = not labels.isdisjoint(example.labels)
            if labels <= example.judged and (due or not example.labels):
                tried[name, due] += 1
                wrong[name, due] += bool(fired) != due
    for name in sorted({name for name, _ in tried}):
        missed, alarms = (f"{wrong[name, due]}/{tried[name, due]}" for due in (True, False))
        print(f"{name:30} missed {missed:8} false alarms {alarms}")


if __name__ == "__main__":
    main()
