"""Redact names and identifiers from a statement, and refuse one that is unfit to share. Tools and places stay."""

import re
from collections.abc import Iterable

from vouch.errors import UsageError
from vouch.memory.identifiers import names_in_addresses, without_identifiers
from vouch.memory.names import find_names
from vouch.memory.third_person import ROLES, third_person
from vouch.models import Models
from vouch.records import Role, User
from vouch.store.access import users
from vouch.text.secrets import mask_secrets
from vouch.text.words import STOP_WORDS, terms
from vouch.vetting import sanitise
from vouch.workspace import Workspace

_STAND_INS = frozenset(terms("someone people person email phone id link address name number"))
_MIN_TERMS = 2


_SOMEONE = "someone"
# Full-width letters and typographic hyphens would hide an address or a number from the patterns.
_PLAIN = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | dict.fromkeys(range(0x2010, 0x2013), ord("-"))
_REMOVED = r"\[(?:email|phone|id|link|address)\]"
_LABEL = r"(?i:e-?mail|phone|tel|mobile|cell|fax|slack|employee|staff|badge|user|id|number|no|or|and|at|on|someone)\b"
_EMPTY_ASIDE = re.compile(rf" ?[(<](?:{_REMOVED}|{_LABEL}|[ ,;:./#|])+[)>]")
_REPEATED = re.compile(rf"({_REMOVED})(?:,? \1)+")
_SET_OFF = re.compile(rf"(?<={_SOMEONE})(?:, {_REMOVED})+,")
_WITH_ROLE = re.compile(rf"\b(?:[Mm]y|[Oo]ur) ((?:\w+ )?(?i:{ROLES}))(?: {_SOMEONE}|, {_SOMEONE},)")
_SEVERAL = re.compile(rf"(?<!am )(?<!is )\b{_SOMEONE}(?:, {_SOMEONE})*,? (?:and|&) (?:{_SOMEONE}|I)\b(?!['’])")
_INTRODUCTION = re.compile(rf"^(?:(?:I am|I['’]m|My name is|This is) {_SOMEONE}|{_SOMEONE} here)(?:,? and|[.,:;]) ")
_GENDERED = re.compile(r"(?<![\w/-])([Ss]he|[Hh](?:e|im|is|ers?|imself|erself))(?![\w/-])(?= (\w+)|)")
_NEUTRAL = {"he": "that person", "she": "that person", "him": "them", "his": "their", "hers": "theirs"}
_OPENING = re.compile(r"(^|[.!?] )(?=someone|some people|the team|that person|their|an? )(\w)")


def redact(models: Models, text: str, user_names: Iterable[str]) -> str:
    text = text.translate(_PLAIN)
    logins = [name.partition("@")[0] for name in user_names]
    known = [*names_in_addresses(text), *(word for login in logins for word in re.findall(r"[^\W\d_]{2,}", login))]
    known = [word for word in known if word.lower() not in list(Role)]
    text = without_identifiers(text)
    for login in logins:
        if not login.isalpha() and not login.isdigit():
            text = re.sub(rf"(?<!\w){re.escape(login)}(?!\w)", _SOMEONE, text, flags=re.IGNORECASE)
    for span in reversed(find_names(models, text, known)):
        text = text[: span.start] + _SOMEONE + text[span.end :]
    text = _SET_OFF.sub("", _REPEATED.sub(r"\1", _EMPTY_ASIDE.sub("", text)))
    text = _INTRODUCTION.sub("", text)
    text = _SEVERAL.sub("some people", _WITH_ROLE.sub(_one_such, text))
    text = re.sub(r"\b[Oo]ur team\b", "the team", text)
    text = _GENDERED.sub(_neutral, third_person(text, _SOMEONE, "the team"))
    return _OPENING.sub(lambda found: found[1] + found[2].upper(), text).strip()


def _one_such(found: re.Match[str]) -> str:
    return f"{'an' if found[1][0] in 'aeiou' else 'a'} {found[1]}"


def _neutral(found: re.Match[str]) -> str:
    word = found[1].lower()
    if word == "her":
        return "their" if found[2] and found[2] not in STOP_WORDS - {"own"} else "them"
    return _NEUTRAL.get(word, "themselves")


def shareable(ws: Workspace, user: User, text: str) -> str:
    with ws.store.read() as db:
        names = [account.name for account in users.list_accounts(db) if not account.service]
    redacted = redact(ws.models, mask_secrets(text), [user.name, *names])
    # Both are scanned: rewording could blunt an instruction's shape and leave its effect.
    for wording in dict.fromkeys([text, redacted]):
        if sanitise.finds_instruction(ws, wording):
            raise UsageError("This gives or quotes an instruction to an AI reader, so it cannot be shared. Reword it.")
    if len(set(terms(redacted)) - _STAND_INS) < _MIN_TERMS:
        raise UsageError("Nothing is left to share once the personal details are out. Keep it private instead.")
    return redacted
