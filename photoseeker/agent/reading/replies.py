"""What is said to a message that is no search."""

EXAMPLE = "“the waterfalls from the day we watched the geyser”"
REPLIES = {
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
