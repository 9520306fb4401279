"""The fall-back grammar's words. Its rules are in the other modules."""

from photoseeker.agent.reading.english import NUMBERS as NUMBERS
from photoseeker.agent.reading.english import ORDINALS as ORDINALS
from photoseeker.agent.reading.english import either as either
from photoseeker.agent.reading.english import words as words
from photoseeker.search.steps import Extent

_UNIT_WORDS: dict[Extent, str] = {
    "stop": "stop stopover stop_off pit_stop spot walk hike stroll ramble wander trek visit place "
    "location site event session occasion sitting",
    "day": "day date drive ride day_out day_trip daytrip time",
    "morning": "morning",
    "afternoon": "afternoon",
    "evening": "evening",
    "night": "night",
    "trip": "trip holiday hol hols vacation vacay outing journey tour getaway road_trip roadtrip "
    "weekend excursion expedition voyage cruise week",
    "month": "month",
    "year": "year",
    "place": "area town city village neighbourhood neighborhood",
}
UNITS: dict[str, Extent] = {
    word: unit for unit, entries in _UNIT_WORDS.items() for word in words(entries)
}
# Counted in days when they measure a distance: "a week after".
DAYS_IN = {"week": 7, "fortnight": 14}

VENUES = words(
    "beach cove bay harbour harbor port marina pier lake lagoon loch pond river valley "
    "gorge canyon "
    "glen island cape headland coast shore seaside forest wood woods park garden "
    "gardens farm ranch "
    "campsite campground zoo aquarium museum gallery castle palace fort church cathedral abbey "
    "chapel monastery mosque shrine temple lighthouse tower village town street square market "
    "restaurant cafe pub bar hotel house station viewpoint lookout summit mountain hill cave trail "
    "waterfall cemetery graveyard distillery stadium playground pool resort ruins dunes glacier"
)
OCCASIONS = words(
    "wedding party birthday concert gig festival parade graduation barbecue bbq picnic match game "
    "race marathon ceremony funeral reunion christening conference recital fair carnival show"
)

VAGUE_NUMBERS = words("a_few few some several")
EARLIER = words("before earlier prior prior_to preceding previous ahead_of leading_up_to")
LATER = words("after later following next afterwards afterward on_from subsequent after_that")

PHOTO_WORDS = words(
    "photo photos photograph photographs pic pics pix picture pictures image images shot shots "
    "snap snaps snapshot snapshots photography"
)
REQUEST_VERBS = words(
    "show find get give gimme bring pull dig fetch list display search look looking "
    "want wanna need "
    "see grab locate send pick gather collect round track hunt hunting searching trying wanted"
)
# Verbs that say that something was there, not what it looked like.
TELLING_VERBS = words(
    "saw see seen seeing spotted spot spotting noticed watched watch watching photographed "
    "photograph photographing shot shoot shooting snapped snap snapping took take taken taking "
    "captured capture caught catch catching got get gotten getting found find finding "
    "visited visit "
    "visiting went go gone going came come coming had have has having stopped stop stopping passed "
    "pass passing drove drive driven driving walked walk hiked strolled wandered explored toured "
    "headed reached arrived met encountered looked look peered gazed ended stumbled ran happened "
    "remember recall think know believe guess made make did do done was were been be "
    "being am is are "
    "featured included includes include containing contains contain showing shows featuring "
    "involved ate eaten ordered tried bought grabbed checked discovered admired managed stayed "
    "carried continued moved followed spent enjoyed crossed used returned took"
)
SUBJECTS = words("i we he she they you")
FUNCTION_WORDS = words(
    "a an the this that these those my our your his her their its it them me us i we you they "
    "some any all every each both of from on in at to for with by as and or but so then also too "
    "just only please pls plz thanks thank thx cheers hi hey hello ok okay um well oh yes now "
    "can could would will should shall might must may does did do not there here what "
    "which whichever "
    "whatever where when who how many much one ones up out off down into across upon over along "
    "back about around through past onto quite few lot lots bunch couple several loads load plenty "
    "pretty sure really definitely actually maybe perhaps probably possibly ever once very same "
    "like love mean kind sort type stuff thing things everything anything something else other "
    "others if whether than somewhere anywhere sometime again still already exactly specifically "
    "particular certain specific own help let able library collection album camera_roll number "
    "count while during whole entire rest set pair time times way point right later earlier after "
    "before first finally eventually next possible kindly single various etc ago more mine ours "
    "belong belongs dated version versions check tell appear appears visible clearly mainly "
    "mostly especially either no because since though"
)
# Filler in a request, but things in a photo when an article comes first.
ALSO_NOUNS = words(
    "can show watch saw spot well display match library drive walk stop pass set shot past track "
    "round painting picture photograph"
)
NEGATIONS = words(
    "not but_not except except_for excepting excluding exclude other_than apart_from aside_from "
    "besides without minus with_no but_no and_no no leave_out leaving_out skip skipping ignore "
    "ignoring omit omitting rather_than instead_of as_opposed_to not_including not_counting "
    "do_not_want do_not_need do_not_include do_not_count do_not_show do_not_mean never none_of"
)
ABSENCE = words("without with_no but_no and_no no minus")
# A question's verb can stand for its target.
IMPLIED_TARGETS = {
    **dict.fromkeys(words("eat ate eating eaten"), "food"),
    **dict.fromkeys(words("drink drank drinking"), "drinks"),
    **dict.fromkeys(words("wear wore wearing"), "a person's outfit"),
}
REWORDINGS = {"he": "a man", "she": "a woman", "mt": "mount"}

CONTRACTIONS = (
    (r"\bcan'?t\b", "can not"),
    (r"\bwon't\b", "will not"),
    (r"\b(do|does|did|is|are|was|were|have|has|had|could|would|should)n'?t\b", r"\1 not"),
    (r"\bi'?m\b", "i am"),
    (r"\b(i|we|you|they)'(ve)\b|\b(i|we)ve\b", r"\1\3 have"),
    (r"\b(i|we|you|they|he|she)'(?:d|ll)\b", r"\1 would"),
    (r"\b(we|you|they)'re\b", r"\1 are"),
    (r"\b(it|that|there|what|where|here|he|she)'s\b|\b(that|there|what|where)s\b", r"\1\2 is"),
    (r"\b(later|earlier|after|before) to the day\b", r"\1"),
    (r"\bminus ((?:exactly )?\w+ (?:day|week)s?)\b", r", \1 earlier"),
    (r"(?:\bplus|\+) ?((?:exactly )?\w+ (?:day|week)s?)\b", r", \1 later"),
    (r"\b(?:that )?shar(?:e|es|ing) (?:an?|the|its) (?:same )?(\w+) with\b", r"same \1 as"),
    (r"\b(?:that|which) (?:came next|followed)\b", "after"),
    (r"\bafter ([^,.;?]+?),? (?:but|and) before\b", r"between \1 and"),
    (r"\bfrom (the day [^,.;?]+?) (?:to|until|through)(?= the day\b)", r"inclusive between \1 and"),
    (r"\b(?:(?:in|of|from) )?(?:any|all|whichever|every) years?\b", ""),
    (r"\b(the|that|same) a\.?m\b\.?", r"\1 morning"),
    (r"\b(the|that|same) p\.?m\b\.?", r"\1 afternoon"),
    (r"\b(?:putting together|making|building|working on) an? (?:album|slideshow|collage|book)", ""),
    (r"\bw/o\b", "without"),
    (r"\bw/ ?|\bw (?=the|a\b)", "with "),
    (r"\bb4\b", "before"),
    (r"\b(?:btwn|btw|b/w)\b(?=.* (?:and|&|\+) )", "between"),
    (r"\bexcl\b\.?", "excluding"),
    (r"\bincl\b\.?", "including"),
    (r"\bwks?\b", "week"),
    (r"\bprev\b\.?", "previous"),
    (r"\bu\b", "you"),
    (r"@ ", "at "),
    (r"\b(mt|st|dr|approx|esp|vs)\.", r"\1"),
    # Slips that land on another real word.
    (r"\b(?:form|fro)(?= (?:the|that|our|my|same)\b)", "from"),
    (r"\b(?:sane|sam|some)(?= (?:day|trip|stop) as\b)", "same"),
    (r"\b(day|days|week) (?:alter|aft)\b", r"\1 after"),
    (r"\b(?:whit|wit)(?= (?:the|a)\b)", "with"),
    (r"\b(same|next|previous)-(?=\w)", r"\1 "),
    (r"\b(day|road|stop|second|next)-(?=after|before|trip|off|to|last)", r"\1 "),
)
FOREIGN_WORDS = words(
    "der das und vom mit dem wir ich einem einer zeig zeige mir bilder fotos als von im tag auf "
    "le les des du une avec nous jour où dans montre moi et sur au la de el los las del con día "
    "que una muestra y il della giorno di nel foto dal um uma com dia em het een van dag wij en "
    "och från dagen bilder zdjęcia"
)
KEYBOARD = ("qwertyuiop", "asdfghjkl", "zxcvbnm")
ADJECTIVES = words(
    "big huge giant large small little tiny tall long short narrow wide deep steep old new ancient "
    "rusty red orange yellow green blue purple pink brown black white grey gray golden dark bright "
    "dry wet foggy misty snowy sunny cold hot wooden beautiful lovely cute funny weird strange"
)
