"""Turn first-person wording into the third person."""

import re

ROLES = (
    "colleague|co-?worker|teammate|manager|boss|lead|intern|engineer|developer|analyst|designer|contractor|friend"
    "|neighbou?r|wife|husband|partner|son|daughter|sister|brother|mother|father|doctor|dentist|nurse|patient|student"
    "|teacher|accountant|lawyer|landlord|director|ceo|cto|cfo|dba|sysadmin|receptionist|hire|rep"
)
# Not the I of I/O or World War I, nor the halves of names such as my.cnf and us-east-1.
_SELF = re.compile(
    r"(?<![\w/.\\@$=-])(?<!War )(?<!Type )(?<!Phase )(?<!Part )(?<!Class )(?<!Level )(?<!Tier )"
    r"(I|i(?=['’ ][a-z])|[Mm]yself|[Mm]y|[Mm]e|(?<!the )(?<!a )mine|[Ww]e|us|[Oo]ur(?:s|selves)?)"
    r"(?:['’](m|ve|d|ll|re))?(?![\w/\\=-]|\.\w)"
)
_ADVERB = "(?!apply|reply|supply|multiply)[a-z]{3,}ly|always|never|often|also|just|still|only|now|sometimes|already"
_VERB = re.compile(rf"((?: (?:{_ADVERB}))*) ([a-z]+(?:['’]t)?)\b")
_INVERTED = re.compile(
    r"\b(am|are|was|were|do|did|have|had|can|could|shall|should|will|would|may|might|must|[a-z]+n['’]t) $",
    re.IGNORECASE,
)
_JOINT_SUBJECT = re.compile(r"(?:^|[.!?] )(?:\S+ ){1,2}and $")
# How far back those two patterns look.
_AUXILIARY_CHARS, _SUBJECT_CHARS = 12, 60
_PLURAL = frozenset({"we", "us", "our", "ours", "ourselves"})
_POSSESSIVE = frozenset({"my", "mine", "our", "ours"})
_REFLEXIVE = {"myself": "themselves", "ourselves": "itself"}
_SHORT = {"m": "is", "re": "is", "ve": "has", "d": "would", "ll": "will"}
_IRREGULAR = {"am": "is", "are": "is", "have": "has", "were": "was", "don't": "doesn't", "haven't": "hasn't"}
_IRREGULAR |= {"aren't": "isn't", "weren't": "wasn't"}
_UNCHANGED = """ate became began bought broke brought built came can cannot caught chose could cut did drank drew
drove fell felt flew forgot found gave got grew had heard held hit kept knew led left lent let lost made may meant
met might must paid put quit ran read rebuilt reran reset rewrote rode said sat saw sent set shall should shut slept
sold spent split spoke stood taught thought threw told took understood was went will woke won wore would wrote and or
to all both"""
_UNINFLECTED = frozenset(_UNCHANGED.split())


def speaks_of_self(text: str) -> bool:
    return bool(_SELF.search(text))


def speaks_of_self_alone(text: str) -> bool:
    """I, me or my, as against we, us or our."""
    return any(found[1].lower() not in _PLURAL for found in _SELF.finditer(text))


def third_person(text: str, one: str, many: str) -> str:
    """Put `one` for I and `many` for we. Both take a singular verb."""
    result, done = "", 0
    for found in _SELF.finditer(text):
        if found.start() < done:
            continue
        result, done, word = result + text[done : found.start()], found.end(), found[1].lower()
        name = many if word in _PLURAL else one
        if found[2]:
            name += f" {_SHORT[found[2]]}"
        elif word in _POSSESSIVE:
            name += "'s"
        elif word in _REFLEXIVE:
            name = _REFLEXIVE[word]
        elif word in ("i", "we") and not _JOINT_SUBJECT.search(result[-_SUBJECT_CHARS:]):
            if inverted := _INVERTED.search(result[-_AUXILIARY_CHARS:]):
                result = result[: -len(inverted[0])] + f"{_singular(inverted[1].lower())} "
            elif verb := _VERB.match(text, done):
                name, done = f"{name}{verb[1]} {_singular(verb[2])}", verb.end()
        result += name
    return result + text[done:]


def _singular(verb: str) -> str:
    verb = verb.replace("’", "'")
    if verb in _IRREGULAR:
        return _IRREGULAR[verb]
    if verb in _UNINFLECTED or verb.endswith("'t") or (verb.endswith("ed") and not verb.endswith("eed")):
        return verb
    if verb.endswith(("s", "sh", "ch", "x", "z", "o")):
        return f"{verb}es"
    return f"{verb[:-1]}ies" if re.search("[^aeiou]y$", verb) else f"{verb}s"
