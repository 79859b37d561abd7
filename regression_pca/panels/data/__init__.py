"""The Data tab's panels."""

from regression_pca.panels.data import columns, reading
from regression_pca.panels.panel import Section

SECTIONS = (Section("data", [reading.PANEL, columns.PANEL]),)
