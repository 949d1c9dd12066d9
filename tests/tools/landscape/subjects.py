"""Invented papers on a few subjects that share no term of art."""

import random

SUBJECTS = {
    "reef": ["coral reefs", "ocean heatwaves", "algal symbionts", "lagoon sediment"],
    "rail": ["freight trains", "signal boxes", "track ballast", "timetable padding"],
    "loaf": ["sourdough starters", "rye flour", "gluten networks", "oven steam"],
    "star": ["neutron stars", "radio bursts", "magnetic flares", "pulsar timing"],
}


def paper(subject, number, **changes):
    main, *others = SUBJECTS[subject]
    first, second = random.Random(f"{subject}{number}").sample(others, 2)
    return {
        "id": f"{subject}{number}",
        "title": f"{main.title()} and {first.title()} at Site {number}",
        "abstract": (
            f"We propose a novel model of {main}. Our method uses data on {first}, and on "
            f"{second}. Extensive experiments at site {number} show that {main} matter."
        ),
    } | changes


def papers(count, subjects=("reef", "rail", "loaf"), start=0, **changes):
    return [paper(name, n, **changes) for n in range(start, start + count) for name in subjects]


def topic_of(library):
    """Each paper's topic, as exports have it."""
    return {each.id: each.fields.get("topic") for each in library.papers()}


def subjects_in(ids):
    return {identifier[:4] for identifier in ids}
