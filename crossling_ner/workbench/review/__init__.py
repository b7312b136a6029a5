"""The Results screen's side of the server: verdicts on names, links, and downloads."""
