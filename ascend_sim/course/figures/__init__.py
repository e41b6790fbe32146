"""What the lessons record and draw with, kept out of their cells. One module for each lesson."""
