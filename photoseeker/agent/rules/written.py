"""Words that a question says are written in the photo: "the sign that says…", or a quotation."""

import re
from collections.abc import Callable

from photoseeker.agent.rules import vocabulary as v

# Anything can carry words, and CLIP cannot tell these apart, so they add nothing to the search.
CARRIERS = v.words(
    "sign signs signage signpost signboard shop shops store stores storefront shopfront poster "
    "posters banner banners label labels notice billboard board plaque logo text writing "
    "lettering word words name phrase advert ad place something anything"
)
CARRIER = rf"(?:(?:an?|the|that|any|some) )?(?:(?:shop|store|street|road) )?{v.either(CARRIERS)}"
SAYS = (
    r"(?:(?:that|which) )?(?:says?|said|saying|reads?|reading|spell(?:s|ing)|mention(?:s|ing)?|"
    r"(?:with|containing|contains?|has|have|showing|shows?) the (?:words?|text|name|phrase))"
)
QUOTED = r"""(?:["“„«](?P<double>[^"“”«»]+)["”“»]|(?<!\w)['‘](?P<single>[^\s'’].*?)['’](?!\w))"""
BARE_END = (
    r"(?=\s*$|[,.;?!()]| (?:from|during|when|before|after|taken|written|printed|same|somewhere|"
    r"anywhere|but|except|please|(?:on|in|at) (?:the|that|it|them|an?|our|my|\d+))\b)"
)
BARE = rf"(?P<bare>[^\s,.;?!()]+(?: [^\s,.;?!()]+){{0,5}}?){BARE_END}"
WRITTEN = r"(?:written|printed|painted|spelled|spelt|visible|appears?)"
ON_IT = rf"(?: (?:is )?{WRITTEN})?(?: (?:on|in|across) (?:it|them|{CARRIER})\b)?"
# After these, a quotation is a name and not something seen.
NAMING = (
    r"(?:folder|album|tagged|captioned|keyword|camera|labell?ed)(?: called| named| with| as)?:? $"
)
PATTERNS = (
    rf"(?:\b{CARRIER} )?(?:\b(?:{SAYS}|with|of|for|called|named):? )?(?:\b{CARRIER}:? )?{QUOTED}"
    rf"(?: {CARRIER}\b)?{ON_IT}",
    rf"(?:\b{CARRIER} )?\b(?:with|has|have|had|where) (?:the (?:words?|text|name) )?"
    rf"(?P<bare>(?:(?!with )\S+ ){{1,4}}?)(?:is )?(?:written|printed|spelled|spelt)\b{ON_IT}",
    rf"\b{CARRIER} (?!reading (?:an?|the|his|her) ){SAYS}:? {BARE}{ON_IT}",
    rf"\b(?:(?:(?:that|which) )?says|(?:that|which) (?:say|said|reads?)|"
    rf"(?:with )?the (?:words?|text|phrase)(?! (?:of|on|in|at|from)\b)):? {BARE}{ON_IT}",
)
LONGEST_LONE_QUOTATION = 4


def lift_written(question: str, token: Callable[[str, str], str]) -> str:
    """`token` is given the phrase and the words in it, and returns what stands in its place."""

    def lift(found: re.Match[str]) -> str:
        words = next(filter(None, found.groupdict().values())).strip()
        before = found.string[: found.start(found.lastgroup or 0)].rstrip("\"“„«'‘")
        is_whole_question = found[0] == found.string and found[0][1:-1] == words
        if re.search(NAMING, before, re.IGNORECASE) or re.search(r"\bcond\d", words):
            return found[0]
        if is_whole_question and len(words.split()) > LONGEST_LONE_QUOTATION:
            return words
        return token(found[0], words)

    for pattern in PATTERNS:
        question = re.sub(pattern, lift, question, flags=re.IGNORECASE)
    return question
