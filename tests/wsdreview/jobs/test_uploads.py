import random

import pytest
from django.core.files.base import ContentFile
from django.db.models.functions import Now

from wsdreview.errors import InputError
from wsdreview.jobs.models import Upload, UploadChunk
from wsdreview.jobs.uploads import CHUNK_BYTES, KEPT_FOR, delete_old_uploads, materialise, store_upload

pytestmark = pytest.mark.django_db


def store(data, name="a.csv"):
    return store_upload(ContentFile(data, name))


@pytest.mark.parametrize("size", [0, 1, CHUNK_BYTES, 2 * CHUNK_BYTES + 1])
def test_a_file_comes_back_whole_and_is_removed_after(size):
    data = random.Random(size).randbytes(size)
    with materialise([store(data).pk]) as (path,):
        assert (path.name, path.read_bytes()) == ("a.csv", data)
    assert not path.exists()


def test_files_of_one_name_stay_apart():
    with materialise([store(b"one").pk, store(b"two").pk]) as paths:
        assert [(path.name, path.read_bytes()) for path in paths] == [("a.csv", b"one"), ("a.csv", b"two")]


@pytest.mark.parametrize(
    ("given", "kept"),
    [
        ("../../a.csv", "a.csv"),
        ("C:\\data\\a.csv", "a.csv"),
        ("..", "upload"),
        ("字" * 300 + ".csv", "字" * 78 + ".csv"),
    ],
)
def test_a_name_cannot_leave_its_folder(given, kept):
    with materialise([store(b"x", given).pk]) as (path,):
        assert path.name == kept


def test_a_file_past_the_limit_is_not_stored(settings):
    settings.MAX_UPLOAD_BYTES = 2**20
    with pytest.raises(InputError, match="at most 1 MB"):
        store(bytes(2**20 + 1))
    assert not Upload.objects.exists()


def test_old_uploads_are_swept():
    old, new = store(b"old"), store(b"new")
    Upload.objects.filter(pk=old.pk).update(created=Now() - 2 * KEPT_FOR)
    delete_old_uploads()
    assert UploadChunk.objects.get().upload == new
    with pytest.raises(InputError, match="Upload them again"), materialise([old.pk]):
        pass
