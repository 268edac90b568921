"""The lessons on what the vector metrics see, and on relatedness."""

from components.classroom.lessons.parts import (
    Question,
    band,
    predicted,
    probes,
    say,
    sentences,
    value,
)
from components.html.glossary import term
from components.html.markup import lead, show
from components.pair import evidence, score_cards
from semlens.base.wording import typeset

_BANDS = {"Below 0.25": 0.25, "From 0.25 to 0.5": 0.5, "From 0.5 to 0.75": 0.75, "Above 0.75": 2}
_UNRELATED, _SWAPPED = "park.unrelated", "bakery.role-swap"


def seeing_question() -> Question:
    cosine = typeset(value("sbert", _UNRELATED), ".2f")
    text = f"Sentence-BERT gives them {cosine}. What does BERTScore give?"
    return _which_band("vectors", text, "bertscore", _UNRELATED)


def seeing(question: Question) -> None:
    lead("A vector metric sees how alike words look to a model, and has no zero of its own.")
    say(
        "Sentence-BERT turns each sentence into one vector and takes the ",
        term("cosine"),
        " between the two. BERTScore gives each ",
        term("token"),
        " a vector, pairs it with the closest one in the other sentence, and averages those "
        "cosines. Both give 1 to identical sentences. These two are unrelated:",
    )
    show(sentences(question))
    if predicted(question):
        bertscore = value("bertscore", _UNRELATED)
        say(
            f"BERTScore is {bertscore:.2f}. Every token finds some closest token, and in this "
            "model all token vectors point roughly the same way. So a score means little until "
            "you know its ",
            term("percentile"),
            " among other pairs.",
        )
        _scores_and_evidence(_UNRELATED, ["bertscore", "sbert"])


def relatedness_question() -> Question:
    text = "The seller and the buyer differ. What does SAND give?"
    return _which_band("relatedness", text, "sand", _SWAPPED)


def relatedness(question: Question) -> None:
    lead("Two sentences can be closely related without meaning the same.")
    say(
        term("similarity", "Similarity"),
        " asks whether two sentences mean the same. ",
        term("relatedness", "Relatedness"),
        " asks only whether they are about the same things. SAND was trained on ratings of "
        "relatedness, from 0 to 1.",
    )
    show(sentences(question))
    if predicted(question):
        score = value("sand", _SWAPPED)
        say(
            f"SAND gives {score:.2f}, against {value('sand', 'bakery.paraphrase'):.2f} for a "
            f"paraphrase of A, and {value('sand', 'bakery.unrelated'):.2f} for an unrelated "
            "sentence. That is no mistake: the people, the rolls and the sale are the same. It "
            "would be one if you used SAND to check a translation."
        )
        _scores_and_evidence(_SWAPPED, ["sand"])


def _which_band(lesson: str, text: str, metric: str, id_: str) -> Question:
    shows = list(zip("AB", probes().pair(id_).sentences, strict=True))
    return Question(lesson, text, list(_BANDS), band(value(metric, id_), _BANDS), shows)


def _scores_and_evidence(id_: str, names: list[str]) -> None:
    study = probes()
    metrics = {name: study.metrics[name] for name in names}
    scores = {name: study.score(name, id_) for name in names}
    places = score_cards.standings(study, study.pair(id_), scores)
    show(
        score_cards.cards(
            score_cards.score_card(metrics[n], scores[n], places.get(n)) for n in names
        )
    )
    chosen = evidence.choose_metric(metrics, has_graphs=False)
    with chosen.evidence:
        evidence.why_this_score(study.pair(id_), chosen.explained, scores[chosen.explained.name])
