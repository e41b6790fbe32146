"""Controls that redraw a picture."""
