"""The Senseval scorer, and statistics over its results."""
