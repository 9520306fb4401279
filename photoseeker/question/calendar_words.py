"""Names of months, weekdays, seasons, holidays and times of day."""

from photoseeker.search.conditions.period import Season

_MONTH_NAMES = (
    "january february march april may june july august september october november december"
).split()
_WEEKDAY_NAMES = "monday tuesday wednesday thursday friday saturday sunday".split()

MONTHS = {
    form: number for number, name in enumerate(_MONTH_NAMES, 1) for form in (name, name[:3])
} | {"sept": 9}
WEEKDAYS = {
    form: number for number, name in enumerate(_WEEKDAY_NAMES) for form in (name, name[:3])
} | {"tues": 1, "weds": 2, "thur": 3, "thurs": 3}
SEASONS: dict[str, Season] = {
    "spring": "spring",
    "springtime": "spring",
    "summer": "summer",
    "summertime": "summer",
    "autumn": "autumn",
    "fall": "autumn",
    "winter": "winter",
    "wintertime": "winter",
}
FIXED_HOLIDAYS = {
    "christmas": ("12-24", "12-26"),
    "xmas": ("12-24", "12-26"),
    "christmas eve": ("12-24", "12-24"),
    "christmas day": ("12-25", "12-25"),
    "boxing day": ("12-26", "12-26"),
    "new year": ("12-31", "01-01"),
    "new years": ("12-31", "01-01"),
    "new years eve": ("12-31", "12-31"),
    "nye": ("12-31", "12-31"),
    "hogmanay": ("12-31", "12-31"),
    "new years day": ("01-01", "01-01"),
    "halloween": ("10-31", "10-31"),
    "valentines day": ("02-14", "02-14"),
    "valentines": ("02-14", "02-14"),
    "st patricks day": ("03-17", "03-17"),
    "independence day": ("07-04", "07-04"),
    "bastille day": ("07-14", "07-14"),
    "epiphany": ("01-05", "01-06"),
    "may day": ("05-01", "05-01"),
    "all saints": ("11-01", "11-01"),
    "ferragosto": ("08-15", "08-15"),
    "obon": ("08-13", "08-16"),
    "golden week": ("04-29", "05-05"),
    "guoqing": ("10-01", "10-07"),
    "bonfire night": ("11-05", "11-05"),
}
# The `holidays` package's country and name, then days before and after.
MOVING_HOLIDAYS = {
    "easter": ("US", "Easter Sunday", 2, 1),
    "easter sunday": ("US", "Easter Sunday", 0, 0),
    "easter monday": ("US", "Easter Sunday", -1, 1),
    "good friday": ("US", "Easter Sunday", 2, -2),
    "thanksgiving": ("US", "Thanksgiving", 0, 0),
    "memorial day": ("US", "Memorial Day", 0, 0),
    "labor day": ("US", "Labor Day", 0, 0),
    "mothers day": ("US", "Mother's Day", 0, 0),
    "fathers day": ("US", "Father's Day", 0, 0),
    "chinese new year": ("CN", "Chinese New Year (Spring Festival)", 1, 0),
    "lunar new year": ("CN", "Chinese New Year (Spring Festival)", 1, 0),
    "mid-autumn": ("CN", "Mid-Autumn", 0, 0),
    "dragon boat": ("CN", "Dragon Boat", 0, 0),
    "qingming": ("CN", "Tomb-Sweeping", 1, 1),
    "whitsun": ("US", "Easter Sunday", -48, 50),
    "carnival week": ("US", "Easter Sunday", 52, -47),
    "pancake day": ("US", "Easter Sunday", 47, -47),
    "diwali": ("IN", "Diwali", 1, 1),
    "eid": ("AE", "Eid al-", 0, 0),
    "passover": ("IL", "Pesach", 1, 0),
    "hanukkah": ("IL", "Hanukkah", 0, 0),
}
HOURS = {
    "early morning": (4.0, 9.5),
    "morning": (4.0, 12.5),
    "midday": (11.0, 14.0),
    "noon": (11.0, 14.0),
    "lunchtime": (11.0, 14.5),
    "afternoon": (12.0, 18.5),
    "late afternoon": (15.0, 19.0),
    "evening": (17.0, 24.0),
    "night": (18.0, 5.5),
    "nighttime": (18.0, 5.5),
    "midnight": (23.0, 1.5),
    "daytime": (6.0, 19.0),
}
PARTS_OF_MONTH = {"early": (1, 10), "mid": (11, 20), "late": (21, 31)}
