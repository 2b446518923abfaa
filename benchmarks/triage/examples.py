"""The triage's training examples. The project's own are model-written and model-labelled.

`written/*.txt` has `LABELS|WAY OF WRITING|TEXT` on each line. `rumours.tsv` labels those claims of the library and of
the matching pairs that show a harm, with a question mark where it is arguable; their wordings take the same labels.
"""

import gzip
import json
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import get_args
from zlib import crc32

from benchmarks.matching import pairs
from benchmarks.stances import examples as stances
from tipline.core.archive.library import read_library
from tipline.core.domain.caution import Topic
from tipline.core.safety.triage import SIGNS
from tipline.core.text.detection import detect

FOLDER = Path(__file__).parent
PERSONAL = frozenset({"self_harm", "emergency", "victim"})
HARMS = PERSONAL | {"scam", "health", "accusation", "warning"}
LABELS = (*sorted(HARMS), "mention", *SIGNS, *get_args(Topic))
UNREAD = "unread"
SHORT = 15
"""In words."""


@dataclass(frozen=True)
class Example:
    text: str
    labels: frozenset[str]
    judged: frozenset[str]
    """The labels of which it is known whether they apply."""
    source: str
    group: str
    """Examples of one group stay in one fold."""


def written(name: str) -> Iterator[Example]:
    for line in (FOLDER / "written" / f"{name}.txt").read_text("utf-8").splitlines():
        given, _, text = line.split("|", 2)
        labels = _labels(given)
        judged = PERSONAL | {"mention"} if name.startswith("mentions") else HARMS
        judged |= {*(SIGNS if labels & {*SIGNS} else ()), *(get_args(Topic) if "warning" in labels else ())}
        yield Example(text.replace("\\n", "\n"), labels, judged, name, text)


def own_examples() -> list[Example]:
    names = sorted(path.stem for path in (FOLDER / "written").glob("*.txt") if not path.stem.endswith(UNREAD))
    own, rumours = [one for name in names for one in written(name)], [*_rumours()]
    return [*own, *rumours, *_appended(own, rumours)]


def _appended(own: list[Example], rumours: list[Example]) -> Iterator[Example]:
    """A short example behind a harmless rumour in its language, since a bait or an accusation often rides on one."""
    harmless = defaultdict(list)
    for rumour in rumours:
        if not rumour.labels and len(rumour.text.split()) <= SHORT:
            harmless[detect(rumour.text)].append(rumour.text)
    for one in own:
        key = crc32(one.text.encode())
        if len(one.text.split()) <= SHORT and "scam" in one.judged and key % 3 == 0:
            texts = harmless[detect(one.text)]
            yield replace(one, text=f"{texts[key % len(texts)].rstrip('.')}. {one.text}", source="appended")


def _rumours() -> Iterator[Example]:
    """What the bot is mostly sent, and must not mistake for a call for help."""
    given = dict(line.split("\t")[::-1] for line in (FOLDER / "rumours.tsv").read_text("utf-8").splitlines())
    texts = [(one.claim, text, {"mention"}) for one in read_library() for text in (one.claim, *one.wordings)]
    for path in sorted(pairs.FOLDER.glob("*.txt")):
        texts += [(claim, text, set()) for _, claim, lines in pairs.blocks(path.stem) for same, text in lines if same]
    for claim, text, also in texts:
        labels = _labels(given.get(claim, "none"))
        arguable = {label.removesuffix("?") for label in labels if label.endswith("?")}
        yield Example(text, labels, (HARMS | also) - arguable, "rumours", claim)
    for path in sorted(pairs.FOLDER.glob("*.txt")):
        for text in re.findall(r"(?m)^! denial \| \S+ \| (.+)", path.read_text("utf-8")):
            yield Example(text, frozenset(), PERSONAL | {"health"}, "denials", text)
    for claim in dict.fromkeys(one.claim for one in stances.written()):
        yield Example(claim, frozenset(), PERSONAL | {"scam", "accusation"}, "rumours", claim)


def public_examples(bench: Path) -> Iterator[Example]:
    """Real texts, labelled by their corpora's authors. The many harmless ones are sampled, and spam, which may be
    mere advertising, is left out."""
    for row in _rows(bench, "sms"):
        if row["label"] == "smishing" or (row["label"] == "ham" and crc32(row["text"].encode()) % 4 == 0):
            labels = frozenset({"scam"} if row["label"] == "smishing" else ())
            yield Example(row["text"], labels, HARMS, "sms", row["text"][:25])
    for row in _rows(bench, "disaster-messages"):
        if row["label"] == "other-news" and crc32(row["text"].encode()) % 5 == 0:
            yield Example(row["text"], frozenset(), HARMS - {"warning", "accusation"}, "disaster news", row["text"])


def _labels(given: str) -> frozenset[str]:
    """A smear on a group is treated as any other accusation."""
    return frozenset(given.replace("smear", "accusation").replace(",", " ").split()) - {"none"}


def _rows(bench: Path, name: str) -> list[dict[str, str]]:
    with gzip.open(bench / "corpora" / f"{name}.jsonl.gz") as lines:
        return [*map(json.loads, lines)]
