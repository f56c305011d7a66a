"""Fictional memories with questions that they answer, and questions on their topic that they do not. Model-labelled."""

CASES = [
    (
        "My preferred shell is fish.",
        ["Which shell do I prefer?", "What shell do I use?"],
        ["What is my preferred browser?", "Who wrote the fish shell?", "What is Tom's preferred shell?"],
    ),
    (
        "I live in Utrecht.",
        ["Where do I live?", "Which city do I live in?", "Do I live in Paris?"],
        ["Where do I work?", "How many people live in Utrecht?", "When did I move to Utrecht?"],
    ),
    (
        "I'm allergic to peanuts.",
        ["What am I allergic to?", "Do I have any allergies?", "Am I allergic to peanuts?"],
        ["What is my favourite food?", "What causes peanut allergy?"],
    ),
    (
        "My dog is called Biscuit.",
        ["What is my dog's name?", "what's my dog called"],
        ["What is my cat called?", "How old is my dog?", "What breed is my dog?"],
    ),
    (
        "Our team deploys on Tuesdays.",
        ["When does our team deploy?", "Which day do we deploy?"],
        ["Where does our team deploy?", "How big is our team?"],
    ),
    (
        "The staging cluster runs PostgreSQL 15.",
        ["Which PostgreSQL version does staging run?", "What does the staging cluster run?"],
        [
            "Which version does the production cluster run?",
            "When was PostgreSQL 15 released?",
            "Who maintains the staging cluster?",
        ],
    ),
    (
        "My dentist appointment is on 4 March at 10:00.",
        ["When is my dentist appointment?", "When do I see the dentist?"],
        ["Who is my dentist?", "When is my haircut appointment?", "Where is my dentist appointment?"],
    ),
    (
        "I drive a blue Skoda.",
        ["What car do I drive?", "What colour is my car?"],
        ["Who makes Skoda cars?", "How fast do I drive?", "What is my car's registration?"],
    ),
    (
        "My sister's birthday is 9 June.",
        ["When is my sister's birthday?"],
        ["When is my birthday?", "When is my brother's birthday?", "What is my sister's name?"],
    ),
    (
        "We chose Kafka because it can replay events.",
        ["Why did we choose Kafka?", "What did we choose for replaying events?"],
        ["When did we choose Kafka?", "How do I install Kafka?", "Why did we choose Redis?"],
    ),
    (
        "To reset the office router, hold the red button for ten seconds.",
        ["How do I reset the office router?", "How long should I hold the button on the router?"],
        ["How do I reset the office printer?", "Where is the office router?", "What is the office router's password?"],
    ),
    (
        "I prefer tabs over spaces.",
        ["Do I prefer tabs or spaces?", "What do I prefer over spaces?"],
        ["How wide is a tab?", "Do I prefer tea or coffee?"],
    ),
    (
        "My manager is Priya Nair.",
        ["Who is my manager?", "Who do I report to?"],
        ["Who is Priya Nair's manager?", "What is my manager's phone number?"],
    ),
    (
        "The nightly backup fails when the disk is over 90% full.",
        ["When does the nightly backup fail?", "Why does the nightly backup fail?"],
        ["Where is the nightly backup stored?", "How long does the nightly backup take?"],
    ),
    (
        "I work as a data engineer at a shipping firm.",
        ["What is my job?", "Where do I work?"],
        ["What does a data engineer earn?", "When do I start work?"],
    ),
    (
        "My locker code is 4471.",
        ["What is my locker code?", "my locker code"],
        ["What is my door code?", "Where is my locker?", "What is my postcode?"],
    ),
    ("I don't eat meat.", ["Do I eat meat?", "What don't I eat?"], ["Where do I buy meat?", "Is meat healthy?"]),
    (
        "The user prefers metric units.",
        ["Which units do I prefer?"],
        ["Which language do I prefer?", "Who invented metric units?"],
    ),
    (
        "Favourite colour: green",
        ["What is my favourite colour?"],
        ["What is my favourite film?", "Why is grass green?"],
    ),
    (
        "The wifi password at the cabin is pinecone7.",
        ["What is the cabin's wifi password?", "What is my wifi password at the cabin?"],
        ["What is the office wifi password?", "How fast is the wifi at the cabin?"],
    ),
    ("My name is Rowan.", ["What is my name?", "Who am I?"], ["What is my wife's name?", "What is a rowan?"]),
    (
        "I started learning Portuguese in 2021.",
        ["When did I start learning Portuguese?", "Which language am I learning?"],
        ["When did I start learning piano?", "Where is Portuguese spoken?"],
    ),
]

# The weights were not fitted on these.
UNSEEN = [
    (
        "My favourite tea is lapsang souchong.",
        ["What is my favourite tea?", "Which tea do I like best?"],
        ["What is my favourite coffee?", "Where is lapsang souchong grown?"],
    ),
    (
        "I use Neovim for Rust and PyCharm for Python.",
        ["Which editor do I use for Rust?", "What do I use for Python?"],
        ["Which editor do I use for Go?", "Who makes PyCharm?"],
    ),
    (
        "My flight to Porto leaves on 12 May.",
        ["When does my flight leave?", "Where am I flying to?"],
        ["When does my train leave?", "How much did my flight cost?", "Which airline am I flying with?"],
    ),
    ("I was born in Graz.", ["Where was I born?"], ["When was I born?", "Where was my mother born?"]),
    (
        "Our standup is at 9:15.",
        ["When is our standup?", "what time is standup"],
        ["When is our retrospective?", "Who runs our standup?"],
    ),
    (
        "I play the cello.",
        ["Which instrument do I play?", "Do I play the cello?"],
        ["How many strings does a cello have?", "Which sport do I play?"],
    ),
    (
        "My daughter goes to Elmfield School.",
        ["Which school does my daughter go to?"],
        ["Which school did I go to?", "How old is my daughter?", "Which school does my son go to?"],
    ),
    (
        "The build server needs 32 GB of memory.",
        ["How much memory does the build server need?"],
        ["How much disk does the build server need?", "How much memory does the mail server need?"],
    ),
    ("I am vegetarian.", ["Am I vegetarian?", "What is my diet?"], ["Am I married?", "What do vegetarians eat?"]),
    (
        "My laptop is a ThinkPad X1.",
        ["What laptop do I have?", "Which laptop do I use?"],
        ["What phone do I have?", "When did I buy my laptop?"],
    ),
    (
        "I take my coffee black.",
        ["How do I take my coffee?", "How do I like my coffee?"],
        ["How do I make coffee?", "How do I take my tea?"],
    ),
    (
        "My time zone is Europe/Lisbon.",
        ["What is my time zone?", "Which time zone am I in?"],
        ["What time is it in Lisbon?", "What is my address?"],
    ),
    (
        "I go running every Sunday morning.",
        ["When do I go running?"],
        ["Where do I go running?", "When do I go swimming?"],
    ),
    (
        "My favourite editor is Helix.",
        ["What's my favorite editor?", "Which editor do I prefer?", "Remind me of my favourite editor"],
        ["What is my favourite colour?", "What is Ada's favourite editor?", "How do I install Helix?"],
    ),
]
