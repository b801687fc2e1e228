"""From a reply to a reading: conversation moves, rules, and closed questions to the model."""
