"""What the window calls each model and each remedy. The command line has its own names."""

import re

from photoseeker.errors import Remedy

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
TITLES = {
    "add_folder": "Add Folder…",
    "install": "Download the {}",
    "reinstall": "Download It Again",
    "read_words": "Read the Words in My Photos",
    "faces": "Find Faces…",
    "upgrade": "Upgrade Search",
    "web": "Outside Knowledge…",
    "landmarks": "Get Parks and Landmarks…",
    "draw_place": "Draw It on the Map",
}


def plain_name(name: str) -> str:
    return MODELS[name][0] if name in MODELS else name


def plain_device(label: str) -> str:
    """Without the precision or the driver, but with why a card is not used."""
    place = re.sub(r" \(\w+\)$", "", label).replace("CPU", "the processor")
    return f"is {label}" if label in ("starting", "not loaded yet") else f"runs on {place}"


def remedy_title(remedy: Remedy) -> str:
    """What the button for each remedy says."""
    return TITLES[remedy.action].format(plain_name(remedy.model).title())
