"""The works that exports cite. A field that no source confirmed is left out."""

import re
import unicodedata
from collections.abc import Mapping
from typing import NamedTuple

_ACL = "Association for Computational Linguistics"
_TACL = f"Transactions of the {_ACL}"
OTHERS = "others"


class Work(NamedTuple):
    """`authors` are "Family, Given", and may end in OTHERS. `fields` are BibTeX's."""

    kind: str
    authors: tuple[str, ...]
    year: int
    title: str
    fields: Mapping[str, str] = {}

    @property
    def key(self) -> str:
        """Its BibTeX key, as the ACL Anthology would make it.

        >>> WORKS["lopez-ponce-etal-2024-gil"].key
        'lopez-ponce-etal-2024-gil'
        """
        names = [author.partition(",")[0] for author in self.authors]
        words = re.findall(r"[^\W\d]+", self.title.lower())
        word = next((word for word in words if word not in ("a", "an", "the")), "")
        parts = [names[0], "etal"] if names[2:] else names
        plain = unicodedata.normalize("NFKD", " ".join([*parts, str(self.year), word]).lower())
        return "-".join(re.findall("[a-z0-9]+", plain.encode("ascii", "ignore").decode()))

    @property
    def cited(self) -> str:
        """As in running text: "Cai and Knight 2013"."""
        names = [author.partition(",")[0] for author in self.authors]
        return (
            f"{names[0]} et al. {self.year}" if names[2:] else f"{' and '.join(names)} {self.year}"
        )

    def __str__(self) -> str:
        names = [" ".join(reversed(author.split(", "))) for author in self.authors]
        authors = " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
        parts = (self.fields.get(key) for key in ("booktitle", "journal", "volume", "pages"))
        venue = ", ".join(filter(None, parts))
        return ". ".join(filter(None, [authors, str(self.year), self.title, venue])) + "."


WORKS = {
    "agirre-etal-2016-semeval": Work(
        "inproceedings",
        (
            *("Agirre, Eneko", "Banea, Carmen", "Cer, Daniel", "Diab, Mona"),
            *("Gonzalez-Agirre, Aitor", "Mihalcea, Rada", "Rigau, German", "Wiebe, Janyce"),
        ),
        2016,
        "SemEval-2016 Task 1: Semantic Textual Similarity, Monolingual and Cross-Lingual "
        "Evaluation",
        {
            "booktitle": "Proceedings of the 10th International Workshop on Semantic Evaluation "
            "(SemEval-2016)",
            "pages": "497–511",
            "address": "San Diego, California",
            "publisher": _ACL,
        },
    ),
    "banarescu-etal-2013-abstract": Work(
        "inproceedings",
        (
            *("Banarescu, Laura", "Bonial, Claire", "Cai, Shu", "Georgescu, Madalina"),
            *("Griffitt, Kira", "Hermjakob, Ulf", "Knight, Kevin", "Koehn, Philipp"),
            *("Palmer, Martha", "Schneider, Nathan"),
        ),
        2013,
        "Abstract Meaning Representation for Sembanking",
        {
            "booktitle": "Proceedings of the 7th Linguistic Annotation Workshop and "
            "Interoperability with Discourse",
            "pages": "178–186",
            "address": "Sofia, Bulgaria",
            "publisher": _ACL,
        },
    ),
    "brown-1910-some": Work(
        "article",
        ("Brown, William",),
        1910,
        "Some Experimental Results in the Correlation of Mental Abilities",
        {"journal": "British Journal of Psychology", "volume": "3", "pages": "296–322"},
    ),
    "cai-knight-2013-smatch": Work(
        "inproceedings",
        ("Cai, Shu", "Knight, Kevin"),
        2013,
        "Smatch: an Evaluation Metric for Semantic Feature Structures",
        {
            "booktitle": f"Proceedings of the 51st Annual Meeting of the {_ACL} (Volume 2: Short "
            "Papers)",
            "pages": "748–752",
            "address": "Sofia, Bulgaria",
            "publisher": _ACL,
        },
    ),
    "cer-etal-2017-semeval": Work(
        "inproceedings",
        ("Cer, Daniel", "Diab, Mona", "Agirre, Eneko", "Lopez-Gazpio, Iñigo", "Specia, Lucia"),
        2017,
        "SemEval-2017 Task 1: Semantic Textual Similarity Multilingual and Crosslingual Focused "
        "Evaluation",
        {
            "booktitle": "Proceedings of the 11th International Workshop on Semantic Evaluation "
            "(SemEval-2017)",
            "pages": "1–14",
        },
    ),
    "deutsch-etal-2021-statistical": Work(
        "article",
        ("Deutsch, Daniel", "Dror, Rotem", "Roth, Dan"),
        2021,
        "A Statistical Analysis of Summarization Evaluation Metrics Using Resampling Methods",
        {"journal": _TACL, "volume": "9", "pages": "1132–1146", "doi": "10.1162/tacl_a_00417"},
    ),
    "dolan-brockett-2005-automatically": Work(
        "inproceedings",
        ("Dolan, William B.", "Brockett, Chris"),
        2005,
        "Automatically Constructing a Corpus of Sentential Paraphrases",
        {"booktitle": "Proceedings of the Third International Workshop on Paraphrasing (IWP2005)"},
    ),
    "fodor-etal-2025-compositionality": Work(
        "article",
        ("Fodor, James", "De Deyne, Simon", "Suzuki, Shinsuke"),
        2025,
        "Compositionality and Sentence Meaning: Comparing Semantic Parsing and Transformers on a "
        "Challenging Sentence Similarity Dataset",
        {"journal": "Computational Linguistics", "volume": "51", "number": "1", "pages": "139–190"},
    ),
    "holm-1979-simple": Work(
        "article",
        ("Holm, Sture",),
        1979,
        "A Simple Sequentially Rejective Multiple Test Procedure",
        {
            "journal": "Scandinavian Journal of Statistics",
            "volume": "6",
            "number": "2",
            "pages": "65–70",
        },
    ),
    "karpinska-etal-2022-demetr": Work(
        "inproceedings",
        (
            *("Karpinska, Marzena", "Raj, Nishant", "Thai, Katherine", "Song, Yixiao"),
            *("Gupta, Ankita", "Iyyer, Mohit"),
        ),
        2022,
        "DEMETR: Diagnosing Evaluation Metrics for Translation",
        {
            "booktitle": "Proceedings of the 2022 Conference on Empirical Methods in Natural "
            "Language Processing",
            "pages": "9540–9561",
        },
    ),
    "krippendorff-2004-content": Work(
        "book",
        ("Krippendorff, Klaus",),
        2004,
        "Content Analysis: An Introduction to Its Methodology",
        {"edition": "Second", "publisher": "Sage"},
    ),
    "leung-etal-2022-semantic": Work(
        "misc",
        ("Leung, Wai Ching", "Wein, Shira", "Schneider, Nathan"),
        2022,
        "Semantic Similarity as a Window into Vector- and Graph-Based Metrics",
    ),
    "lopez-ponce-etal-2024-gil": Work(
        "inproceedings",
        (
            *("López-Ponce, Francisco", "Cadena, Ángel", "Salas-Jimenez, Karla"),
            *("Bel-Enguix, Gemma", "Preciado-Márquez, David"),
        ),
        2024,
        "GIL-IIMAS UNAM at SemEval-2024 Task 1: SAND: An In Depth Analysis of Semantic "
        "Relatedness Using Regression and Similarity Characteristics",
        {
            "booktitle": "Proceedings of the 18th International Workshop on Semantic Evaluation "
            "(SemEval-2024)",
            "pages": "1288–1292",
            "address": "Mexico City, Mexico",
            "publisher": _ACL,
            "doi": "10.18653/v1/2024.semeval-1.186",
        },
    ),
    "marelli-etal-2014-sick": Work(
        "inproceedings",
        (
            *("Marelli, Marco", "Menini, Stefano", "Baroni, Marco", "Bentivogli, Luisa"),
            *("Bernardi, Raffaella", "Zamparelli, Roberto"),
        ),
        2014,
        "A SICK cure for the evaluation of compositional distributional semantic models",
        {
            "booktitle": "Proceedings of the Ninth International Conference on Language Resources "
            "and Evaluation (LREC'14)",
            "pages": "216–223",
        },
    ),
    "opitz-etal-2020-amr": Work(
        "article",
        ("Opitz, Juri", "Parcalabescu, Letitia", "Frank, Anette"),
        2020,
        "AMR Similarity Metrics from Principles",
        {"journal": _TACL, "volume": "8", "pages": "522–538"},
    ),
    "opitz-etal-2021-weisfeiler": Work(
        "article",
        ("Opitz, Juri", "Daza, Angel", "Frank, Anette"),
        2021,
        "Weisfeiler-Leman in the Bamboo: Novel AMR Graph Metrics and a Benchmark for AMR Graph "
        "Similarity",
        {"journal": _TACL, "volume": "9", "pages": "1425–1441"},
    ),
    "ousidhoum-etal-2024-semrel": Work(
        "misc",
        ("Ousidhoum, Nedjma", "Muhammad, Shamsuddeen Hassan", "Abdalla, Mohamed", OTHERS),
        2024,
        "SemRel2024: A Collection of Semantic Textual Relatedness Datasets for 14 Languages",
    ),
    "papineni-etal-2002-bleu": Work(
        "inproceedings",
        ("Papineni, Kishore", "Roukos, Salim", "Ward, Todd", "Zhu, Wei-Jing"),
        2002,
        "Bleu: a Method for Automatic Evaluation of Machine Translation",
        {"booktitle": f"Proceedings of the 40th Annual Meeting of the {_ACL}", "pages": "311–318"},
    ),
    "popovic-2015-chrf": Work(
        "inproceedings",
        ("Popović, Maja",),
        2015,
        "chrF: character n-gram F-score for automatic MT evaluation",
        {
            "booktitle": "Proceedings of the Tenth Workshop on Statistical Machine Translation",
            "pages": "392–395",
        },
    ),
    "post-2018-call": Work(
        "inproceedings",
        ("Post, Matt",),
        2018,
        "A Call for Clarity in Reporting BLEU Scores",
        {
            "booktitle": "Proceedings of the Third Conference on Machine Translation: Research "
            "Papers",
            "pages": "186–191",
        },
    ),
    "reimers-gurevych-2019-sentence": Work(
        "inproceedings",
        ("Reimers, Nils", "Gurevych, Iryna"),
        2019,
        "Sentence-BERT: Sentence Embeddings using Siamese BERT-Networks",
        {
            "booktitle": "Proceedings of the 2019 Conference on Empirical Methods in Natural "
            "Language Processing",
            "publisher": _ACL,
            "url": "https://arxiv.org/abs/1908.10084",
        },
    ),
    "spearman-1910-correlation": Work(
        "article",
        ("Spearman, Charles",),
        1910,
        "Correlation Calculated from Faulty Data",
        {"journal": "British Journal of Psychology", "volume": "3", "pages": "271–295"},
    ),
    "vahtola-etal-2022-it": Work(
        "inproceedings",
        ("Vahtola, Teemu", "Creutz, Mathias", "Tiedemann, Jörg"),
        2022,
        "It Is Not Easy To Detect Paraphrases: Analysing Semantic Similarity With Antonyms and "
        "Negation Using the New SemAntoNeg Benchmark",
        {
            "booktitle": "Proceedings of the Fifth BlackboxNLP Workshop on Analyzing and "
            "Interpreting Neural Networks for NLP",
            "pages": "249–262",
        },
    ),
    "zhang-etal-2020-bertscore": Work(
        "inproceedings",
        ("Zhang, Tianyi", "Kishore, Varsha", "Wu, Felix", "Weinberger, Kilian Q.", "Artzi, Yoav"),
        2020,
        "BERTScore: Evaluating Text Generation with BERT",
        {
            "booktitle": "International Conference on Learning Representations",
            "url": "https://openreview.net/forum?id=SkeHuCVFDr",
        },
    ),
}
