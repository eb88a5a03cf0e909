"""The one error that bad input raises."""


class DataError(ValueError):
    """Data or settings that cannot be used. The message names the cause and the way out."""
