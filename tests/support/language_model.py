"""An OpenAI-compatible endpoint that says what a test tells it to. Import the `language_model` fixture."""

import json

import pytest

from support.site import Reply, Site
from vouch.settings import Settings

KEY = "sk-scripted-0123456789"
PATH = "/v1/chat/completions"


def completion(content, finish_reason="stop"):
    choice = {"index": 0, "finish_reason": finish_reason, "message": {"role": "assistant", "content": content}}
    body = {"id": "1", "object": "chat.completion", "created": 0, "model": "scripted", "choices": [choice]}
    return Reply(json.dumps(body), headers={"Content-Type": "application/json"})


class ScriptedModel:
    def __init__(self, site, ws):
        self.site, self.ws = site, ws
        self.configure(llm_url=f"{site.url}/v1", llm_model="scripted", llm_key=KEY)

    def configure(self, **settings):
        self.ws.settings = Settings(**self.ws.settings.model_dump(exclude_defaults=True) | settings)

    def says(self, content, finish_reason="stop"):
        self.replies(completion(content, finish_reason))

    def replies(self, reply):
        """A Reply, or a function from the Request to one."""
        self.site.routes[PATH] = reply

    @property
    def received(self):
        """The data of the last request, without the instructions."""
        return json.loads(self.site.requests[-1].body)["messages"][-1]["content"]


@pytest.fixture
def language_model(ws):
    """Sets the workspace to use it."""
    with Site() as site:
        yield ScriptedModel(site, ws)
