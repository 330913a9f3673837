"""URLs. Only `urllib.parse` is here, since a module has no network."""
