"""A language model's explanation is shown only if each sentence is borne out by the sources that it cites."""

from collections.abc import Sequence
from typing import Annotated

import regex
from pydantic import BaseModel, Field

from tipline.core.claims.faithfulness import adds_figure_or_address
from tipline.core.domain.evidence import Evidence
from tipline.core.domain.verdict import Verdict
from tipline.core.judging.explanation import MAX_WORDS
from tipline.core.models.language_model import LANGUAGE_NAMES, LanguageModel
from tipline.core.models.text_models import Nli
from tipline.core.text.detection import detect
from tipline.core.text.display import one_line
from tipline.core.text.language import Language
from tipline.core.text.sentences import split_sentences

BORNE_OUT = 0.8
_NOT_PROSE = regex.compile(r"""[\[\]{}<>"“”«»‘`@*_]|(?<!\w)'|://|\w\.\p{L}{2}""")


class Sentence(BaseModel):
    text: Annotated[str, Field(min_length=10, max_length=300)]
    sources: Annotated[list[int], Field(min_length=1, max_length=3)]


class Worded(BaseModel):
    sentences: Annotated[list[Sentence], Field(min_length=1, max_length=3)]

    @property
    def prose(self) -> str:
        return " ".join(sentence.text for sentence in self.sentences)

    @property
    def cited(self) -> str:
        return " ".join(
            f"{one_line(one.text).rstrip('.')} {''.join(f'[{number}]' for number in sorted(set(one.sources)))}."
            for one in self.sentences
        )


async def word_explanation(
    model: LanguageModel, claim: str, verdict: Verdict, sources: Sequence[Evidence], language: Language
) -> Worded | None:
    """None if it is too long, in another language, or holds a figure, link or quotation that its sources do not."""
    numbered = [{"number": at, "publisher": one.publisher, "quote": one.quote} for at, one in enumerate(sources, 1)]
    worded = await model.ask(
        "explanation", Worded, claim=claim, verdict=verdict, language=LANGUAGE_NAMES[language], sources=numbered
    )
    if worded is None or not all(_well_formed(sentence, sources) for sentence in worded.sentences):
        return None
    return worded if len(worded.prose.split()) <= MAX_WORDS - 10 and detect(worded.prose).language == language else None


def is_borne_out(worded: Worded, sources: Sequence[Evidence], nli: Nli) -> bool:
    """A sentence that is its source's whole quote needs no model, which doubts even some negated copies."""
    pairs = [
        (f"{sources[number - 1].publisher}: {sources[number - 1].quote}", sentence.text)
        for sentence in worded.sentences
        for number in sentence.sources
        if sentence.text != sources[number - 1].quote
    ]
    return all(inference.entailment >= BORNE_OUT for inference in nli.infer(pairs))


def _well_formed(sentence: Sentence, sources: Sequence[Evidence]) -> bool:
    if not all(1 <= number <= len(sources) for number in sentence.sources):
        return False
    cited = " ".join(f"{sources[number - 1].publisher} {sources[number - 1].quote}" for number in sentence.sources)
    return (
        not _NOT_PROSE.search(sentence.text)
        and len(split_sentences(sentence.text)) == 1
        and not adds_figure_or_address(sentence.text, cited)
    )
