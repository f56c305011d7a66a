import pytest

from support.texts import BREAD
from vouch.text.language import language_of

FRENCH = "Le phare se dresse sur un récif de granit, et personne ne l'habite depuis de nombreuses années."


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("fr", FRENCH),
        ("fr", f"# Install\n\n{FRENCH}\n\n```\nif the file is there and you have it then use it from the top\n```"),
        ("de", "Die Brücke wurde im Winter gebaut und ist seitdem in Betrieb."),
        ("de", "DIE BRÜCKE WURDE IM WINTER GEBAUT UND IST SEITDEM IN BETRIEB."),
        ("es", "El faro se levanta sobre un arrecife y nadie vive allí desde hace años."),
        ("it", "Il faro sorge su una scogliera e nessuno ci abita da molti anni."),
        ("pt", "O farol fica sobre um recife e ninguém mora lá há muitos anos."),
        ("nl", "De vuurtoren staat op een rif en er woont al jaren niemand meer."),
        ("pl", "Latarnia stoi na rafie i od wielu lat nikt w niej nie mieszka."),
        ("fi", "Majakka seisoo graniittiriutalla, eikä kukaan enää asunut siellä vuosikymmeniin."),
        ("ru", "Маяк стоит на гранитном рифе, и уже много лет там никто не живёт."),
        ("ja", "灯台は岩礁の上に立っていて、もう何年も誰も住んでいません。"),
        ("zh", "灯塔矗立在花岗岩礁石上，多年来一直无人居住。"),
        ("ar", "تقف المنارة على صخرة كبيرة ولا يسكنها أحد منذ سنوات طويلة."),
        ("hi", "यह मीनार एक चट्टान पर खड़ी है और वहाँ कई वर्षों से कोई नहीं रहता।"),
    ],
)
def test_prose_in_another_language_is_named(language, text):
    assert language_of(text) == language


@pytest.mark.parametrize(
    "text",
    [
        "",
        "ok",
        "Deploy done",
        "12 345 6.7",
        "limit 10 per user per day",
        "De facto standard since 1998, per se",
        "Mutant mice lack renal aquaporin in vivo.",
        "sudo apt install libfoo-dev pkg-config gcc make",
        "Quercus robur, Fagus sylvatica, Acer campestre, Ulmus glabra",
        "Jean de la Tour, Ludwig von Essen, Maria dos Santos, Piet van der Berg",
        "int main(void) { char buf[64]; size_t len = strlen(buf); return len; }",
        "| name | type | size |\n|---|---|---|\n| id | int | 4 |\n| ts | timestamptz | 8 |",
        "- alter table\n- drop index\n- vacuum full\n- set role\n- create domain",
        f"{BREAD}\n\n{FRENCH}",
    ],
)
def test_short_technical_or_mostly_english_text_is_never_foreign(text):
    assert language_of(text) == "en"
