"""The design of a trial and its analysis, as sentences, tables, a residual plot and a script for R."""
