"""Clusters readings into senses."""
