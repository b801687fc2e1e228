"""The graph, its nodes and the summary."""
