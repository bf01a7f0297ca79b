"""Scores and warehouses, laid out for people."""
