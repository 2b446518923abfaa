"""An OpenAI-compatible server, as vLLM and llama.cpp are, whose answers a test chooses."""

import asyncio
import json
from contextlib import asynccontextmanager
from itertools import repeat

from aiohttp import web
from aiohttp.test_utils import TestServer

from tests.stand_ins.exam_key import compared, judged, right_answer, understood
from tipline.core.exam.questions import TASKS
from tipline.core.exam.results import ExamResult, ExamResults

USAGE = {"prompt_tokens": 100, "completion_tokens": 20, "total_tokens": 120}


async def record_passes(database, name, tasks=TASKS, correct=15):
    """Spares a test the exam."""
    for task in tasks:
        await ExamResults(database).save(name, task, ExamResult(correct, 15, passed=True))


def stated(text, english=None, present=False):
    return {"text": text, "english": english or text, "present": present}


class ModelServer:
    """`answers` maps a schema's name to a function of the material. It returns JSON, plain text or a Response.

    The exam's questions are kept apart: they are listed in `exam_requests`, never held back, and answered by `in_exam`,
    which is given the task, the material and the right answer.
    """

    def __init__(self):
        self.answers = {
            "readiness": lambda material: {"ready": "yes"},
            "understand": lambda material: understood(stated(material["message"][:500])),
            "same_claim": lambda material: compared("different" for _ in material["pairs"]),
            "plan": lambda material: {"queries": [], "tools": []},
            "judge": lambda material: judged(material, repeat("supports")),
            "explanation": lambda material: {"sentences": [{"text": material["sources"][0]["quote"], "sources": [1]}]},
            "wordings": lambda material: dict.fromkeys(
                ("english", "spanish", "sinhala", "romanised"), material["claim"]
            ),
            "translation": lambda material: {"translation": material["text"]},
            "post_rating": lambda material: {"claim": "", "words": "", "verdict": "none"},
        }
        self.in_exam = lambda task, material, right: right
        self.requests, self.exam_requests, self.schemas, self.headers, self.strays = [], [], [], [], []
        self.hang = False
        self.barrier = None
        self.held_back = {"judge"}
        """Where there is a barrier, these requests are answered only once this many are waiting."""

    def asked(self, name):
        return [material for asked, material in self.requests if asked == name]

    async def complete(self, request):
        body = await request.json()
        (turn,) = body["messages"]
        assert (turn["role"], body["temperature"]) == ("user", 0)
        name = body["response_format"]["json_schema"]["name"]
        *pictures, words = [{"text": turn["content"]}] if isinstance(turn["content"], str) else turn["content"]
        material = json.loads(words["text"].rpartition("\n")[2])
        if pictures:
            material["pictures"] = [picture["image_url"]["url"] for picture in pictures]
        self.schemas.append(body["response_format"]["json_schema"]["schema"])
        self.headers.append(request.headers)
        answer = await self._answer(name, material)
        if isinstance(answer, web.Response):
            return answer
        message = {"role": "assistant", "content": answer if isinstance(answer, str) else json.dumps(answer)}
        choice = {"index": 0, "message": message, "finish_reason": "stop"}
        reply = {"id": "1", "object": "chat.completion", "created": 0, "model": body["model"], "choices": [choice]}
        return web.json_response(reply | {"usage": USAGE})

    async def _answer(self, name, material):
        if right := right_answer(name, material):
            self.exam_requests.append((name, material))
            return self.in_exam(name, material, right)
        self.requests.append((name, material))
        if self.hang:
            await asyncio.Event().wait()
        if self.barrier and name in self.held_back:
            await self.barrier.wait()
        return self.answers[name](material)

    async def stray(self, request):
        self.strays.append(request.path)
        return web.json_response({})


@asynccontextmanager
async def model_server():
    stand_in, app = ModelServer(), web.Application()
    app.router.add_post("/v1/chat/completions", stand_in.complete)
    app.router.add_route("*", "/{path:.*}", stand_in.stray)
    async with TestServer(app) as server:
        stand_in.url = str(server.make_url(""))
        yield stand_in
