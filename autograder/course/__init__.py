"""A course as it lies on disk: its folders, settings, roster and assessments."""
