"""The web page, its JSON API and the map as one file: a thin face over `Library`."""
