"""Which of a student's answers count: on which sheet, under which item, and how late."""
