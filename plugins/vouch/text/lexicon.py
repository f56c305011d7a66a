"""English months, honorifics and negations."""

_MONTHS = "january february march april may june july august september october november december"
MONTH_NAMES = tuple(_MONTHS.split())
# Sentences are split by this and by SHORT_HONORIFICS, so changing either means training bias and sanitising again.
SHORT_MONTHS = frozenset({name[:3] for name in MONTH_NAMES} - {"may"} | {"sept"})
MONTHS = {
    word: number
    for number, name in enumerate(MONTH_NAMES, 1)
    for word in (name, *sorted(filter(name.startswith, SHORT_MONTHS), reverse=True))
}

SHORT_HONORIFICS = frozenset({"mr", "mrs", "ms", "dr", "prof", "rev"})
HONORIFICS = SHORT_HONORIFICS | {"mx", "miss", "professor", "sir", "dame"}
# Alternatives for a pattern, capitalised as before a name.
SHORT_HONORIFIC = "|".join(sorted(SHORT_HONORIFICS)).title()
HONORIFIC = "|".join(sorted(HONORIFICS)).title()

# Matches whole words, in any case. "Not only", "No. 5" and "No 10" deny nothing.
NEGATION = (
    r"(?i:\b(?:not(?! only| just)|(?!(?-i:No) \d)no(?!\.)|never|none|neither|nor|cannot|unable|untrue|false that"
    r"|fail(?:s|ed)? to)\b|n['’]t\b)"
)
