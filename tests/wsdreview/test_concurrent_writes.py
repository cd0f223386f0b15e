from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest
from django.db import IntegrityError, connection, transaction

from wsdreview.jobs.models import Upload, UploadChunk

pytestmark = pytest.mark.django_db(transaction=True)


def in_threads(work, count=1):
    def closing_after(_):
        try:
            work()
        finally:
            connection.close()

    with ThreadPoolExecutor(count) as pool:
        list(pool.map(closing_after, range(count)))


def test_transactions_that_read_and_then_write_lose_no_update():
    Upload.objects.create(name="counter", size=0)

    def count():
        for _ in range(25):
            with transaction.atomic():
                upload = Upload.objects.select_for_update().get()
                upload.size += 1
                upload.save()

    in_threads(count, 6)
    assert Upload.objects.get().size == 150


def bad_statement():
    Upload.objects.create(name="negative", size=-1)


@transaction.atomic
def bad_commit():
    UploadChunk.objects.create(upload_id=404, data=b"")


@transaction.atomic
def closed_halfway():
    Upload.objects.create(name="lost", size=0)
    connection.close()


@pytest.mark.parametrize("failure", [bad_statement, transaction.atomic(bad_statement), bad_commit, closed_halfway])
def test_a_write_that_fails_lets_the_next_writer_in(failure):
    with suppress(IntegrityError):
        failure()
    in_threads(lambda: Upload.objects.create(name="next", size=0))
    assert Upload.objects.get().name == "next"
