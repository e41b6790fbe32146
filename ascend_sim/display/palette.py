"""The colours of every picture and page."""

# Okabe and Ito's palette, which stays distinct under the common kinds of colour blindness.
BLUE = "#0072B2"
SKY = "#56B4E9"
GREEN = "#009E73"
ORANGE = "#E69F00"
PURPLE = "#CC79A7"
VERMILION = "#D55E00"
YELLOW = "#F0E442"

INK = "#222222"
MUTED = "#666666"
FAINT = "#E4E4E4"
PALE = "#F5F5F5"
GREY = "#A9A9A9"
FAULT = VERMILION

PIPE_COLOURS = {"scalar": PURPLE, "mte2": BLUE, "vec": GREEN, "mte3": ORANGE}
CURVE_COLOURS = (BLUE, ORANGE, GREEN, PURPLE, SKY, INK, GREY)
FILL_COLOURS = (SKY, ORANGE, GREEN, PURPLE, YELLOW, BLUE)  # for things that carry text
