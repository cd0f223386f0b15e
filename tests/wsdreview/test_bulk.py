import pytest

from wsdreview.bulk import Insert
from wsdreview.jobs.models import Job

COLUMNS = ("title", "sent", "user_id")


@pytest.mark.parametrize("count", [0, 1, 250])
@pytest.mark.parametrize("flags", [[True], [False], [False, True]])
@pytest.mark.parametrize("some_have_a_user", [False, True])
def test_rows_are_stored_as_given_with_shared_values_and_defaults(admin, count, flags, some_have_a_user):
    rows = [(f"{n}%s", flags[n % len(flags)], admin.pk if some_have_a_user and n % 3 else None) for n in range(count)]
    shared = {"kind": "test", "created": admin.date_joined}
    ids = Insert(Job, COLUMNS, rows, **shared).run_for_ids()
    Insert(Job, COLUMNS, rows, **shared).run()
    stored = Job.objects.filter(kind="test", status="queued", finished=None).order_by("pk")
    assert list(stored.values_list(*COLUMNS)) == rows * 2
    assert list(stored.values_list("pk", flat=True)[:count]) == ids
