from tests.factories import PASSWORD


def test_the_api_reference_works_under_the_content_security_policy(open_as, admin):
    page = open_as(admin, "/api/docs/")
    page.get_by_role("heading", name="wsdreview").wait_for()


def test_signing_in(open_as, assert_accessible, admin):
    page = open_as(None, "/api/docs/")
    assert_accessible(page)
    page.get_by_label("Username").fill("Admin")
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Sign in").click()
    page.wait_for_url("**/api/docs/")
