"""What the JSON API takes and gives, and its OpenAPI description, which is made from them."""

from importlib.metadata import version
from typing import Any

from pydantic import Base64Bytes, BaseModel, ConfigDict, Field
from pydantic.json_schema import models_json_schema

from tipline.bot.desk.job_status import StageState, State
from tipline.core.domain.check import Check
from tipline.core.domain.message import MAX_CHARACTERS
from tipline.core.text.language import Language

CHECKS = "/api/v1/checks"
CHECKS_AN_HOUR = 600


class Submission(BaseModel):
    """A text, a picture, or a picture with its caption."""

    model_config = ConfigDict(extra="forbid")

    text: str = Field(default="", max_length=MAX_CHARACTERS)
    image: Base64Bytes | None = Field(default=None, description="The file in base64; up to 20 MB.")
    language: Language | None = Field(default=None, description="Of the answer. By default, the message's own.")
    offline: bool = Field(default=False, description="Use only the archive and the model server.")


class Job(BaseModel):
    id: str
    state: State
    stages: dict[str, StageState] = Field(description="Of evidence, inference and pdf.")
    result: Check | None = Field(description="As `tipline check --json` prints it. It comes before the PDF.")
    report: str | None = Field(description="The path of the PDF, once there is one.")


class Problem(BaseModel):
    error: str


def description() -> dict[str, Any]:
    def json_of(name: str) -> dict[str, Any]:
        return {"content": {"application/json": {"schema": {"$ref": f"#/components/schemas/{name}"}}}}

    def problems(reasons: dict[str, str]) -> dict[str, Any]:
        reasons = {"401": "The token is missing or unknown."} | reasons
        return {status: {"description": reason, **json_of("Problem")} for status, reason in reasons.items()}

    refused = {
        "403": "The account is a viewer.",
        "413": "The request is too large.",
        "422": "It cannot be checked.",
        "429": f"Over {CHECKS_AN_HOUR} an hour.",
    }
    submit = {
        "operationId": "submitCheck",
        "summary": "Submit a message",
        "requestBody": {"required": True, **json_of("Submission")},
        "responses": {"202": {"description": "It is queued.", **json_of("Job")}, **problems(refused)},
    }
    missing = problems({"404": "This account has none such, or it has expired."})
    read = {
        "summary": "Read a check",
        "responses": {"200": {"description": "As it stands.", **json_of("Job")}, **missing},
    }
    pdf = {"description": "The report.", "content": {"application/pdf": {}}}
    by_id = {"parameters": [{"name": "id", "in": "path", "required": True, "schema": {"type": "string"}}]}
    _, schemas = models_json_schema(
        [(Submission, "validation"), (Job, "validation"), (Problem, "validation")],
        ref_template="#/components/schemas/{model}",
    )
    return {
        "openapi": "3.1.0",
        "info": {"title": "Tipline", "version": version("tipline")},
        "security": [{"token": []}],
        "paths": {
            CHECKS: {"post": submit},
            CHECKS + "/{id}": by_id | {"get": read | {"operationId": "readCheck"}},
            CHECKS + "/{id}/report.pdf": by_id
            | {"get": {"operationId": "readReport", "summary": "Fetch the PDF", "responses": {"200": pdf, **missing}}},
        },
        "components": {"schemas": schemas["$defs"], "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}}},
    }
