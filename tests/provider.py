"""A model's server on loopback, which speaks OpenAI's chat protocol and answers as a test tells it to."""

import json
import re
import socket
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from harness.tranche import Tranche
from tests.harness.closes import reference_calls

MODEL = "openai-api/local/scripted-7b"
USAGE = {"prompt_tokens": 900, "completion_tokens": 100, "total_tokens": 1000}


class Provider(ThreadingHTTPServer):
    """`script` takes a request, and gives the reply's text, tool calls as (name, arguments), or a `Failure`."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.script, self.requests, self.paths = lambda request: "I do not know.", [], []
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.options = ["--model", MODEL, "--base-url", self.url, "--retries", 0]


class Failure:
    def __init__(self, status, message, code=None):
        self.status, self.body = status, {"error": {"message": message, "code": code}}


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(request)
        self.server.paths.append(self.path)
        reply = self.server.script(request)
        status, body = (reply.status, reply.body) if isinstance(reply, Failure) else (200, _completion(reply))
        data, kind = json.dumps(body).encode(), "application/json"
        if status == 200 and request.get("stream"):
            data, kind = f"data: {json.dumps(_chunk(body))}\n\ndata: [DONE]\n\n".encode(), "text/event-stream"
        self.send_response(status)
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *arguments):
        pass


def _call(number, name, arguments):
    text = arguments if isinstance(arguments, str) else json.dumps(arguments)
    return {"id": f"call{number}", "type": "function", "function": {"name": name, "arguments": text}}


def _completion(reply):
    if isinstance(reply, str):
        choice = {"finish_reason": "stop", "message": {"role": "assistant", "content": reply}}
    else:
        calls = [_call(number, *call) for number, call in enumerate(reply if isinstance(reply, list) else [reply])]
        choice = {"finish_reason": "tool_calls", "message": {"role": "assistant", "tool_calls": calls}}
    head = {"id": "reply", "object": "chat.completion", "created": 0, "model": "scripted-7b"}
    return {**head, "choices": [{"index": 0, **choice}], "usage": USAGE}


def _chunk(completion):
    """The whole reply, as the one event of a stream."""
    (choice,) = completion["choices"]
    delta = choice.pop("message")
    delta["tool_calls"] = [{"index": 0, **call} for call in delta.get("tool_calls", [])]
    return {**completion, "object": "chat.completion.chunk", "choices": [{**choice, "delta": delta}]}


def task_in(request):
    return re.search(r"TASK_[0-9a-f]{16}", json.dumps(request["messages"][0]))[0]


def turn_of(request):
    return sum(message["role"] == "assistant" for message in request["messages"])


def solver(folder, solves=lambda instance_id: True):
    """A script that gives the reference answer, through the tools if it has them, to the tasks that it `solves`."""
    tranche, calls = Tranche(folder), {}

    def script(request):
        instance_id = task_in(request)
        answer = tranche.records[instance_id].oracle.reference_submission
        if not solves(instance_id):
            return "I do not know."
        if not request.get("tools"):
            return f"Here it is.\n```json\n{answer.model_dump_json()}\n```"
        if instance_id not in calls:
            calls[instance_id] = reference_calls(tranche.task_folder(instance_id), answer)
        call = calls[instance_id][turn_of(request)]
        return call.tool, call.arguments

    return script


@pytest.fixture
def provider(monkeypatch, tmp_path):
    """Also fails a test that looks up any host but loopback, and keeps Inspect's own files out of the home folder."""
    others, look_up = [], socket.getaddrinfo

    def guarded(host, *arguments, **options):
        if host not in ("127.0.0.1", b"127.0.0.1"):
            others.append(host)
            raise socket.gaierror("only loopback is allowed")
        return look_up(host, *arguments, **options)

    monkeypatch.setattr(socket, "getaddrinfo", guarded)
    for kind in ("DATA", "STATE"):
        monkeypatch.setenv(f"XDG_{kind}_HOME", str(tmp_path / kind.lower()))
    with Provider() as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()
    assert others == []
