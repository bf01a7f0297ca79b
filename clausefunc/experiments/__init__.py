"""Experiments as grids of set-ups, each trained on one batch and scored on another."""
