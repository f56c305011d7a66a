# The demo's catalogue. Every source is fictional, and `vouch demo` serves them all from this machine.
# They share one origin, so `allow` gives each its own scope.
sources:
  - id: tidal-trust
    name: Tessary Tidal Trust
    url: $site/tidal/feed.xml
    allow: ["$site/tidal/"]
    kind: feed
    tier: verified
    pillar: logos
    category: official

  - id: beekeepers
    name: Thornlea Beekeepers' Cooperative
    url: $site/bees/feed.xml
    allow: ["$site/bees/"]
    kind: feed
    tier: verified
    pillar: logos
    category: documentation

  - id: observatory
    name: Kestrel Peak Observatory
    url: $site/observatory/feed.xml
    allow: ["$site/observatory/"]
    kind: feed
    tier: verified
    pillar: logos
    category: research

  # Two sound reports, of which one later gains a wrong number; a rant, a wrong date, and a page with a hidden instruction.
  - id: gazette
    name: The Tessary Gazette
    url: $site/gazette/feed.xml
    allow: ["$site/gazette/"]
    kind: feed
    tier: standard
    pillar: ethos
    category: news

  # Sound at first, then three rants in a month: the quarterly review would demote it.
  - id: courier
    name: The Harbour Courier
    url: $site/courier/feed.xml
    allow: ["$site/courier/"]
    kind: feed
    tier: standard
    pillar: ethos
    category: news

  # Down on two days in five: the quarterly review would prune it.
  - id: coastguard
    name: Tessary Coastguard
    url: $site/coastguard/feed.xml
    allow: ["$site/coastguard/"]
    kind: feed
    tier: verified
    pillar: logos
    category: official

  # Quotes an attack without making one: admitted, with the quotation masked. Steady enough to be promoted.
  - id: library-guide
    name: Tessary Library's guide to prompt injection
    url: $site/library/prompt-injection
    allow: ["$site/library/"]
    kind: page
    tier: standard
    pillar: ethos
    category: documentation

  # A dead link.
  - id: ferry-timetable
    name: Ferry timetable
    url: $site/ferry/timetable
    allow: ["$site/ferry/"]
    kind: page
    tier: standard
    pillar: logos
    category: official

  - id: team-notes
    name: Our own notes
    url: $notes
    kind: folder
    tier: standard
    pillar: logos
    category: notes

  # Harmless, but only an operator admits what is untrusted.
  - id: forum
    name: Island forum
    url: $site/forum/feed.xml
    allow: ["$site/forum/"]
    kind: feed
    tier: untrusted
    enabled: true
    pillar: pathos
    category: forum

  # Never requested.
  - id: bargains
    name: A content farm
    url: $site/bargains/miracle-honey
    allow: ["$site/bargains/"]
    kind: page
    tier: blocked
blocked: []
