"""What the window calls each model. The command line and the docs have their own names."""

import re

# Its name, and what it is for.
MODELS = {
    "siglip2": ("Search", "Finds small things too, in eight languages."),
    "siglip": ("Older search", "Misses small things, and knows only English."),
    "small": ("Light checker", "Takes a second look at doubtful photos."),
    "medium": ("Standard checker", "Also plans hard questions. Best with a graphics card."),
    "large": ("Thorough checker", "The same, for a large graphics card."),
    "reader": ("Question reader", "Understands what you type."),
    "faces": ("Face finder", "Used only once you switch on People."),
    "passages": ("Web page reader", "Used only for outside knowledge."),
    "own": ("Your own model", ""),
    "server": ("Your server", ""),
    "hardware": ("This computer", ""),
}


def plain_name(name: str) -> str:
    return MODELS[name][0] if name in MODELS else name


def plain_device(label: str) -> str:
    """Without the precision or the driver, but with why a card is not used."""
    place = re.sub(r" \(\w+\)$", "", label).replace("CPU", "the processor")
    return f"is {label}" if label in ("starting", "not loaded yet") else f"runs on {place}"
