"""What the heat map and the HTML report both say about scores."""

from coherlint.reports.text import counted
from coherlint.reports.wording import standing
from coherlint.results import Report, SentenceScore

SENTENCE_SCORE = (
    "Scores run from 0 to 1, and higher is better. With the default rules and sensitivity, a "
    "sentence scores below 0.50 exactly when it is reported. An exact finding scores 0."
)
PAGE_SCORE = (
    "A page's score weighs its sentences and the order and topic of its paragraphs, and findings "
    "in its prose lower it. It has no pass mark: compare it with published pages or earlier drafts."
)
REPORTED = "coherlint reports this sentence"
NEARLY_REPORTED = "it comes near to being reported, or other settings would report it"
NOT_ENGLISH = "not checked: not in English"


def page_label(report: Report) -> str:
    if report.score is None:
        return "too little English prose to score"
    return ", ".join(filter(None, [f"score {report.score:.2f}", standing(report.percentile)]))


def unchecked_label(report: Report) -> str:
    """What was not checked in full, or nothing."""
    foreign, listings = len(report.foreign_paragraphs), len(report.listings)
    kinds = ", ".join(dict.fromkeys(section.kind for section in report.listings))
    parts = [f"{counted(foreign, 'paragraph')} {NOT_ENGLISH}"] * bool(foreign)
    parts += [f"only exact checks in {counted(listings, 'section')} ({kinds})"] * bool(listings)
    return "; ".join(parts)


def band(sentence: SentenceScore) -> str:
    if sentence.reported_by:
        return "poor"
    if sentence.nearly_reported_by or (sentence.score is not None and sentence.score < 0.5):
        return "weak"
    return "unscored" if sentence.score is None else "sound"


def mark_label(sentence: SentenceScore) -> str:
    """What the colour means, for those who cannot see it."""
    if rules := ", ".join(sentence.reported_by or sentence.nearly_reported_by):
        return f"[{'' if sentence.reported_by else 'near '}{rules}]"
    return "[not reported with these settings]" * (band(sentence) == "weak")
