"""Tagging from Python, without Spark."""
