"""What the button for each remedy says."""

from photoseeker.app.plain_names import plain_name
from photoseeker.errors import Remedy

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


def remedy_title(remedy: Remedy) -> str:
    return TITLES[remedy.action].format(plain_name(remedy.model).title())
