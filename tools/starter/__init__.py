"""Checking the words of the starter library."""
