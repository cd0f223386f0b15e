import pytest

from corpus.models import Role
from tests.browser.driver import expect
from tests.factories import PASSWORD
from wsdreview.accounts.services.links import first_admin_link


def sign_up(page, name):
    page.get_by_label("Username").fill(name)
    page.get_by_label("New password").fill(PASSWORD)
    page.get_by_label("Repeat the password").fill(PASSWORD)
    page.get_by_role("button", name="Create account").click()


def test_the_first_admin_invites_an_annotator(open_as, assert_accessible, corpus):
    page = open_as(None, first_admin_link())
    assert_accessible(page)
    sign_up(page, "ana")
    page.goto("/c/verbs/members/")
    page.get_by_role("button", name="Make an invite link").click()
    guest = open_as(None, page.locator("#secret").inner_text())
    assert_accessible(guest)
    sign_up(guest, "rui")
    guest.wait_for_url("**/c/verbs/")
    assert corpus.memberships.get(user__username="rui").role == Role.ANNOTATOR


def test_signing_in_leads_to_an_api_reference_that_works(open_as, assert_accessible, admin, corpus):
    page = open_as(None, "/api/docs/")
    assert_accessible(page)
    page.get_by_label("Username").fill("admin")
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Sign in").click()
    operation = page.locator("#operations-members-invitations_create")
    operation.locator(".opblock-summary-control").click()
    operation.get_by_role("button", name="Try it out").click()
    operation.get_by_placeholder("name").fill("verbs")
    operation.get_by_role("button", name="Execute").click()
    expect(operation.locator(".live-responses-table")).to_contain_text("/join/")


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_the_pages_are_accessible_and_fit_a_tablet(open_as, assert_accessible, admin, annotator, scheme):
    page = open_as(admin, color_scheme=scheme, viewport={"width": 768, "height": 900})
    for path, button in [
        ("/account/", "Create token"),
        ("/users/", "Make an invite link"),
        ("/c/verbs/members/", "Make an invite link"),
    ]:
        page.goto(path)
        page.get_by_label("What will use it?").or_(page.get_by_label("Who is it for?")).fill("Notebook")
        page.get_by_role("button", name=button).click()
        expect(page.locator("#secret")).to_be_visible()
        assert_accessible(page)
        assert page.evaluate("document.documentElement.scrollWidth") <= 768
    page.goto("/nowhere/")
    assert_accessible(page)
