"""How results show themselves."""

from typing import Any

from regression_pca.export import html, summaries, terminal
from regression_pca.panels.content import Item, flatten


class Displayed:
    """A readable summary in a terminal, and tables in a notebook."""

    def _items(self: Any) -> list[Item]:
        return summaries.items(self)

    def __repr__(self) -> str:
        return terminal.render(self._items())

    def _repr_html_(self) -> str:
        return str(html.render_all(flatten(self._items())))
