"""Fictional, model-written pages on three unrelated subjects, in any number."""

_PLACES = "Aldmoor Brayling Corve Dunmere Eskell Fallow Garrick Hethe Isling Jarrow Kelde Lorne Marle Norrey Oxley"
_SUBJECTS = {
    "bees": [
        "Beekeepers at {place} open their hives in spring to check the queen and the brood.",
        "A colony near {place} stored {n} jars of heather honey before the frost came.",
        "Swarms of bees settle on the {place} lime trees when a hive grows crowded.",
        "Varroa mites weaken honey bees unless the {place} apiary treats every comb in autumn.",
        "Worker bees carry pollen and nectar from clover meadows around {place} all summer.",
    ],
    "trains": [
        "Steam locomotives haul passenger trains along the {place} railway every weekend.",
        "Signal boxes control {n} sets of points outside the railway station at {place}.",
        "Track gangs relay worn rails and sleepers on the {place} branch line at night.",
        "Diesel engines pull freight wagons from the {place} sidings to the main railway.",
        "Timetables for {place} station list express trains on the eastern platform.",
    ],
    "stars": [
        "Astronomers at the {place} observatory photograph distant galaxies through a reflecting telescope.",
        "A survey from {place} measured the brightness of {n} variable stars in one constellation.",
        "Comets grow long tails near the sun, as telescopes at {place} have recorded.",
        "Dark skies above {place} reveal faint nebulae and star clusters to astronomers.",
        "Planets orbiting other stars dim the starlight that reaches the {place} telescope.",
    ],
}


def pages(subject, count, first=0):
    made = {}
    for number in range(first, first + count):
        place, lines = _PLACES.split()[number], _SUBJECTS[subject]
        body = [lines[(number + step) % len(lines)].format(place=place, n=20 + number) for step in range(3)]
        made[f"{subject}-{number}.md"] = f"# The {subject} of {place}\n\n" + "\n\n".join(body) + "\n"
    return made
