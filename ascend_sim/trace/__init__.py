"""What a launch leaves behind: a typed record for each instruction, with its source line."""
