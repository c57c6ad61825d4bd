"""Sources turn files and services into a `Corpus`."""
