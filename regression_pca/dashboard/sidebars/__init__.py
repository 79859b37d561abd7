"""The controls beside each tab. They are drawn from the choices, so they show even when the analysis is refused."""
