"""CLIP, the vision-language model, and their downloads."""
