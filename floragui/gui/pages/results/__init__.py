"""The pages of figures. They share one `ResultsStore`, and work only while they are shown."""
