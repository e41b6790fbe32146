"""Pictures of the stages of an algorithm."""
