"""Draws Parallax results as pages and figures. Every verdict comes from results.json."""
