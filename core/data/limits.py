"""The largest tables that are accepted. Each limit is checked before its memory is spent."""

MAX_FILE_BYTES = 200 * 2**20
MAX_UNPACKED_BYTES = 2**30
MAX_CELLS = 100_000_000
MAX_ENCODED_COLUMNS = 2_000
