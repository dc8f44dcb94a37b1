"""Matching the labels on an answer's numbers with those that the question gives them.

A label that names one of the question's numbers puts its value there, wherever it stands. Labels
that name none are the learner's own, and their values keep their order.
"""

import re
from collections import Counter
from collections.abc import Sequence

from .observing import MAX_TEXT

#: Libraries' and people's words for the same thing.
_SYNONYMS = {
    **dict.fromkeys(["const", "constant"], "intercept"),
    **dict.fromkeys(["lo", "low", "lwr", "lb", "left", "min"], "lower"),
    **dict.fromkeys(["hi", "high", "upr", "ub", "right", "max"], "upper"),
}
_SHORTEST_ABBREVIATION = 3
#: Longer lists are matched only by the very same labels, which takes no search.
_MOST_COMPARISONS = 2500


def _words(label: str) -> Counter[str]:
    """A label's words, in no order, so that a:b is b:a."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", label[:MAX_TEXT])
    words = re.findall(r"[^\W_]+", spaced.lower())
    return Counter(_SYNONYMS.get(word, word) for word in words)


def _spelt_out(word: str, wanted: Counter[str]) -> str:
    """The wanted word that this one abbreviates, or else itself."""
    if word in wanted or len(word) < _SHORTEST_ABBREVIATION:
        return word
    return next((full for full in wanted if full.startswith(word)), word)


def _likeness(label: str, name: str) -> float:
    """0 unless the label holds all the name's words. More of them, and no others, score higher."""
    if not any(character.isalpha() for character in name):
        return 0  # a bare number may be only a position
    wanted = _words(name)
    given = Counter(_spelt_out(word, wanted) for word in _words(label).elements())
    if not wanted <= given:
        return 0
    return wanted.total() + 0.5 * (wanted == given)


def _only_best(scores: Sequence[float]) -> int | None:
    """The position of the highest score, unless it is shared or is 0."""
    best = max(scores)
    return scores.index(best) if best > 0 and scores.count(best) == 1 else None


def _score(label: str, names: str) -> float:
    """How well a label fits the best of "name|other name"."""
    return max(_likeness(label, name) for name in names.split("|"))


def claims(labels: Sequence[str], wanted: Sequence[str]) -> dict[int, int]:
    """For each position in `wanted` that just one of `labels` names best, that label's position."""
    if sorted(labels) == sorted(wanted) and len(set(labels)) == len(labels):
        source = {label: position for position, label in enumerate(labels)}
        return {place: source[label] for place, label in enumerate(wanted)}
    if len(labels) * len(wanted) > _MOST_COMPARISONS:
        return {}
    scores = [[_score(label, names) for names in wanted] for label in labels]
    named = [_only_best(row) for row in scores]
    found = {}
    for place in range(len(wanted)):
        rivals = [row[place] * (name == place) for row, name in zip(scores, named, strict=True)]
        if (winner := _only_best(rivals)) is not None:
            found[place] = winner
    return found


def arrange(values: Sequence[float], labels: Sequence[str], wanted: Sequence[str]) -> list[float]:
    """The values in the order of `wanted`: by label where one tells, and otherwise as they came."""
    claimed = claims(labels, wanted)
    unclaimed = iter(sorted(set(range(len(values))) - set(claimed.values())))
    places = range(len(wanted))
    order = [claimed[place] if place in claimed else next(unclaimed) for place in places]
    return [values[position] for position in order]
