"""Citation counts, dated citations, links and abstracts from OpenAlex or Semantic Scholar."""
