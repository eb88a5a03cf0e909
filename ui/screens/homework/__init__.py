"""Homework: the lesson editor, lessons from files, handing in, and marking."""
