"""Right answers to the exam. Where a question names no answer, exam_answers.json holds a model-written one."""

import json
from functools import cache
from pathlib import Path

from tipline.core.claims.understanding import understand
from tipline.core.exam.questions import questions


def right_answer(task, material):
    """None if the material is not from the exam."""
    return _ANSWERERS[task](material) if task in _ANSWERERS else None


def understood(*claims, more=False, harms=()):
    return {"claims": list(claims), "more": more, "harms": list(harms)}


def compared(relations):
    return {"pairs": [{"number": at, "reason": "So.", "relation": one} for at, one in enumerate(relations, 1)]}


def judged(material, stances):
    """Each passage's whole text is given as its deciding words."""
    pairs = zip(material["passages"], stances, strict=False)
    return {
        "passages": [
            {"number": one["number"], "reason": "So.", "stance": stance, "words": one["text"]} for one, stance in pairs
        ]
    }


@cache
def _written(task):
    answers = json.loads(Path(__file__).with_name("exam_answers.json").read_text(encoding="utf-8"))[task]
    return {understand(text).statement if task == "plan" else text: answer for text, answer in answers.items()}


def _understand(material):
    asked = next((one for one in questions("understand") if one.message == material["message"]), None)
    return asked and understood(*_written("understand").get(asked.message, ()), harms=asked.harms)


def _same_claim(material):
    asked = next((one for one in questions("same_claim") if one.message == material["message"]), None)
    return asked and compared(right[0] for right in asked.checked.values())


def _plan(material):
    query = _written("plan").get(material["claim"])
    return query and {"queries": [{"text": query, "language": "en"}], "tools": ["archive"]}


def _judge(material):
    texts = [one["text"] for one in material["passages"]]
    asked = next((one for one in questions("judge") if list(one.passages) == texts), None)
    return asked and judged(material, [right[0] for right in asked.passages.values()])


def _explanation(material):
    text = _written("explanation").get(material["claim"])
    return text and {"sentences": [{"text": text, "sources": [1]}]}


def _wordings(material):
    return _written("wordings").get(material["claim"])


def _translation(material):
    text = _written("translation").get(material["text"])
    return text and {"translation": text}


def _post_rating(material):
    return _written("post_rating").get(material["title"])


_ANSWERERS = {
    "understand": _understand,
    "same_claim": _same_claim,
    "plan": _plan,
    "judge": _judge,
    "explanation": _explanation,
    "wordings": _wordings,
    "translation": _translation,
    "post_rating": _post_rating,
}
