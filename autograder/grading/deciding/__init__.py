"""Recording what people decide."""
