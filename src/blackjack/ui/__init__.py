"""One controller, and the terminal and browser views of it. Used through the command only."""

__all__: list[str] = []
