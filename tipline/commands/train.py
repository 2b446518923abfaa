"""Train FraudNet, the second opinion on whether a caption misrepresents its picture."""

import argparse
from pathlib import Path

from tipline.core.errors import TiplineError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", choices=["fraudnet"])
    parser.add_argument(
        "file",
        type=Path,
        metavar="FILE",
        help="JSON Lines of image (a path), caption (English) and label (true or false), "
        "or an .npz with CLIP vectors and labels under the same names",
    )


async def run(arguments: argparse.Namespace) -> None:
    from tipline.assembly.media import fraudnet_weights, load_clip
    from tipline.core.image_verification.clip import NOT_INSTALLED
    from tipline.core.image_verification.fraudnet.examples import read_examples
    from tipline.core.models.device import has_torch
    from tipline.settings import Settings

    if not has_torch():
        raise TiplineError(NOT_INSTALLED)
    settings = Settings.load()
    clip = load_clip(settings)
    examples = read_examples(arguments.file, clip)

    from tipline.core.image_verification.fraudnet.network import save
    from tipline.core.image_verification.fraudnet.training import cross_validate, require_enough, train

    require_enough(examples)
    print(f"{len(examples.false)} pairs from {len(set(examples.stories))} stories, {examples.false.sum()} false.")
    print("Cross-validated by story:")
    for name, scores in cross_validate(examples).items():
        print(
            f"  {name:8}  accuracy {scores.accuracy:.3f}  area under ROC {scores.area_under_roc:.3f}  "
            f"Brier {scores.brier:.3f}  calibration gap {scores.calibration_gap:.3f}"
        )
    weights = fraudnet_weights(settings)
    try:
        save(train(examples), clip.name, weights)
    except OSError as error:
        raise TiplineError(f"Cannot write {weights} ({error.strerror}); check TIPLINE_HOME.") from error
    print(f"Saved {weights}, for CLIP {clip.name}. Restart Tipline to use it; delete it to switch FraudNet off.")
