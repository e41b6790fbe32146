"""What all pictures share: style, text, argument checks and plain charts."""
