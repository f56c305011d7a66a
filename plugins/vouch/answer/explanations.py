"""Judge a statement as the start of an answer to "how do I" or "why". The weights are set by hand, on manuals.

Steps and reasons are not a phrase, so the reader and the inference model often miss them. The reranker finds the
subject, and the wording and layout tell an answer from a remark on the same subject.
"""

import re
from collections.abc import Collection, Sequence

from vouch.answer.candidates import Candidate
from vouch.answer.questions import task_of
from vouch.text.names import names_in
from vouch.text.words import terms

SIGNATURE = re.compile(r"(?:[a-z]+ )?(?:\w+\.)+(\w+)(?:\(|$)|(\w+_\w+)(?: ?\(|$)")
_JOINT_IN_A_NAME = re.compile(r"(?<=[a-z])(?=[A-Z])|_")
_INSTRUCTION = re.compile(
    r"^(?:To|Use|Run|Call|Set|Pass|In order to)\b|\b(?:[Ee]xample|[Yy]ou can|how to|can be \w+ed (?:by|with|using))\b"
)
_ASIDE = re.compile(r"(?:Alternatively|However|Also|But|Note|Otherwise|Similarly|Instead|Changed in|New in)\b")
_CAUSE = re.compile(r"\b(?:because|reasons?|since|so that|in order to|due to|this is why|therefore)\b", re.IGNORECASE)
_VAGUE = frozenset(
    terms("get make use need want way best everything something anything another part doesn don isn didn")
)
_OPPOSITES = """read/write add/remove create/drop create/delete encode/decode compress/decompress load/dump open/close
enable/disable import/export grant/revoke start/stop install/uninstall activate/deactivate encrypt/decrypt"""
_MIN_PREFIX_CHARS = 4
_MIN_SHARE_IN_A_NAME = 0.6
_NEARBY_CHARS = 3_000
_EVEN_RELEVANCE = 4.0
_MIN_MARGIN_OF_A_REASON = -6.0


def usefulness(question: str, candidate: Candidate) -> float:
    """Highest for what speaks of the task itself, tells the reader to do something, and brings code with it."""
    statement, said = candidate.statement, candidate.said
    task = _asked(task_of(question))
    heading = statement.block.heading if statement.opens_section else ""
    scores = 0.06 * candidate.margin + 0.2 * candidate.relevance + 0.35 * candidate.passage_relevance
    return (
        scores
        + 2.0 * _covered(task, f"{candidate.match.served.title} {heading} {said}")
        + 1.2 * _covered(task[:1], f"{heading} {said}")
        + 1.0 * _covered(task[:1], heading)
        + 1.0 * _shows_code(candidate)
        + 1.0 * _covered(task, _entry_name(candidate))
        + 0.6 * bool(_INSTRUCTION.search(said))
        - 2.0 * _does_the_opposite(task, said)
        - 1.0 * bool(_ASIDE.match(said))
    )


def log_odds_of_steps(question: str, candidate: Candidate) -> float:
    """The reranker likes "convert JSON to XML" on any page about JSON, so a word that the page lacks counts against."""
    task = _asked(task_of(question))
    # A manual seldom repeats its product's name, so names need only be somewhere near.
    named = terms(" ".join(names_in(task_of(question))))
    has_words = _covered([term for term in task if term not in named], _passage(candidate)) == 1
    instructs = _shows_code(candidate) or bool(_INSTRUCTION.search(candidate.said))
    does_it = instructs and has_words and _covered(task[:1], candidate.said) == 1
    doubted = candidate.margin < 0 and (
        _covered(task, _nearby(candidate)) < 1 or _does_the_opposite(task, candidate.said)
    )
    is_named_for_it = _covered(task, _entry_name(candidate)) > _MIN_SHARE_IN_A_NAME
    signs = does_it + is_named_for_it + (candidate.margin > 0)
    return log_odds_by_relevance(candidate) + 0.8 * signs - 1.2 * doubted


def gives_reason(question: str, candidate: Candidate) -> bool:
    """Whether it names a cause or replies to a FAQ, in a passage that has all the question's words."""
    is_causal = candidate.margin > _MIN_MARGIN_OF_A_REASON and bool(_CAUSE.search(candidate.said))
    label = candidate.statement.label
    replies = (
        label is not None and candidate.statement.opens_entry and label.of(candidate.match.served.text).endswith("?")
    )
    return (is_causal or replies) and _covered(_asked(question), _passage(candidate)) == 1


def log_odds_by_relevance(candidate: Candidate) -> float:
    relevance = (candidate.relevance + candidate.passage_relevance) / 2 + 0.2 * max(candidate.margin, 0)
    return 0.4 * (relevance - _EVEN_RELEVANCE)


def _asked(text: str) -> list[str]:
    return [term for term in terms(text) if term not in _VAGUE]


def _covered(asked: Collection[str], text: str) -> float:
    """Names are read in their parts and by their beginnings, so that DictReader has "read" and "dictionaries"."""
    known = set(terms(f"{text} {_JOINT_IN_A_NAME.sub(' ', text)}"))
    long = [each for each in known if len(each) >= _MIN_PREFIX_CHARS]

    def has(term: str) -> bool:
        abridged = (each.startswith(term) or term.startswith(each) for each in long)
        return term in known or (len(term) >= _MIN_PREFIX_CHARS and any(abridged))

    return sum(map(has, asked)) / max(len(asked), 1)


def _does_the_opposite(task: Sequence[str], said: str) -> bool:
    """To the models, the writer's entry and the reader's are much the same."""
    pairs = [terms(pair) for pair in _OPPOSITES.split()]
    opposites = [other for pair in pairs if task and task[0] in pair for other in pair if other != task[0]]
    return bool(_covered(opposites, said)) and not _covered(task[:1], said)


def _shows_code(candidate: Candidate) -> bool:
    following = candidate.neighbours[candidate.neighbours.index(candidate.statement) + 1 :][:1]
    return bool(_entry_name(candidate)) or any(each.block.kind == "code" for each in following)


def _entry_name(candidate: Candidate) -> str:
    signature = SIGNATURE.match(candidate.said) if candidate.statement.opens_entry else None
    return signature[0] if signature else ""


def _passage(candidate: Candidate) -> str:
    """With its page's address, which often is all that names the product."""
    match = candidate.match
    return f"{match.served.source_id} {match.served.url} {match.served.title} {match.context} {match.text}"


def _nearby(candidate: Candidate) -> str:
    start, end = candidate.statement.span
    return f"{_passage(candidate)} {candidate.match.served.text[max(start - _NEARBY_CHARS, 0) : end + _NEARBY_CHARS]}"
