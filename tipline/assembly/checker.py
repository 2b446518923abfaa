"""The whole method, put together."""

import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from tipline.assembly.archive import open_archive, open_search
from tipline.assembly.language_model import open_language_model
from tipline.assembly.models import load_models, load_triage
from tipline.assembly.research import build_researcher
from tipline.assembly.safety import load_helplines
from tipline.assembly.statistics import build_statistics
from tipline.assembly.web import open_web
from tipline.assembly.web_search import build_live_sources
from tipline.core.archive.model_texts import ModelTexts
from tipline.core.data_files import shipped
from tipline.core.errors import TiplineError
from tipline.core.image_verification.lazy_verifier import LazyImageVerifier
from tipline.core.jobs.repeats import Repeats
from tipline.core.matching.desk_rulings import DeskRulings
from tipline.core.matching.fitted import Fitted, read_fitted
from tipline.core.matching.matcher import Matcher
from tipline.core.models.text_models import TextModels
from tipline.core.pipeline.checker import Checker
from tipline.core.pipeline.rereading import Rereader
from tipline.core.pipeline.stages import Stages
from tipline.core.safety.safeguards import Safeguards
from tipline.core.storage.database import Database
from tipline.core.web.links import LinkReader
from tipline.core.web.outcomes import saving
from tipline.settings import Settings

if TYPE_CHECKING:
    from tipline.core.image_verification.verifier import ImageVerifier

log = logging.getLogger(__name__)


@asynccontextmanager
async def open_checker(
    settings: Settings, database: Database, models: TextModels | None = None
) -> AsyncIterator[Checker]:
    """Raises IndexBusy while another process owns the index."""
    helplines, models = load_helplines(), models or load_models(settings)
    fitted = fitted_for(settings, models.multilingual.name)
    archive = await open_archive(settings, database, models)
    async with (
        open_search(settings, archive) as search,
        open_web(settings) as web,
        saving(web.outcomes, database),
        open_language_model(database) as model,
    ):
        live, matcher = build_live_sources(settings, web, database), Matcher(search, fitted, DeskRulings(database))

        def image_verifier() -> "ImageVerifier":
            from tipline.assembly.image_verification import build_image_verifier

            return build_image_verifier(settings, database, search, web, model)

        stages = Stages(
            archive=archive,
            attachments=LazyImageVerifier(image_verifier),
            safeguards=Safeguards(helplines, load_triage(settings, models), database),
            matcher=matcher,
            links=LinkReader(web),
            statistics=build_statistics(settings, web, database),
            researcher=build_researcher(settings, models, archive, search, live, model),
            rereader=Rereader(matcher, model),
            model_texts=ModelTexts(database, archive) if model else None,
        )
        yield Checker(stages, Repeats(database, helplines.country), offline=settings.offline, model=model)


def own_parameters(settings: Settings) -> Path:
    return settings.home / "matching.json"


def fitted_for(settings: Settings, embedder: str) -> Fitted:
    """The installation's own fit, or else the shipped one. An outdated fit serves only where nothing else can."""
    paths = (own_parameters(settings), shipped("tipline.core.matching", "matching.json"))
    fits = [fitted for path in paths if path.exists() and (fitted := read_fitted(path)).embedder == embedder]
    if not fits:
        raise TiplineError(f"Matching is not fitted for {embedder}; run `tipline fit`, or set TIPLINE_EMBEDDER back.")
    if fits[0].outdated:
        used = "the shipped fit is used" if len(fits) > 1 else "only its ranking is used"
        log.warning("%s was fitted by an earlier release, so %s. Run `tipline fit` again.", paths[0], used)
    return min(fits, key=lambda fitted: fitted.outdated)
