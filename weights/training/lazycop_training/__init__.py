"""Trains lazycop's networks. `docs/network.md` defines them and their files."""
