"""Importing this skips a module of tests where Playwright is not installed."""

import pytest

expect = pytest.importorskip("playwright.sync_api", reason="needs Playwright: see requirements-dev.txt").expect
