"""The analysis of a field trial: from counts per photo to densities, shares and tests."""
