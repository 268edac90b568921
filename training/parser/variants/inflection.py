"""English word forms. The lists are model-written."""

import re

_IRREGULAR = """bite bit bitten, hit hit hit, see saw seen, hear heard heard, catch caught caught,
hold held held, throw threw thrown, find found found, lose lost lost, hide hid hidden,
break broke broken, build built built, eat ate eaten, drink drank drunk, draw drew drawn,
write wrote written, read read read, cut cut cut, meet met met, forget forgot forgotten,
understand understood understood, know knew known, choose chose chosen, beat beat beaten,
upset upset upset, shake shook shaken, shoot shot shot, strike struck struck, freeze froze frozen,
wear wore worn, ride rode ridden, drive drove driven, dig dug dug, keep kept kept, lead led led,
hurt hurt hurt, overtake overtook overtaken, forgive forgave forgiven, wake woke woken,
steal stole stolen, buy bought bought, sell sold sold, win won won, bend bent bent, tear tore torn,
sweep swept swept, spin spun spun, sink sank sunk, hang hung hung, grow grew grown,
seek sought sought, rebuild rebuilt rebuilt, teach taught taught, pay paid paid, feed fed fed,
become became become, give gave given, send sent sent, lend lent lent, show showed shown,
bring brought brought, take took taken, get got gotten, put put put, speak spoke spoken,
think thought thought, fight fought fought, flee fled fled, go went gone, come came come,
sleep slept slept, sing sang sung, swim swam swum, run ran run, leave left left, fall fell fallen,
shrink shrank shrunk, begin began begun, tell told told, say said said, make made made,
split split split, broadcast broadcast broadcast, spread spread spread, set set set, shut shut shut,
quit quit quit, let let let, cast cast cast, burst burst burst, cost cost cost, shed shed shed"""
IRREGULAR = {forms[0]: forms[1:] for forms in map(str.split, _IRREGULAR.split(","))}
_DOUBLED = re.compile(
    r"(qu|[^aeiou])*[aeiou][bdgklmnprt]|(ad|com|e|o|per|sub|trans)mit|.*(pel|trol)|(re|pre|trans|de|con|in)fer"
    r"|kidnap|begin|forget|upset|regret|equip|occur|unwrap|unplug|unzip|program"
)
_PLURALS = {"child": "children", "person": "people", "foot": "feet", "tooth": "teeth"}
_PLURALS |= {"mouse": "mice", "goose": "geese", "knife": "knives", "wife": "wives"}
_PLURALS |= {"sheep": "sheep", "deer": "deer", "fish": "fish", "human": "humans", "wolf": "wolves"}
_PLURALS |= {"leaf": "leaves", "thief": "thieves", "shelf": "shelves", "life": "lives"}


def _stem(verb: str) -> str:
    return verb + verb[-1] if _DOUBLED.fullmatch(verb) else verb


def with_s(word: str) -> str:
    if re.search(r"[^aeiou]y$", word):
        return word[:-1] + "ies"
    return word + ("es" if re.search(r"(s|x|z|ch|sh|^go|ato)$", word) else "s")


def plural(noun: str) -> str:
    return _PLURALS.get(noun) or (noun[:-3] + "men" if noun.endswith("man") else with_s(noun))


def past(verb: str) -> str:
    if verb in IRREGULAR:
        return IRREGULAR[verb][0]
    if re.search(r"[^aeiou]y$", verb):
        return verb[:-1] + "ied"
    return verb + "d" if verb.endswith("e") else _stem(verb) + "ed"


def participle(verb: str) -> str:
    if verb == "be":
        return "been"
    return IRREGULAR[verb][1] if verb in IRREGULAR else past(verb)


def with_ing(verb: str) -> str:
    if verb.endswith("ie"):
        return verb[:-2] + "ying"
    if verb != "be" and re.search(r"[^eoy]e$", verb):
        return verb[:-1] + "ing"
    return _stem(verb) + "ing"


def article(phrase: str) -> str:
    vowel = re.match(r"(?!uni|us[eu]|eu|one|uk|ut)[aeiou]|hour|hon[eo]", phrase.lower())
    return "an" if vowel else "a"
