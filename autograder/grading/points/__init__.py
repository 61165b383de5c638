"""What the answers that count earn, from the problems, the fit, attempts, rubrics and people."""
