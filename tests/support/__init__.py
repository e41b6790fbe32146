"""Code that several tests share. A test module never imports another."""
