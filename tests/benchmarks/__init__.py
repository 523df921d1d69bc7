"""`python3 build.py bench`: each feature through each door, beside its peer in the same run."""
