"""Why a run went wrong, from measurements of it."""
