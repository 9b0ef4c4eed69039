"""Predicting which running strategy will succeed, and replaying schedules over traces."""
