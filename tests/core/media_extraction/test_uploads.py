import io
import zipfile

import pytest

from tests.core.image_verification.drawn import photo, saved
from tipline.core.media_extraction.uploads import LARGEST_UNPACKED, MOST_FILES, MOST_UPLOADS, Unusable, Upload, unzip

TEXT = "El camión costó 5 €"


def zipped(files, method=zipfile.ZIP_DEFLATED):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", method, compresslevel=1) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return io.BytesIO(packed.getvalue())


def test_a_zip_is_read_as_people_make_it():
    picture = saved(photo(1))
    files = {
        "all/1/Query_Cap.txt": "one",
        "all/1/a.JPG": picture,
        "all/1/notes.txt": "no",
        "all\\2\\query_cap.txt.txt": "two",
        "all/empty/": "",
    }
    files |= {"b.png": picture, "b.txt": "three", "c.jpg": picture, "__MACOSX/._b.png": "x", "Thumbs.db": "x"}
    found = [(one.name, one.message().text, len(one.pictures)) for one in unzip(zipped(files))]
    assert found == [("all/1", "one", 1), ("all/2", "two", 0), ("b", "three", 1), ("c", "", 1)]


def test_only_messages_count_as_messages_and_only_files_as_files():
    files = {f"{number}.txt": TEXT for number in range(MOST_UPLOADS)}
    document = zipped(dict.fromkeys("abc", "")).getvalue()
    files |= {f"other/{number}.docx": document for number in range(MOST_FILES - MOST_UPLOADS)}
    files |= {"other/": ""} | {f"__MACOSX/._{name}": "" for name in files}
    *messages, others = unzip(zipped(files, zipfile.ZIP_STORED))
    assert [one.message().text for one in messages] == [TEXT] * MOST_UPLOADS
    assert others.problem == "kind" and others.name.startswith("other/0.docx, other/1.docx")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_caption_reads_the_same_however_it_was_saved(encoding):
    assert Upload("", f"{TEXT}\r\n".encode(encoding)).message().text == TEXT


@pytest.mark.parametrize(
    ("make", "problem"),
    [
        (lambda: zipped({"a.txt": bytes(LARGEST_UNPACKED + 1)}), "large_zip"),
        (lambda: zipped({f"{number}.x": "" for number in range(MOST_FILES + 1)}), "large_zip"),
        (lambda: zipped({f"{number}.txt": TEXT for number in range(MOST_UPLOADS + 1)}), "large_zip"),
        (lambda: zipped({"a.txt": "a" * 10**6}), "long"),
        (lambda: zipped({"a.txt": TEXT}, zipfile.ZIP_BZIP2), "zip"),
        (lambda: io.BytesIO(zipped({"a.txt": TEXT}).getvalue()[:-30]), "zip"),
        (lambda: zipped({"Thumbs.db": TEXT}), "empty_zip"),
        (lambda: zipped({"a.doc": TEXT}), "kind"),
        (lambda: zipped({"query_cap.txt": TEXT} | {f"{number}.jpg": "" for number in range(11)}), "album"),
        (lambda: zipped({"a.jpg": TEXT}), "picture"),
    ],
)
def test_what_cannot_be_used_is_refused_with_its_cause(make, problem):
    with pytest.raises(Unusable) as refusal:
        next(unzip(make())).message()
    assert refusal.value.problem == problem
