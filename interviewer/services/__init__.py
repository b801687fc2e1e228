"""Wires storage, the graph and the model together for the fronts."""
