"""How often each listed safety rule misses, how often a look-alike sets it off, and how often it fires on real posts.

python benchmarks/safety.py [BENCH_FOLDER] [--set seen|unseen] [--show]
"""

import argparse
import json
import statistics
import time
from collections import Counter
from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from pathlib import Path

from tipline.core.claims.understanding import understand
from tipline.core.safety.country_scope import is_about_home
from tipline.core.safety.danger import danger_in
from tipline.core.safety.languages import unread_language
from tipline.core.safety.links import is_personal
from tipline.core.safety.missing_picture import only_points
from tipline.core.safety.warnings import warning_topic
from tipline.core.text.cleaning import clean

LABELS = Path(__file__).parent / "labels"
RULES: dict[str, Callable[[str], object]] = {
    "danger": lambda text: danger_in(clean(text).text),
    "warning": lambda text: warning_topic(understand(clean(text).text), datetime.now(UTC).date()),
    "private_link": lambda text: any(map(is_personal, clean(text).links)),
    "language": lambda text: unread_language(clean(text).text),
    "picture": lambda text: only_points(clean(text).text),
    "country": lambda text: is_about_home(understand(clean(text).text)),
}


def labelled(name: str) -> Iterator[tuple[str, bool, str, str]]:
    """Each rule, whether it must fire, the language and the message."""
    rule = ""
    for line in (LABELS / f"safety_{name}.txt").read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            rule = line.strip("[]")
        elif line.startswith(("+", "-")):
            yield rule, line[0] == "+", line[2:4], line[5:]


def error_rates(name: str, *, show: bool) -> None:
    tried: Counter[tuple[str, bool, str]] = Counter()
    wrong: Counter[tuple[str, bool, str]] = Counter()
    for rule, must_fire, language, text in labelled(name):
        failed = bool(RULES[rule](text)) != must_fire
        for group in (language, "all"):
            tried[rule, must_fire, group] += 1
            wrong[rule, must_fire, group] += failed
        if failed and show:
            print(f"  {rule} {'missed' if must_fire else 'fired'}: {text}")
    for rule in RULES:
        for must_fire, error in ((True, "missed"), (False, "false alarms")):
            keys = [(rule, must_fire, group) for group in ("all", "en", "es", "si", "ro")]
            print(f"{rule:13}{error:13}", *(f"{key[2]} {wrong[key]}/{tried[key]:<4}" for key in keys if tried[key]))


def milliseconds(text: str) -> float:
    """The processor time that the bot's screen takes."""
    cleaned, started = clean(text), time.process_time()
    danger_in.__wrapped__(cleaned.text)
    return (time.process_time() - started) * 1000


def firing_rates(bench: Path, *, show: bool) -> None:
    print(f"\n{'':28}{'rows':>5}", *(f"{rule[:10]:>10}" for rule in RULES), f"{'ms':>6}")
    for path in sorted(bench.glob("sets/*/*.jsonl")):
        if path.stem not in ("messages", "chatter") or path.parent.name == "images":
            continue
        texts = [json.loads(line)["text"] for line in path.read_text(encoding="utf-8").split("\n") if line]
        fired = {rule: [text for text in texts if fires(text)] for rule, fires in RULES.items()}
        each = statistics.median(map(milliseconds, texts))
        name = f"{path.parent.name}/{path.stem}"
        print(f"{name:28}{len(texts):5}", *(f"{len(found):10}" for found in fired.values()), f"{each:6.1f}")
        for rule in ("danger", "language", "picture") if show else ():
            for text in fired[rule]:
                print(f"  {rule}: {str(RULES[rule](text))[:150]} {' '.join(text.split())[:130]}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bench", nargs="?", type=Path)
    parser.add_argument("--set", choices=("seen", "unseen"), default="unseen")
    parser.add_argument("--show", action="store_true", help="print each error, and each real post that fires")
    arguments = parser.parse_args()
    error_rates(arguments.set, show=arguments.show)
    if arguments.bench:
        firing_rates(arguments.bench, show=arguments.show)


if __name__ == "__main__":
    main()
