import json

import pytest

from harness.calibration.results.trajectories import CallMade, Message, ModelTrajectory
from harness.environment import Environment
from harness.schema.results import Result
from harness.schema.state import State
from harness.tranche import Tranche
from tests.chats import export, fill_in, passed
from tests.ledgers import SHOP
from tests.provider import MODEL, provider  # noqa: F401
from tranches.exports.chat import ChatEpisode, write_chats

# ruff: noqa: F811 - `provider` is a fixture


@pytest.mark.slow
def test_only_episodes_that_the_scans_and_a_reviewer_clear_are_exported_and_they_replay(released, provider):
    assert "No model has passed" in export(released, expect=1).err
    released.add(f"{SHOP}\n; as they would\n", name="Other Works")  # A word of the exports that is no name.
    passed(released, provider, ["as pl.col would", "this is Quillon Paper", "mail ann@example.org", "it is in Leeds"])
    assert "Nobody has read" in export(released, sheet=None, expect=1).err

    export(released, sheet="careless.csv", expect=1)
    fill_in(released, sheet="careless.csv", catch_decoys=False)
    assert "voids the review" in export(released, sheet="careless.csv", expect=1).err
    assert "Wrote" in export(released, expect=1).err
    sheet = (released.folder / "sheet.csv").read_text()
    assert "pl.col" in sheet and "Quillon" not in sheet and "ann@" not in sheet
    assert "must be clear or leak" in export(released, expect=2).err
    assert not (released.folder / "chats").exists()

    fill_in(released, lambda text: "Leeds" in text)
    assert export(released).json["episodes"] == {"train.jsonl": 1}
    row = json.loads((released.folder / "chats" / "train.jsonl").read_text())
    tranche = Tranche(released.home / "released" / "2026-12")
    (environment := Environment(tranche.task_folder(row["instance_id"]))).reset()
    for asked, answered in zip(row["messages"][1::2], row["messages"][2::2], strict=True):
        call = asked["tool_calls"][0]["function"]
        reply = environment.step(call["name"], call["arguments"]).text()
        assert answered == {"role": "tool", "name": call["name"], "content": reply}
    assert (row["model"], tranche.grade_state(environment.state).passed) == (MODEL, True)


def test_pictures_follow_a_turns_replies_in_a_file_of_their_own(tmp_path):
    (tmp_path / "page.png").write_bytes(b"png")
    calls = [CallMade(id=name, name=name, arguments={}) for name in ("view_page", "read_file")]
    messages = [
        Message(role="user", text="Close March."),
        Message(role="assistant", text="", reasoning="Look first.", calls=calls),
        Message(role="tool", text="A page", answers="view_page", pictures=["page.png"]),
        Message(role="tool", text="Its text", answers="read_file"),
    ]
    ends = {"state": State(instance_id="A"), "result": Result(instance_id="A")}
    made = ModelTrajectory(instance_id="A", model="lab/model", mode="tools", tools=[], messages=messages, **ends)
    assert write_chats([ChatEpisode(made, tmp_path, "eval")], tmp_path) == {"eval.pictures.jsonl": 1}
    row = json.loads((tmp_path / "eval.pictures.jsonl").read_text())
    assert [message["role"] for message in row["messages"]] == ["user", "assistant", "tool", "tool", "user"]
    assert (row["messages"][-1]["content"], row["images"]) == ([{"type": "image"}], ["pictures/page.png"])
    assert (tmp_path / row["images"][0]).read_bytes() == b"png"
