"""Ordinary widgets, and text that stays text."""
