"""The reason, act and observe loop, its tools, and the analyst."""
