"""A domain's results as tables, sentences, charts and one HTML page."""
