"""The demo model: data only."""
