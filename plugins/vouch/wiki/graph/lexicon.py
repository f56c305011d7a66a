"""The English words by which names are told from other words, and one kind of thing from another."""

from functools import cache
from importlib.resources import files

from vouch.store.wiki.entities import EntityKind
from vouch.text.lexicon import HONORIFICS, MONTHS
from vouch.text.words import STOP_WORDS


def _words(text: str) -> frozenset[str]:
    return frozenset(word.replace("_", " ") for word in text.split())


def either(words: frozenset[str]) -> str:
    return "(?:" + "|".join(sorted(words, key=lambda word: (-len(word), word))) + ")"


TITLES = HONORIFICS | _words("lord lady baroness judge justice senator gen general king queen prince")
ROLES = _words("""
    actor actress analyst architect artist astronomer author boss captain ceo chair chairman chairwoman champion
    chancellor chief co-founder coach commissioner composer consultant creator curator designer developer
    director economist editor emperor engineer executive founder governor head
    inventor lawyer leader maintainer manager mayor minister mp novelist officer philosopher player
    president producer professor researcher scientist secretary singer spokesman spokesperson
    spokeswoman star strategist treasurer vice-president writer
""")
# What a sentence calls a thing of each kind.
NOUNS: dict[EntityKind, frozenset[str]] = {
    "person": ROLES,
    "organisation": _words("""
        agency airline association bank body broadcaster business carrier chain charity club co-operative
        company consortium consultancy firm foundation group institute insurer label maker manufacturer
        newspaper operator organisation organization party provider publisher regulator retailer studio subsidiary
        union university vendor
    """),
    "tool": _words("""
        app application browser camera checker compiler console database debugger device driver engine framework
        installer instrument interpreter language library linter module operating_system package
        plugin program server software tool toolkit utility
    """),
    "project": _words("campaign initiative mission programme project scheme survey"),
    "concept": _words("""
        algorithm concept doctrine encoding format idea interface law method philosophy principle protocol
        specification standard technique technology theorem theory
    """),
}
# The word that ends a name of each kind, or stands before its "of".
HEADS: dict[EntityKind, frozenset[str]] = {
    "organisation": _words("""
        academy administration agency airlines airways alliance assembly association authority bank board bureau
        capital centre center chamber club co-operative college commission committee communications company congress
        consortium cooperative corporation council court department electronics energy entertainment
        exchange federation force foundation fund group holdings industries institute institution laboratories
        laboratory labs ministry motors museum nations networks observatory office organisation organization parliament
        partners party pictures police records research reserve school securities service services society studios
        systems team technologies telecom treasury trust union united university
    """),
    "tool": _words("compiler database engine explorer framework library server toolkit"),
    "project": _words("campaign initiative mission programme project scheme survey"),
    "concept": _words("""
        act algorithm api abi bill convention directive effect format interface law principle protocol standard
        theorem theory treaty
    """),
}
LEGAL_FORMS = _words("inc ltd plc corp co llc gmbh ag")
PARTICLES = _words("van von der den de del della di da dos du la le bin al el ter")
# Places and events are not among the kinds, so names that end or begin with these are passed over.
OTHER_ENDS = _words("""
    airport america arena avenue award awards bay bridge championship championships city coast county cup day east
    festival games hall hill house island islands isles lake lane league olympics open park prize river
    road sea show square stadium states street valley war west year
""")
OTHER_STARTS = _words("east eastern lake mount north northern san south southern st west western")
FUNCTION_WORDS = STOP_WORDS | _words("""
    according across against along already although among another around asked back below besides currently despite
    earlier either even every except few finally first following former given hence however if instead last later
    let like many meanwhile neither never new next none note now often once otherwise per perhaps please rather
    recently second see several since still therefore though three thus today two unless
    unlike upon use using via whereas whether within without yes yesterday yet
""")
_NOT_NAMES = frozenset(MONTHS) | _words("""
    monday tuesday wednesday thursday friday saturday sunday christmas easter gmt utc bst
    true false none null ok tv pc id todo e_g i_e section chapter table figure appendix news world
    africa america asia europe britain england scotland wales ireland uk us usa korea hollywood washington california
    texas florida holland great_britain
    beijing delhi african american arab asian australian brazilian british canadian chinese
    czech danish dutch english european french german greek indian iraqi irish israeli italian japanese
    jewish kenyan korean latin mexican muslim christian olympic polish portuguese roman russian scottish
    spanish swedish swiss turkish ukrainian welsh western
""")


@cache
def not_names() -> frozenset[str]:
    """Dates, peoples and places. The time zone database lists the countries and their chief cities."""
    lines = [
        line.split("\t")
        for table in ("iso3166.tab", "zone.tab")
        for line in files("tzdata.zoneinfo").joinpath(table).read_text(encoding="utf-8").splitlines()
        if not line.startswith("#")
    ]
    places = (row[1].partition(" (")[0] if len(row) == 2 else row[2].rpartition("/")[2] for row in lines)
    return _NOT_NAMES | {place.replace("_", " ").casefold() for place in places}
