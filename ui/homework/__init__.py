"""Setting a lesson as a file, handing in, and marking."""
