import pytest

from regression_pca.dashboard.app import create_app
from regression_pca.dashboard.settings import Settings
from tests.browser import Page


@pytest.fixture
def upload_mb():
    return 20


@pytest.fixture
def settings(tmp_path, upload_mb):
    return Settings(tmp_path / "store", upload_mb=upload_mb)


@pytest.fixture
def page(browser_found, dash_duo, settings, tmp_path):
    """The dashboard as it opens. A test fails if the browser logs an error, as for a blocked request."""
    dash_duo.server.start(create_app(settings))
    driver = dash_duo.driver
    driver.implicitly_wait(0)
    driver.execute_cdp_cmd(
        "Browser.setDownloadBehavior", {"behavior": "allow", "downloadPath": str(tmp_path / "downloads")}
    )
    page = Page(driver).emulate().visit(dash_duo.server.url)
    yield page
    assert page.errors() == []


@pytest.fixture
def download(page, tmp_path):
    def download(*labels):
        before = set((tmp_path / "downloads").glob("*"))
        for label in labels:
            page.click(label) if label[0] in "#[" else page.press(label)
        new = lambda: [p for p in set((tmp_path / "downloads").glob("[!.]*")) - before if p.suffix != ".crdownload"]  # noqa: E731
        return page.until(new)[0]

    return download
