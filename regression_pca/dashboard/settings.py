"""What a deployment can set through the environment."""

import getpass
import os
import tempfile
from dataclasses import dataclass, field, fields
from pathlib import Path

from regression_pca.errors import InputError

PREFIX = "REGRESSION_PCA_"
MEGABYTE = 1 << 20


def _own_folder() -> Path:
    owner = os.getuid() if hasattr(os, "getuid") else getpass.getuser()
    return Path(tempfile.gettempdir()) / f"regression-pca-{owner}"


@dataclass(frozen=True)
class Settings:
    folder: Path = field(default_factory=_own_folder)
    hosts: str = ""  # names by which the server is reached, besides localhost and IP addresses, with commas between
    path: str = "/"  # the prefix under which a proxy serves it
    upload_mb: float = 2_048
    store_mb: float = 20_480
    keep_hours: float = 24
    heavy_jobs: int = 3  # at once in each worker

    @classmethod
    def from_environment(cls) -> "Settings":
        given = {}
        for setting in fields(cls):
            name = PREFIX + setting.name.upper()
            if text := os.environ.get(name):
                try:
                    given[setting.name] = setting.type(text)  # type: ignore[operator]
                except ValueError:
                    raise InputError(f"{name} must be a number, not {text}.") from None
        return cls(**given)

    @property
    def prefix(self) -> str:
        return f"/{self.path.strip('/')}/".replace("//", "/")

    @property
    def upload_bytes(self) -> int:
        return int(self.upload_mb * MEGABYTE)

    @property
    def too_large(self) -> str:
        limit = f"{self.upload_mb / 1024:g} GB" if self.upload_mb >= 1024 else f"{self.upload_mb:g} MB"
        return f"This file is over the limit of {limit}. Keep fewer rows or columns, or save it as Parquet."
