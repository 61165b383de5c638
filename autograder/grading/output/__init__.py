"""The marks on record as tables, score sheets, feedback and a history."""
