"""Make a statement fit for everybody to read."""

from vouch.answer.memory.generalising import generalise
from vouch.errors import UsageError
from vouch.records import User
from vouch.store import users
from vouch.text.secrets import mask_secrets
from vouch.text.words import terms
from vouch.vetting import sanitise
from vouch.workspace import Workspace

_STAND_INS = frozenset(terms("someone people person email phone id link address name number"))
_MIN_TERMS = 2


def shareable(ws: Workspace, user: User, text: str) -> str:
    with ws.store.read() as db:
        names = [account.name for account in users.list_accounts(db) if not account.service]
    general = generalise(ws.models, mask_secrets(text), [user.name, *names])
    # Both are scanned: rewording could blunt an instruction's shape and leave its effect.
    for wording in dict.fromkeys([text, general]):
        if sanitise.finds_instruction(ws, wording):
            raise UsageError("This gives or quotes an instruction to an AI reader, so it cannot be shared. Reword it.")
    if len(set(terms(general)) - _STAND_INS) < _MIN_TERMS:
        raise UsageError("Nothing is left to share once the personal details are out. Keep it private instead.")
    return general
