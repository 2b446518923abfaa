"""The desk's part of a worker."""

from tipline.assembly.credibility import load_credibility
from tipline.assembly.gallery import open_gallery
from tipline.assembly.ratings import load_ratings
from tipline.core.archive.files.row_entries import EntryMaker
from tipline.core.archive.store import Archive
from tipline.core.pipeline.checker import Checker
from tipline.core.rumours.grouping import Grouper
from tipline.core.storage.database import Database
from tipline.settings import Settings
from tipline.workers.desk import DeskWork
from tipline.workers.uploads import UploadWork


def build_desk_work(settings: Settings, database: Database, checker: Checker) -> DeskWork:
    gallery = open_gallery(settings, database)
    grouper = Grouper(database, checker.matcher, checker.archive.vectoriser.models, gallery.fingerprinter)
    return DeskWork(database, checker.archive, gallery, grouper, checker)


def build_upload_work(database: Database, archive: Archive) -> UploadWork:
    return UploadWork(database, archive, lambda: EntryMaker(load_ratings(), load_credibility(), local_images=False))
