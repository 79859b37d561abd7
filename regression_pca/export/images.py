"""Charts as SVG and PNG files, drawn by Kaleido in the user's own Chrome or Chromium."""

from collections.abc import Mapping
from pathlib import Path

from regression_pca.errors import InputError
from regression_pca.export.figures import figure
from regression_pca.panels.content import Chart

PNG_SCALE = 4


def write_images(charts: Mapping[Path, Chart]) -> None:
    """Each path's ending gives its format."""
    try:
        import kaleido
        from kaleido.errors import ChromeNotFoundError
    except ImportError:
        remedy = "Install the images extra of this package, or save them from the page."
        raise InputError("Saving figures outside the page needs Kaleido.", remedy) from None
    jobs = []
    for path, chart in charts.items():
        drawn = figure(chart)
        drawn["layout"] |= {"paper_bgcolor": "white", "plot_bgcolor": "white"}
        size = {"width": 640, "height": max(chart.height, 420), "scale": PNG_SCALE if path.suffix == ".png" else 1}
        jobs.append({"fig": drawn, "path": path, "opts": {"format": path.suffix[1:], **size}})
    try:
        # Kaleido would otherwise fetch MathJax from the internet.
        kaleido.write_fig_from_object_sync(jobs, kopts={"mathjax": False}, cancel_on_error=True)
    except ChromeNotFoundError:
        raise InputError("Saving figures outside the page needs Chrome or Chromium.", "Install one.") from None
