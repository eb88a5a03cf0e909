"""Formulas and row conditions: read, evaluated and edited, and never run as code."""
