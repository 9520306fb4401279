"""What the reader can say. training/reader/LABELS.md explains each label; the first is usual."""

OF_WORDS: dict[str, list[str]] = {
    "side": "none want also without unlike clue unclue".split(),
    "kind": "subject date place near words folder tag camera album stars screenshot amount count "
    "age alone that".split(),
    "opens": ["no", "yes"],
    "link": "same every except never after before following preceding later earlier around between "
    "span nth dayof person thing like".split(),
    "unit": "day stop trip morning afternoon evening night week month year place all minute "
    "hour".split(),
}
OF_QUESTION: dict[str, list[str]] = {
    "asks": "photos when where count fact".split(),
    "about": "none country region town person camera day month year trip time duration gap sooner "
    "whether detail colour number text kind beyond".split(),
    "extreme": "none most least".split(),
    "intent": "search narrow switch album greeting thanks help other".split(),
    "order": "none first second third fourth fifth last second_last best random".split(),
    "by": "photo stop day trip".split(),
    "recurs": "none day trip light".split(),
    "language": "en de es fr it pt zh ja".split(),
}
