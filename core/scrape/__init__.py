"""One module a site, over one polite HTTP client."""
