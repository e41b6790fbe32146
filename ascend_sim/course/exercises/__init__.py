"""One module per lesson, each with a list `EXERCISES`. They hold no answers."""
