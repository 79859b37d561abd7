"""Where assets/ and data/ are: inside the package in a wheel, and beside it in a checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
SHIPPED = _PACKAGE if (_PACKAGE / "assets").is_dir() else _PACKAGE.parent
