"""Send problems out: as a booklet for people, or as a package for another judge."""
