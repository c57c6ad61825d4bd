"""Papers and sessions from DBLP: saved contents pages, its site and its SPARQL endpoint."""
