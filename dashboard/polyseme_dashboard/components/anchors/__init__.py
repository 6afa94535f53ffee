"""The parts of the Anchors page."""
