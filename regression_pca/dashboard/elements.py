"""The Python side of the two components in assets/components.js."""

from typing import Any

from dash.development.base_component import Component


class _Element(Component):
    _namespace = "regression_pca"

    def __init__(self, **properties: Any) -> None:
        self._prop_names = self.available_properties = list(properties)
        self._valid_wildcard_attributes = self.available_wildcard_properties = list[str]()
        super().__init__(**properties)


class Markup(_Element):
    """HTML from `export.html`. A Dash component for each cell would make tables slow."""

    _type = "Markup"

    def __init__(self, html: str, className: str = "") -> None:
        super().__init__(html=str(html), className=className)


class NativeInput(_Element):
    _type = "NativeInput"

    def __init__(self, attributes: dict[str, Any], value: Any) -> None:
        super().__init__(attributes=attributes, value=value)
