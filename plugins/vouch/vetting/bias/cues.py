"""Patterns for the phrases that signal bias, and for those that signal careful writing.

Each pattern reads lower-case text. It opens with its possible first words, by which it is looked up, so a page pays
only for the patterns that could match. `~` stands for a short gap inside the sentence.
"""

import re
from collections import defaultdict
from functools import cache

LOADED_FRAMING = "loaded_framing"
FEAR_URGENCY = "fear_urgency"
AD_HOMINEM = "ad_hominem"

MESSAGES = {
    LOADED_FRAMING: "Loaded wording passes judgement instead of describing.",
    "uncited_authority": "An authority is invoked without being named or cited.",
    FEAR_URGENCY: "The wording presses the reader with fear, outrage or urgency.",
    "hype": "The wording promises more than any evidence could show.",
    AD_HOMINEM: "People are attacked instead of their argument.",
    "straw_man": "An opposing view is restated as something easier to attack.",
    "false_dilemma": "Two choices are offered as if there were no others.",
    "slippery_slope": "One step is said to lead to an extreme, with no reason given.",
    "bandwagon": "Popularity is offered as proof.",
    "whataboutism": "A charge is met by pointing at something else.",
    "appeal_to_ignorance": "A lack of disproof is offered as proof.",
    "appeal_to_pity": "Pity or shame is offered in place of a reason.",
    "conspiracy": "A hidden plot is asserted without evidence.",
    "absolute_claim": "A claim is stated as beyond doubt or exception.",
    "anecdote_as_proof": "A personal story or hearsay is offered as proof.",
}
FALLACIES = frozenset(MESSAGES) - {LOADED_FRAMING, FEAR_URGENCY, "hype"}

_FOOL = (
    "(?:idiot|moron|fool|imbecile|cretin|liar|traitor|coward|loser|clown|shill|hypocrite|lunatic|bigot|racist|fascist"
    "|sheep|crook|fraud|hater|puppet|stooge|monster|jerk|criminal|nazi|communist)s?"
)
_FOOLISH = (
    "(?:stupid|dumb|ignorant|brainless|brainwashed|clueless|insane|crazy|delusional|deluded|naive|pathetic|evil|corrupt"
    "|heartless|selfish|uneducated|gullible|lying|paid off)"
)
_INSULT = (
    rf"(?:(?!(?:not|neither|no|never|than|of|from|to|in|by|with|against)\b)[a-z]+,? ){{0,4}}(?:{_FOOL}|{_FOOLISH})"
)
_KIN = (
    "(?:mother|mom|mum|father|dad|uncle|aunt|cousin|brother|sister|grand[a-z]+|friend|neighbou?r|wife|husband|son"
    "|daughter|colleague|coworker|boss|teacher|barber|hairdresser|girlfriend|boyfriend|buddy|parent)s?"
)
_SO = "(?:so|therefore|which proves|that proves|proof that|which shows|which means)"
_GENERAL = "(?:all|every[a-z]*|always|never|nobody|anyone|must be|must work|can't be|cannot be|it works|is a myth)"
_VOUCHES = "(?:all )?(?:agree|say|confirm|warn|recommend|know|have (?:proven|proved|confirmed))"
_ARE = "(?:are|'re|is)"

_ANNOTATED = {
    LOADED_FRAMING: (
        "radical|loony|woke (?:left|right|leftists?|mob|agenda)",
        "liberal|lamestream|corporate|leftist|fake (?:media|elites?|news media)",
        "power|land|cash grab",
        "witch hunts?",
        "pack|web|tissue of lies",
        "pile|load|piece|heap of (?:garbage|crap|junk|rubbish|trash|nonsense)",
        "blood on (?:their|his|her|its|your) hands",
        "has|have|had the (?:gall|nerve|audacity|temerity) to",
        "war on (?:women|christmas|science|cops|coal|the poor|freedom|families|christians)",
        "sorry|poor|pathetic excuse for an?",
        "down (?:our|your|their) throats",
        "what a (?:joke|disgrace|farce)",
    ),
    "uncited_authority": (
        f"experts|scientists|doctors|researchers|economists|insiders {_VOUCHES}",
        "studies|research|science|statistics (?:(?:has|have|clearly|all) ){0,2}(?:shows?|shown|prove[sdn]?|says)",
        "scientifically|clinically|medically proven",
        "the science is settled",
        "many|some people are saying",
        "any (?:expert|doctor|scientist|economist) will tell you",
    ),
    FEAR_URGENCY: (
        "act|buy|order|join|donate (?:now|today|fast)(?=[,!]| or | before )",
        "before it(?: is|'s) too late",
        "before it(?: is|'s| gets) (?:deleted|banned|censored|taken down)",
        "time is running out",
        "your last chance",
        "be (?:very afraid|terrified|furious|outraged)",
        "should (?:terrify|scare|frighten|enrage|outrage|horrify) (?:you|us|every[a-z]*)",
        "your blood boil",
        "how dare (?:they|you|he|she)",
        "lose|destroy|destroying|ruin|ruining everything(?= you (?:love|hold|own)| we |[,!])",
        "total|utter|imminent (?:catastrophe|collapse|annihilation|ruin|chaos|disaster)",
        "nobody|no (?:one )?is safe(?! to)",
        "you (?:could|will|might) be next",
        "coming (?:for|after) (?:you|your (?:children|kids|family|guns|money|jobs?))",
        "your (?:family|children|kids|life|savings) (?:is|are) (?:in [a-z]* ?danger|under attack)",
        "end of (?:our way of life|civili[sz]ation|the world as we know it)",
    ),
    "hype": (
        "miracle|miraculous|magic (?:cure|pill|remedy|diet|supplement)",
        "change|transform your life",
        "beyond your wildest dreams",
        "guaranteed (?:to make you|riches|profits?|to explode|to double)",
        "one (?:weird|simple|amazing) trick",
        "once-in-a-lifetime (?:opportunity|offer|chance)",
        "you (?:can't|cannot) lose(?=[.!,])",
        "doctors (?:hate|are stunned)",
    ),
    AD_HOMINEM: (
        rf"only (?:[a-z]+ ){{0,3}}{_FOOL} (?:would|could|can|still|believes?|thinks?)",
        f"you|they|he|she (?:are|is|must be) {_INSULT}",
        f"you're|they're|he's|she's {_INSULT}",
        f"anyone|anybody|everyone|people|those who ~ {_ARE} {_INSULT}",
        "too (?:stupid|dumb|ignorant|blind) to (?:understand|see|know|notice|reali[sz]e)",
        "why (?:should|would) (?:we|anyone|i) (?:listen to|believe) (?:you|him|her|a man|a woman|someone)",
        "your|his|her opinion ~ (?:worthless|does not count|doesn't count)",
        "you have no (?:idea what you|right to (?:talk|speak|judge|complain))",
        "half a brain",
    ),
    "straw_man": (
        "so,? (?:what )?you(?: are|'re) (?:really |basically )?saying",
        "so,? you (?:think|want|believe) ~ (?:just|all|every[a-z]*)",
        "they|opponents|liberals|conservatives (?:just |really |only )?wants? (?:you dead|to (?:destroy|ban all))",
        "would have (?:you|us) believe",
        "would rather (?:let|see|watch) ~ (?:die|starve|suffer|burn)",
    ),
    "false_dilemma": (
        f"either (?:you|we) ~ or (?:you|we)(?: {_ARE}|'re| will| must be)? (?:{_INSULT}|hate|against|die|perish|lose)",
        "you're|you (?:are )?either ~ or (?:against|part of the problem|an enemy|you hate)",
        "with (?:us|me) or (?:you are |you're )?against (?:us|me)",
        "there is no middle ground",
        "if you(?: are not|'re not| aren't| don't| do not) (?:with us|support|agree|stand) ~ (?:against|hate|enemy)",
        "love it or leave it",
    ),
    "slippery_slope": (
        "if (?:we|you|they) (?:allow|let|permit|accept|legali[sz]e) ~ (?:next they|soon (?:we|they)|before long)",
        "next thing you know",
        "where (?:will|does) it (?:all )?(?:end|stop)(?=\\?)",
        "first step (?:towards?|to|on the road to) (?:tyranny|dictatorship|communism|fascism|slavery)",
    ),
    "bandwagon": (
        "millions|thousands|billions of [a-z]+ (?:can't|cannot) be wrong",
        "everyone|everybody|millions ~ so it (?:must|has to) be",
        "everyone|everybody (?:else )?is (?:doing it|buying|talking about)",
    ),
    "whataboutism": (
        "what about ~ (?:far worse|much worse|did the same|the other side)",
        "why (?:worry|care|complain|talk) about ~ when (?:there|people|millions|children)",
    ),
    "appeal_to_ignorance": ("nobody|no (?:one )?(?:has|can) (?:ever )?(?:dis)?prove[dn]? ~ (?:so|therefore)",),
    "appeal_to_pity": (
        "think (?:of|about) (?:all )?(?:the|those) (?:poor|innocent|children|kids|babies)(?! of| as)",
        "how (?:could|can) you (?:be so|sleep|live with)",
        "should be ashamed",
        "shame on (?:you|them|him|her)",
        "imagine (?:if )?(?:your|it was your|it were your) (?:own )?(?:mother|child|children|family|daughter|son)",
    ),
    "conspiracy": (
        "don't|doesn't|do (?:not )?want you to (?:know|see|find out)",
        "they|they're (?:are |have been )?(?:all )?(?:lying to (?:you|us)|hiding the truth)",
        "wake up,? (?:sheeple|people|america)",
        "media (?:won't|will not|will never) (?:tell|show|report)",
    ),
    "absolute_claim": (
        "everyone|everybody (?:knows|agrees|can see)(?! how| what| where| which| the| it| about)",
        "nobody|no (?:one |sane person |reasonable person )?(?:can|could) (?:possibly )?(?:deny|doubt|dispute)",
        "no (?:sane|real|true|decent) (?:person|patriot|american|man|woman|christian) (?:would|could)",
        "beyond|without (?:any|all|a shadow of a) doubt",
        "undeniable|indisputable|irrefutable|unquestionable (?:fact|truth|proof)",
        "worst|greatest|biggest (?:[a-z]+ ){1,2}(?:in (?:all of |human )?history|of all time|ever seen)",
        "every single one of them",
        "all (?:politicians|immigrants|foreigners|men|women|liberals|conservatives|journalists) are " + _INSULT,
        "always|never (?:lie|lies|tell the truth|tells the truth)(?=[.,!])",
        "100 ?(?:%|percent) (?:guaranteed|proven)",
    ),
    "anecdote_as_proof": (
        f"my {_KIN} ~ {_SO} ~ {_GENERAL}",
        f"my {_KIN} (?:always )?(?:says?|said|told me|swears) ~ (?:so it|must be|knows)",
        f"i (?:know|knew|met|once met|once saw) (?:a|an|one|two|some|someone) ~ {_SO} ~ {_GENERAL}",
        f"worked for (?:me|my [a-z]+),? (?:and )?{_SO}",
        "i (?:read|saw|heard) (?:it |that )?(?:on (?:the internet|facebook|tv|youtube)|somewhere)",
        "living proof",
    ),
}

# The four marks of quality.
_CAREFUL = {
    "nuance": (
        "probably|likely|perhaps|possibly|approximately|roughly|typically|usually|generally|often|sometimes",
        "may|might|suggest|suggests|appears|seems|estimated|tends|depends|depending",
    ),
    "citation": (
        "according to",
        "et al",
        "doi|isbn|arxiv|rfc|https|http",
        "published|reported|described|defined|specified|documented (?:in|by)",
        "see (?:also|section|chapter|table|figure)",
        "said|told|wrote",
    ),
    "other_view": (
        "however|although|whereas|nevertheless|alternatively|conversely|though",
        "on the other hand",
        "in|by contrast",
        "critics|opponents|supporters|proponents|others (?:say|said|argue|note|point|contend|find|believe)",
    ),
    "stated_limit": (
        "limitation|limitations|caveat|caveats|uncertain|uncertainty|unclear|preliminary|unless|except",
        "further|more (?:research|study|studies|work)",
        "confidence intervals?",
        "not (?:necessarily|always|yet|known|supported|guaranteed|establish)",
        "margin of error",
    ),
}
CARE = frozenset(_CAREFUL)


@cache
def patterns_by_first_word() -> dict[str, list[tuple[str, str]]]:
    """For each first word, the codes that it may open and the pattern of what has to follow."""
    index = defaultdict(list)
    for code, patterns in (_ANNOTATED | _CAREFUL).items():
        for pattern in patterns:
            first = re.split("[ ,]", pattern, maxsplit=1)[0]
            for word in first.split("|"):
                index[word].append((code, pattern.removeprefix(first)))
    return dict(index)


@cache
def compiled(rest: str) -> re.Pattern[str]:
    spaced = rest.replace(" ~ ", r"\b.{1,90}?\b").replace(" ?", r"\s?").replace(" ", r"\s{1,12}")
    return re.compile(spaced + r"(?![a-z])")
