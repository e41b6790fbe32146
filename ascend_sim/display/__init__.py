"""Results as text and HTML, with no need for matplotlib or IPython."""
