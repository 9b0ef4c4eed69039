"""Trains lazycop's policy network. `docs/network.md` defines it and its files."""
