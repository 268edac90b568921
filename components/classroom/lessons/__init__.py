"""The guided lessons, by their names in a URL. They use only stored scores of our own sentences."""

from components.classroom.lessons import contrasts, graphs, vectors
from components.classroom.lessons.parts import Lesson

LESSONS = {
    "amr": Lesson("Reading an AMR", graphs.reading),
    "smatch": Lesson("Smatch by hand", graphs.by_hand),
    "vectors": Lesson("What vectors see", vectors.seeing),
    "negation": Lesson("Negation", contrasts.negation),
    "roles": Lesson("Roles", contrasts.roles),
    "paraphrase": Lesson("Paraphrase", contrasts.paraphrase),
    "relatedness": Lesson("Related or similar?", vectors.relatedness),
}
