"""Events, and the pure fold from events to an interview's state."""
