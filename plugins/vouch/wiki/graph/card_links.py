"""How cards and topic articles link to each other. Found on reading, so a new link recompiles nothing."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from vouch.store import Connection
from vouch.store.wiki import entities, relations
from vouch.text.plurals import counted
from vouch.wiki.graph.mentions import name_key
from vouch.wiki.graph.profiles import profiles_of, public_id, stored_id

_MOST_TOPICS, _MOST_CARDS, _MOST_ALIASES = 4, 8, 3


def card_links(db: Connection, article_ids: Iterable[str]) -> dict[str, list[str]]:
    """By article: for a card its topics and related cards, and for a topic the cards most named in its documents."""
    cards = {key for article_id in article_ids if (key := stored_id(article_id))}
    topics_of, cards_of, neighbours = (defaultdict[str, Counter[str]](Counter) for _ in range(3))
    for key, topic_id, documents in entities.documents_by_topic(db, list(cards)):
        topics_of[public_id(key)][topic_id] = documents
    links = defaultdict(list)
    for card, topics in topics_of.items():
        for topic_id, documents in topics.most_common(_MOST_TOPICS):
            # One passing mention is no reason for a link, unless the entity has no better home.
            if documents > 1 or card not in links:
                cards_of[topic_id][card] = documents
                links[card].append(topic_id)
    for subject, _, other, _ in relations.common(db) if cards else ():
        if subject in cards and other in cards:
            neighbours[public_id(subject)][public_id(other)] += 1
            neighbours[public_id(other)][public_id(subject)] += 1
    for page, cards_named in (*neighbours.items(), *cards_of.items()):
        links[page] += (card for card, _ in cards_named.most_common(_MOST_CARDS))
    return dict(links)


def card_scope(db: Connection, article_id: str, quoted: int) -> str:
    """The line under a card's title, with its kind and other names. Empty for any other article."""
    key = stored_id(article_id) or 0
    if (profile := profiles_of(entities.mentions_of(db, [key])).get(key)) is None:
        return ""
    name = profile.name.text.casefold()
    aliases = [
        each
        for each in entities.aliases_of(db, key)
        if each.casefold() not in name and name_key(name) not in name_key(each.lower())
    ]
    also = f", also called {' or '.join(aliases[:_MOST_ALIASES])}" if aliases else ""
    named = counted(profile.document_count, "document")
    return f"{profile.kind.capitalize()}{also}. Named in {named}; this card quotes {quoted}."
