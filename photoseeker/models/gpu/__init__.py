"""Which graphics card the models can in fact run on, and why not."""
