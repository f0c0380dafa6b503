"""Export and import. Each first makes a plan that says what would be lost, and then writes it."""
