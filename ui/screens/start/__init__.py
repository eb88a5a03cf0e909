"""The start page: a run to break and mend, and three ways on."""
