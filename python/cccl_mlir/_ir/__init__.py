"""Typed building of textual IR, which every Python front end shares."""
