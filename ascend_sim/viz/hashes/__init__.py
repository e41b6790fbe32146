"""Pictures of bits and buckets."""
