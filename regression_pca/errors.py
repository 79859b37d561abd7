"""The one error for bad input."""


class InputError(ValueError):
    """What is wrong and where, what to do about it, and the reading option that would settle it."""

    def __init__(self, problem: str, remedy: str = "", option: str | None = None) -> None:
        super().__init__(f"{problem} {remedy}".strip())
        self.problem = problem
        self.remedy = remedy
        self.option = option
