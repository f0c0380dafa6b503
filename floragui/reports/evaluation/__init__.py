"""A model scored against labels, or two people against each other, as tables and charts."""
