"""Spreadsheets are read as grids of text, in which a layout's header is then looked for."""
