"""The nightly job, a file for each step."""
