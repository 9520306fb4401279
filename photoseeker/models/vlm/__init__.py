"""The vision-language model, which checks photos and may plan."""
