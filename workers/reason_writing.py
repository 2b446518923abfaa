"""The language model drafts and translates reasons for editors, under the same exams and guards as for readers."""

import asyncio
from dataclasses import dataclass

from tipline.core.claims.rewording import translate_reason
from tipline.core.judging.worded_explanation import is_borne_out, word_explanation
from tipline.core.models.language_model import LanguageModel
from tipline.core.models.text_models import Nli
from tipline.core.rumours.reason_requests import DraftRequest, ReasonRequests, TranslationRequest, Written


@dataclass(frozen=True)
class ReasonWriting:
    requests: ReasonRequests
    model: LanguageModel
    nli: Nli

    async def write_next(self) -> float | None:
        """Answers one request. Returns the pause, as `keep_doing` takes it."""
        if (request := await self.requests.take()) is None:
            return None
        task, written = request.task, Written()
        try:
            written = await (self._draft(task) if isinstance(task, DraftRequest) else self._translate(task))
        finally:
            await self.requests.answer(request, written)
        return 0

    async def _draft(self, task: DraftRequest) -> Written:
        worded = await word_explanation(self.model, task.claim, task.verdict, task.evidence, task.language)
        if worded is None or not await asyncio.to_thread(is_borne_out, worded, task.evidence, self.nli):
            return Written()
        cited = (task.evidence[number - 1].url for sentence in worded.sentences for number in sentence.sources)
        return Written(reason=worded.prose, sources=tuple(dict.fromkeys(cited)))

    async def _translate(self, task: TranslationRequest) -> Written:
        texts = await asyncio.gather(*(translate_reason(self.model, task.reason, one) for one in task.languages))
        return Written(translations={one: text for one, text in zip(task.languages, texts, strict=True) if text})
