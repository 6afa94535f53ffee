"""Moved to `polyseme.analysis.starters`."""

from polyseme.analysis.starters import *  # noqa: F403
