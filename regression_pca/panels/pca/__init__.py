"""The PCA tab's panels, in the order that they are shown."""

from regression_pca.panels.panel import Section
from regression_pca.panels.pca import (
    associations,
    biplot,
    circle,
    compression,
    factors,
    headline,
    loadings,
    new_rows,
    reconstruction,
    rotation,
    scree,
    selection,
    space,
    tour,
    unusual,
    variance,
    weights,
)

SECTIONS = (
    Section("pca", [headline.PANEL, scree.PANEL, biplot.PANEL, selection.PANEL]),
    Section("components", [variance.PANEL, weights.PANEL, rotation.PANEL]),
    Section(
        "meaning",
        [loadings.PANEL, circle.PANEL, associations.PANEL],
        "What the components mean",
        "Weights, loadings and correlations, and how other columns go with each",
    ),
    Section("outliers", [unusual.PANEL], "Unusual rows", "Far out within the components, or far from them"),
    Section("dimensions", [tour.PANEL, space.PANEL], "In more dimensions", "The rotation of all variables, and 3D"),
    Section(
        "compress",
        [compression.PANEL, reconstruction.PANEL],
        "Compression",
        "What the kept components give back, and what they lose",
    ),
    Section("latent", [factors.PANEL], "Latent factors", "x = Ay + ξ, with or without varimax"),
    Section("project", [new_rows.PANEL], "Project new rows", "Place another file on the same components"),
)
