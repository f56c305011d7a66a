"""Broad subjects, of the kind found on library shelves.

Writers seldom name their field: a match report hardly says "tennis", though that is what a reader would file it under.
So these count for more than their frequency, once a group's own documents use them.
"""

_SUBJECTS = """
accessibility, accounting, advertising, agriculture, algebra, algorithms, anatomy, animation, anthropology,
archaeology, architecture, art, artificial intelligence, astronomy, athletics, authentication, aviation, backups,
baking, banking, baseball, basketball, beekeeping, biology, botany, boxing, broadcasting, business, cancer,
cars, chemistry, chess, climate, cloud computing, compilers, computing, concurrency, conservation, construction,
cooking, cricket, crime, cryptography, cycling, dance, databases, debugging, design, diplomacy, doping,
ecology, economics, economy, education, elections, electronics, employment, energy, engineering, entertainment,
environment, epidemiology, ethics, evolution, farming, fashion, film, finance, fishing, fitness, food, football,
forestry, fraud, gadgets, gardening, genetics, geography, geology, geometry, golf, governance, health, history, hockey,
housing, human rights, immigration, immunology, insurance, internet, investment, journalism, law, leadership,
linguistics, literature, logging, logic, machine learning, management, manufacturing, marketing, mathematics, media,
medicine, meditation, mental health, mining, morality, motor racing, music, mythology, navigation, networking,
neuroscience, nutrition, packaging, painting, parenting, pensions, performance, philosophy, photography, physics,
piracy, poetry, policing, politics, pottery, poverty, privacy, probability, programming, psychology, publishing, radio,
railways, religion, replication, retail, robotics, rugby, sailing, science, security, shipping, sleep, sociology,
software, space, sport, statistics, swimming, syntax, taxation, technology, telecoms, television, tennis, terrorism,
testing, theatre, tourism, trade, transport, travel, typing, vaccines, video games, war, weather, wildlife, writing
"""
# The subjects that hold many others, and so suit a topic that has sub-topics.
UMBRELLAS = frozenset(
    {"business", "entertainment", "health", "medicine", "philosophy", "politics", "science", "sport", "technology"}
)
SUBJECTS = tuple(" ".join(subject.split()) for subject in _SUBJECTS.split(","))
