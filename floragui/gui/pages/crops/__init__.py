"""The pages that show boxes as crops: gathered once on a thread, then patched after each edit."""
