"""Pictures of what a launch did."""
