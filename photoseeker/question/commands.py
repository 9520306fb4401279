"""The replies to a turn that is no search: small talk, and commands that the chat cannot do."""

from photoseeker.question.meaning import Meaning

EXAMPLE = "“the waterfalls from the day we watched the geyser”"
SMALL_TALK = {
    "greeting": f"Hello! Tell me which photos you are looking for, such as {EXAMPLE}.",
    "thanks": "You are welcome.",
    "help": (
        f"Say what the photos show, and whatever else you remember: {EXAMPLE}. Dates, places, "
        "people, albums and file names work too: “snow in Norway last winter”. You can then narrow "
        "an answer (“only the outdoor ones”), repair it (“no, I meant Iceland”), ask when or where "
        "it was, or say “make that an album called Winter”."
    ),
    "other": (
        "I did not take that as a search. I can find photos and gather them in albums, and never "
        "change, delete or send them. Type “help” for examples."
    ),
}
WHICH_NAME = "What should it be called? Say “make that an album called…”."
ROTATING = "rotate photos", ""
# What each command is called, and how the window does it.
NOT_YET = {
    "add_to_album": ("add photos to an album", "use Save, or drag them onto the album's name"),
    "remove_from_album": ("take photos out of an album", "open the album and press Remove"),
    "hide": ("hide photos", "select them and press H"),
    "unhide": ("unhide photos", "open Hidden, select them and press H"),
    "tag": ("tag photos", ""),
    "untag": ("remove tags", ""),
    "caption": ("write captions", ""),
    "place": ("set a photo's place", ""),
    "date": ("set a photo's date", "right-click it and choose Correct the Date"),
    "name": ("name people", "name them under People"),
    "rotate_right": ROTATING,
    "rotate_left": ROTATING,
    "rotate_half": ROTATING,
    "favourite": ("make favourites", "select them and press F"),
    "unfavourite": ("remove favourites", "select them and press F"),
    "rate": ("give stars", "select them and press 1 to 5"),
    "export": ("export or send photos", "use Export"),
    "undo": ("undo", "use Edit > Undo"),
}
NEVER_DELETES = (
    "I never delete photos, and changed nothing. To put them away, select them and press H."
)


def new_album(meaning: Meaning, has_album: bool) -> str:
    """The name of the album that it makes. Adding to one that does not exist makes it."""
    makes_one = meaning.does == "new_album" or (meaning.does == "add_to_album" and not has_album)
    return meaning.value if makes_one else ""


def reply_to(meaning: Meaning, has_album: bool) -> str:
    """Empty for a turn that has a plan."""
    if meaning.does == "nothing":
        return SMALL_TALK.get(meaning.intent, "")
    if new_album(meaning, has_album):
        return ""
    if meaning.does == "new_album":
        return WHICH_NAME
    if meaning.does == "delete":
        return NEVER_DELETES
    what, how = NOT_YET[meaning.does]
    told = f"I cannot {what} from the chat yet, so I changed nothing."
    return f"{told} In the window, {how}." if how else told
