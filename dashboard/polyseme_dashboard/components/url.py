"""Moved to `choosing`."""

from polyseme_dashboard.components.choosing import *  # noqa: F403
