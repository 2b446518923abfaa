"""Downloads and converts every configured model but CLIP, which a worker would otherwise do at first use."""

import sys

from tipline.assembly.media import load_listener
from tipline.assembly.models import load_models, load_triage
from tipline.core.errors import TiplineError
from tipline.core.image_verification.fingerprints import Fingerprinter
from tipline.settings import Settings


def prepare_models(settings: Settings) -> None:
    models = load_models(settings)
    models.load()
    load_triage(settings, models).encoder.network.load()
    Fingerprinter(settings.cache).load()
    load_listener(settings).load()


if __name__ == "__main__":
    try:
        prepare_models(Settings.load())
    except TiplineError as error:
        sys.exit(str(error))
