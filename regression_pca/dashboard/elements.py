"""The Python side of assets/components.js."""

from typing import Any

from dash.development.base_component import Component

Node = list[Any]


def node(kind: str, /, *children: Node | str, **properties: Any) -> Node:
    """An HTML element, or one of the kinds in components.js. Text stays text."""
    return [kind, properties, *children]


def markup(html: str, className: str = "") -> Node:
    """HTML from `export.html`."""
    return node("Markup", html=str(html), className=className)


class _Element(Component):
    _namespace = "regression_pca"

    def __init__(self, **properties: Any) -> None:
        self._type = type(self).__name__
        self._prop_names = self.available_properties = list(properties)
        self._valid_wildcard_attributes = self.available_wildcard_properties = list[str]()
        super().__init__(**properties)


class Page(_Element):
    """Starts page.js with `settings`, once its `children` are there."""


class Section(_Element):
    """Cards in their `frames`. The page sets `request`, and a callback answers with `cards` and `shown`."""


class Slot(_Element):
    """A place that a callback fills with `nodes`."""


class Markup(_Element):
    """Fixed `html`."""
