"""The Dataset, reading files, and the samples."""
