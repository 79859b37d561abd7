"""Retake the manual's pictures: python -m tests.screenshots"""

from pathlib import Path

from benchmarks.page import browsing, ours

FOLDER = Path(__file__).parent.parent / "docs" / "images"


def save(page, name, height=900, scroll_to="header"):
    page.emulate(1440, height).settle()
    page.run(
        "document.querySelector(arguments[0]).scrollIntoView(); scrollBy(0, -8); document.activeElement.blur()",
        scroll_to,
    )
    # A headless browser has no pointer, so it shows the tools that a desktop shows only under one.
    page.run("document.head.insertAdjacentHTML('beforeend', '<style>.tool, .modebar {visibility: hidden}</style>')")
    page.settle().driver.save_screenshot(FOLDER / f"{name}.png")


if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    with browsing(ours) as (page, address, _):
        save(page.visit(address).choose("Predictors", "species"), "regression", 820)
        save(page.click("#tab-pca"), "pca", 870)
        save(page.choose("Data set", "countries").click("#tab-data"), "data")
        save(page.choose("Data set", "diamonds").click("#open-diagnostics"), "diagnostics", 890, "#open-diagnostics")
