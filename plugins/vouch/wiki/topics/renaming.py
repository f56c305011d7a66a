"""Give a name to each topic that lacks one, or whose name came from a document that has changed or left."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from functools import cache

from vouch.store.wiki.topics import CommonVersion, Member, Name, StoredTopic
from vouch.wiki.material import Material, load_material, unpack
from vouch.wiki.phrases import key_of
from vouch.wiki.topics.naming import (
    Sample,
    Surroundings,
    field_of,
    full_name,
    is_a_field,
    name_group,
    parts_of,
    sample_of,
    title_of,
)
from vouch.wiki.topics.sitemap import Page, read_sitemap
from vouch.workspace import Workspace

_NAMING_SAMPLE = 60


def documents_by_topic(live: Mapping[str, StoredTopic], members: Mapping[str, Member]) -> dict[str, list[str]]:
    """Nearest first, and no strays. A parent has the documents of its sub-topics too."""
    found = defaultdict(list)
    for member in sorted(members.values(), key=lambda member: (-member.similarity, member.document_id)):
        if not member.stray:
            for topic_id in filter(None, (member.topic_id, live[member.topic_id].parent_id)):
                found[topic_id].append(member.document_id)
    return dict(found)


def name_topics(
    ws: Workspace,
    live: Mapping[str, StoredTopic],
    documents: Mapping[str, Sequence[str]],
    common: Mapping[str, CommonVersion],
    prefixes: Mapping[str, str],
    touched: Collection[str],
) -> dict[str, StoredTopic]:
    """`prefixes` has the product of each topic that was just made, and `touched` the documents that have changed."""
    named = dict(live)

    def sampled(keys: Sequence[str]) -> list[Material]:
        return load_material(ws, [common[key].version_id for key in keys[:: max(1, len(keys) // _NAMING_SAMPLE)]])

    @cache
    def neighbourhood(parent_id: str | None) -> list[Sample]:
        return [sample_of(each) for each in sampled(documents[parent_id] if parent_id else list(common))]

    @cache
    def sitemap() -> dict[str, Page]:
        return read_sitemap(ws)

    def kept(name: Name, keys: Sequence[str]) -> Name | None:
        """The old name, if one of the documents still has its words, or is filed under them."""
        if is_a_field(name.text):
            return Name(name.text, keys[0])
        wanted = set(key_of(parts_of(name.text)[1])) - {"and"}
        for key in sorted(keys, key=lambda key: key != name.document_id)[:_NAMING_SAMPLE]:
            if any(wanted <= set(key_of(sample_of(each).text)) for each in sampled([key])):
                return Name(name.text, key)
            if (page := sitemap().get(key)) and wanted <= set(key_of(" ".join((page.product, *page.trail)))):
                return Name(name.text, key)
        return None

    def new(topic: StoredTopic, keys: Sequence[str]) -> Name | None:
        materials, others = sampled(keys), [each for each in named.values() if each.id != topic.id]
        prefix, embed = prefixes.get(topic.id), ws.models.embedder.embed
        if topic.source_id and prefix is None:
            own = (page.product for key in keys if (page := sitemap().get(key)) and page.source_id == topic.source_id)
            prefix = next(own, "")
        if prefix is None and topic.parent_id:
            prefix = field_of(unpack([named[topic.parent_id].centre])[0], embed)
        prefix = prefix or ""
        around = Surroundings(
            [sample for sample in neighbourhood(topic.parent_id) if sample.document_id not in keys],
            [unpack([each.centre])[0] for each in others if each.parent_id == topic.parent_id],
            {each.name.text.casefold() for each in others if each.name},
            topic.source_id is not None,
        )
        if len(materials) > 1 and (name := name_group(materials, prefix, around, embed)):
            return name
        title = next(
            filter(None, map(title_of, sorted(materials, key=lambda each: bool(each.served.superseded)))), None
        )
        return title and replace(title, text=full_name(prefix, title.text))

    for topic in sorted(live.values(), key=lambda topic: (topic.parent_id is not None, -len(documents[topic.id]))):
        keys, name = documents[topic.id], topic.name
        if name and (name.document_id not in keys or (name.document_id in touched and topic.id not in prefixes)):
            name = kept(name, keys) or new(topic, keys)
        elif not name and (topic.id in prefixes or any(key in touched for key in keys) or len(keys) == 1):
            name = new(topic, keys)
        named[topic.id] = replace(topic, name=name)
    return named
