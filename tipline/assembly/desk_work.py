"""The desk's part of a worker."""

from tipline.assembly.gallery import open_gallery
from tipline.core.pipeline.checker import Checker
from tipline.core.rumours.grouping import Grouper
from tipline.core.storage.database import Database
from tipline.settings import Settings
from tipline.workers.desk import DeskWork


def build_desk_work(settings: Settings, database: Database, checker: Checker) -> DeskWork:
    gallery = open_gallery(settings, database)
    grouper = Grouper(database, checker.matcher, checker.archive.vectoriser.models, gallery.fingerprinter)
    return DeskWork(database, checker.archive, gallery, grouper, checker)
