import base64
import json
import shutil
import socket
import time
from concurrent.futures import ThreadPoolExecutor

import anyio
import httpx
import httpx2
import pytest
from mcp import Client
from mcp.client.streamable_http import streamable_http_client

from harness.server.routes import MAX_REQUEST_BYTES
from harness.tools import FULL_CLOSE_TOOLS, TOOLS
from tests.harness import full_close
from tests.harness.closes import RECORD, REFERENCE, reference_calls, write_tranche
from tests.harness.serving import TOKEN, serving

COUNT = {"tool": "query_ledger", "arguments": {"sql": "SELECT count(*) FROM journal WHERE voucher_id LIKE 'ADJ%'"}}


@pytest.fixture(scope="module")
def tranche(tmp_path_factory):
    """A task of level 1, and a full close."""
    folder = write_tranche(tmp_path_factory.mktemp("served") / "tranche")
    full_close.write_folder(folder / "tasks" / full_close.INSTANCE)
    with (folder / "graders" / "instances.jsonl").open("a") as answers:
        answers.write(full_close.RECORD.model_dump_json() + "\n")
    return folder


def client_of(url, token=TOKEN):
    return httpx.Client(base_url=url, headers={"Authorization": f"Bearer {token}"}, trust_env=False, timeout=60)


@pytest.fixture(scope="module")
def trainer(tranche):
    with serving("bash", tranche / "harness/serve.sh", "--http", "--result", tranche.parent / "results") as url:
        yield client_of(url)


@pytest.fixture(scope="module")
def calls(tranche):
    return [call.model_dump() for call in reference_calls(tranche / "tasks" / RECORD.instance_id, REFERENCE)]


def begin(trainer, instance_id=RECORD.instance_id, **options):
    made = trainer.post("/episodes", json={"instance_id": instance_id, **options}).raise_for_status().json()
    return f"/episodes/{made['episode']}", made


def test_episodes_at_once_keep_their_own_books_and_each_result_is_kept_once(trainer, calls, tranche):
    def play(steps):
        episode, _ = begin(trainer)
        assert all(trainer.post(f"{episode}/step", json=call).json()["error"] is None for call in steps[:-1])
        booked = trainer.post(f"{episode}/step", json=COUNT).json()["result"]["rows"][0][0]
        done = [trainer.post(f"{episode}/step", json=call).json()["done"] for call in steps[-1:]]
        return booked, done, trainer.post(f"{episode}/grade").json()["score"]

    before = len((tranche.parent / "results").read_text().splitlines())
    with ThreadPoolExecutor(6) as threads:
        assert list(threads.map(play, [calls, []] * 3)) == [(2, [True], 1), (0, [], 0)] * 3
    kept = (tranche.parent / "results").read_text().splitlines()[before:]
    assert sorted(json.loads(line)["score"] for line in kept) == [0, 0, 0, 1, 1, 1]


def test_the_list_of_tasks_and_an_opening_hold_no_answer(trainer):
    listed = trainer.get("/tasks").json()["tasks"]
    assert [sorted(task) for task in listed] == [["family", "instance_id", "level", "split"]] * 2
    made = begin(trainer)[1]
    assert {"episode", "agent_token", "brief", "policy"} <= made.keys() and "expected_cents" not in json.dumps(made)
    assert [tool["name"] for tool in made["tools"]] == list(TOOLS)


def test_a_grade_ends_the_episode(trainer):
    episode, _ = begin(trainer)
    assert trainer.post(f"{episode}/grade").json()["score"] == 0
    assert [trainer.post(f"{episode}/{route}", json=COUNT).status_code for route in ("step", "mcp", "grade")] == [
        404
    ] * 3


def test_an_agents_token_opens_only_its_own_tools(trainer):
    (own, made), (other, _) = begin(trainer), begin(trainer)
    closed = ["/episodes", f"{own}/grade", f"{other}/step", f"{other}/mcp", "/episodes/none/step"]
    agent = client_of(trainer.base_url, made["agent_token"])
    assert {agent.post(path, json=COUNT).status_code for path in closed} | {agent.get("/tasks").status_code} == {401}
    assert "no such tool" in agent.post(f"{own}/step", json={"tool": "grade"}).json()["error"]
    for header in (b"", b"Bearer", b"Bearer \xe9", b"Basic " + TOKEN.encode()):
        assert trainer.post(f"{own}/step", json=COUNT, headers={"Authorization": header}).status_code == 401


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_the_real_mcp_client_plays_an_episode_and_sees_a_page(trainer, calls, mode):
    async def session(episode, made, steps):
        async with httpx2.AsyncClient(headers={"Authorization": f"Bearer {made['agent_token']}"}) as http:
            transport = streamable_http_client(f"{trainer.base_url}{episode}/mcp", http_client=http)
            async with Client(transport, mode=mode) as client:
                names = [tool.name for tool in (await client.list_tools()).tools]
                return names, [await client.call_tool(step["tool"], step["arguments"]) for step in steps]

    episode, made = begin(trainer)
    names, replies = anyio.run(session, episode, made, calls)
    assert json.loads(replies[-1].content[0].text)["result"] == {"finished": True, "decision": "close"}
    assert (names, trainer.post(f"{episode}/grade").json()["score"]) == (list(TOOLS), 1)

    episode, made = begin(trainer, full_close.INSTANCE)
    look = {"tool": "view_page", "arguments": {"path": full_close.INVOICE}}
    names, (reply,) = anyio.run(session, episode, made, [look])
    assert (names, base64.b64decode(reply.content[1].data)[:4]) == (list(FULL_CLOSE_TOOLS), b"\x89PNG")
    assert trainer.post(f"{episode}/step", json=look).json()["png"] == reply.content[1].data


def test_bad_requests_get_a_cause_and_cost_no_step(trainer):
    episode, _ = begin(trainer, max_steps=2)
    bodies = [b"", b"{", b"[" * 9999, b"\xff", b'{"tool": 1}', b'{"tool": "a", "args": {}}', b'{"tool": "\\ud800"}']
    for path in ("/episodes", f"{episode}/step"):
        replies = [trainer.post(path, content=body) for body in bodies]
        assert {(reply.status_code, "Send a JSON object" in reply.json()["error"]) for reply in replies} == {
            (400, True)
        }
    assert {trainer.post(f"{episode}/mcp", content=body).status_code // 100 for body in bodies} == {4}
    assert trainer.post("/episodes", json={"instance_id": "../graders"}).status_code == 404
    large = b" " * (MAX_REQUEST_BYTES + 1)
    for path in ("/episodes", f"{episode}/step", f"{episode}/mcp"):
        assert [trainer.post(path, content=body).status_code for body in (large, iter([large]))] == [413, 413]

    head = f"POST {episode}/step HTTP/1.1\r\nHost: a\r\nAuthorization: Bearer {TOKEN}\r\nContent-Length: 99\r\n\r\n{{"
    for sent in (b"\x00 nonsense\r\n\r\n", head.encode()):
        with socket.create_connection(("127.0.0.1", trainer.base_url.port)) as stalled:
            stalled.sendall(sent)
            reply = trainer.post(f"{episode}/step", json=COUNT).json()
    assert (reply["step"], reply["done"]) == (2, True)


def test_a_failure_of_the_harness_is_no_score_of_zero(trainer, tranche, tmp_path):
    episode, _ = begin(trainer, full_close.INSTANCE)
    lease = tranche / "tasks" / full_close.INSTANCE / full_close.LEASE
    shutil.move(lease, tmp_path / "lease")
    reply = trainer.post(f"{episode}/step", json={"tool": "read_file", "arguments": {"path": full_close.LEASE}}).json()
    shutil.move(tmp_path / "lease", lease)
    result = trainer.post(f"{episode}/grade").json()
    assert (reply["error"], reply["done"], result["score"]) == ("The harness failed.", True, None)


@pytest.mark.slow
def test_the_limit_on_episodes_holds_and_idle_ones_expire(tranche):
    with serving("bash", tranche / "harness/serve.sh", "--http", "--max-episodes", 2, "--idle", 3) as url:
        trainer, asked = client_of(url), {"instance_id": RECORD.instance_id}
        with ThreadPoolExecutor(5) as threads:
            made = list(threads.map(lambda _: trainer.post("/episodes", json=asked), range(5)))
        assert sorted(reply.status_code for reply in made) == [200, 200, 429, 429, 429]
        busy, idle = (f"/episodes/{reply.json()['episode']}/step" for reply in made if reply.is_success)
        for _ in range(100):
            trainer.post(busy, json={"tool": "get_close_status"}).raise_for_status()
            if trainer.post("/episodes", json=asked).is_success:
                break
            time.sleep(0.2)
        assert [trainer.post(path, json=COUNT).status_code for path in (busy, idle)] == [200, 404]


def test_the_command_refuses_to_start_without_a_token_or_a_port(tranche, trainer, tieout, monkeypatch):
    def refusal():
        return tieout("serve", tranche, "--http", "--port", trainer.base_url.port, expect=2).err

    monkeypatch.delenv("TIEOUT_SERVE_TOKEN", raising=False)
    assert "export TIEOUT_SERVE_TOKEN" in refusal()
    monkeypatch.setenv("TIEOUT_SERVE_TOKEN", TOKEN)
    assert "another --port" in refusal()
