"""Choosing a model: the path of its weights as a penalty weakens, and cross-validation."""
