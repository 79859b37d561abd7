"""Something that is wrong with an analysis, and the spec that would mend it."""

from dataclasses import dataclass
from typing import Generic, TypeVar

Spec = TypeVar("Spec")


@dataclass(frozen=True, repr=False)
class Finding(Generic[Spec]):
    kind: str
    text: str
    remedy: str
    remedied: Spec

    def __repr__(self) -> str:
        return f"{self.kind}: {self.text} Remedy: {self.remedy}."
