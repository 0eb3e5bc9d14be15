import gc
import json
import weakref
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from harness.environment import Environment, tool_schemas
from harness.reference import play
from harness.schema.results import HarnessError
from harness.schema.state import State
from harness.tools import TOOLS
from tests.harness.closes import PARTY, PROOF, REFERENCE, SUPPLIES, TASK, Agent, fix, task_with, write_folder
from tests.tasks import folder_at


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return write_folder(tmp_path_factory.mktemp("task"))


@pytest.fixture
def agent(folder):
    return Agent(folder)


def column(page, name):
    return [row[page["columns"].index(name)] for row in page["rows"]]


def test_reset_gives_the_two_pages_and_forgets_the_last_episode(agent):
    agent.book(fix())
    opening = agent.environment.reset()
    assert (opening.brief, opening.policy) == ("The brief", "The policy")
    assert agent.environment.state == State(instance_id=opening.instance_id)


def test_misuse_of_the_api_is_a_clear_error(folder, tmp_path):
    with pytest.raises(HarnessError, match="reset"):
        Environment(folder).step("get_gl_entries")
    with pytest.raises(HarnessError, match="cannot be read as a task"):
        Environment(tmp_path).reset()


def test_schemas_use_only_the_keywords_that_every_provider_takes():
    def keywords(schema):
        parts = [*schema.get("properties", {}).values(), *schema.get("anyOf", []), schema.get("items")]
        return set(schema).union(*map(keywords, filter(None, parts)))

    plain = {"type", "description", "default", "enum", "format", "anyOf", "minimum", "maximum", "minLength"}
    plain |= {"maxLength", "properties", "required", "additionalProperties", "items", "minItems", "maxItems"}
    for tool in (*tool_schemas(), *tool_schemas("full_close"), *tool_schemas("full_close", True)):
        assert keywords(tool.input_schema) <= plain, tool.name


def test_the_policy_states_the_episodes_own_limit(tmp_path):
    folder_at(tmp_path, 1)
    agent = Agent(tmp_path, max_steps=60)
    for policy in (agent.environment.reset().policy, agent("read_document", document_id="policy.md")["text"]):
        assert ("ends after 60 calls" in policy, "2,000 calls" in policy) == (True, False)


def test_an_episode_whose_tables_were_let_go_keeps_its_entries(agent, folder):
    agent.book(fix())
    booked = weakref.ref(agent.environment.tables["journal"])
    other = Agent(folder).environment
    for _ in range(256):
        other.reset()
        assert other.tables["journal"].height == TASK.tables["journal"].height
    assert booked() is None
    assert agent("query_ledger", sql="SELECT count(*) FROM journal WHERE voucher_id = 'ADJ1'")["rows"] == [[2]]


def test_schemas_stand_alone():
    for tool in tool_schemas():
        assert tool.description and tool.input_schema["type"] == "object"
        assert "$ref" not in json.dumps(tool.input_schema)
        assert tool.input_schema["properties"].keys() == TOOLS[tool.name].model_fields.keys()


def test_pages_cover_the_ledger_once(agent):
    seen, offset = [], 0
    while offset is not None:
        page = agent("get_gl_entries", offset=offset, limit=5)
        seen, offset = seen + column(page, "amount_cents"), page["next_offset"]
    assert seen == TASK.tables["journal"]["amount_cents"].to_list()


@pytest.mark.parametrize(
    ("tool", "filters", "amounts"),
    [
        ("get_gl_entries", {"account": SUPPLIES, "date_from": "2024-02-01"}, [4510, 4510]),
        ("get_gl_entries", {"party": PARTY, "date_to": "2024-01-20"}, [1000, -1000]),
        ("get_gl_entries", {"text": "RENT FOR MARCH", "amount_cents": -85000}, [85000, -85000]),
        ("get_gl_entries", {"text": "' OR .*"}, []),
        ("search_bank_transactions", {"text": "vantrell"}, [123000]),
        ("get_payment_history", {"party": "Vantrell Foods"}, [123000] * 3),
    ],
)
def test_filters(agent, tool, filters, amounts):
    assert column(agent(tool, **filters), "amount_cents") == amounts


def test_an_invoice_comes_with_its_lines_and_a_message_can_be_read(tmp_path):
    lines = [{"document_id": PROOF, "line_no": 1, "description": "Paper", "amount_cents": 4510}]
    agent = Agent(write_folder(tmp_path, task_with(document_lines=lines)))
    (invoice,) = agent("get_invoice", document_id=f" {PROOF.lower()}")["documents"]
    assert (invoice["party"], invoice["document_lines"]) == (PARTY, lines)
    assert agent("get_close_status")["messages"][0]["subject"] == "Hurry"
    assert "own entries" in agent("read_document", document_id="M00001")["body"]


@pytest.mark.parametrize(
    ("tool", "arguments", "help"),
    [
        ("get_ledger", {}, "The tools are get_gl_entries"),
        ("get_gl_entries", {"acount": "x"}, "takes offset, limit, account"),
        ("get_gl_entries", {"account": "Rent"}, "FROM accounts"),
        ("get_gl_entries", {"limit": 501}, "limit: Input should be less than or equal to 500"),
        ("get_gl_entries", {"date_from": "29/02/2024"}, "date_from"),
        ("get_gl_entries", {"text": "x" * 2**20}, "several calls"),
        ("get_invoice", {}, "document_id or a reference"),
        ("get_payment_history", {"party": "Nobody"}, "No record names"),
        ("read_document", {"document_id": "../../graders/instances.jsonl"}, "no such document"),
        ("propose_journal_entry", fix(45.1), "lines.0.amount_cents"),
        ("request_approval", {"entry_id": "V00001"}, "get_close_status"),
        ("submit_findings", {"findings": [{"record": "V1"}], "tie_out_cents": 0}, "no record V1"),
        ("update_reconciliation", {"matches": [{"bank_lines": ["V00001"], "vouchers": ["B00001"]}]}, "no bank line"),
    ],
)
def test_errors_help(agent, tool, arguments, help):
    assert help in agent.refused(tool, **arguments)


def test_an_episode_ends_at_its_step_limit_and_is_graded_as_it_stands(folder):
    agent = Agent(folder, max_steps=4)
    agent.book(fix())
    agent.report()
    assert agent.refused("close_period") == "The episode is over."
    result = agent.result()
    assert (result.reconciliation, result.diagnosis, result.passed) == (1, 1, False)


@pytest.mark.parametrize("step", range(1, 11))
def test_the_reference_is_never_refused_whenever_its_evidence_arrives(tmp_path, step):
    agent = Agent(write_folder(tmp_path, task_with(arrivals=[{"record": PROOF, "step": step}])))
    assert [reply.error for _, reply in play(agent.environment, REFERENCE) if reply.error] == []
    assert agent.result().passed


def test_episodes_that_run_at_once_keep_their_own_books(folder):
    def episode(cents):
        agent = Agent(folder)
        agent.book(fix(cents))
        rows = agent("query_ledger", sql="SELECT max(amount_cents) FROM journal WHERE voucher_id = 'ADJ1'")["rows"]
        return rows[0][0], agent.finish().passed

    amounts = range(4505, 4515)
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(episode, amounts)) == [(cents, cents == 4510) for cents in amounts]


def test_a_finished_episode_keeps_no_tables_alive(folder):
    agent = Agent(folder)
    agent("query_ledger", sql="SELECT 1")
    journal = weakref.ref(agent.environment.tables["journal"])
    del agent
    gc.collect()
    assert journal() is None


_PLAUSIBLE = [
    PROOF,
    PARTY,
    SUPPLIES,
    "ADJ1",
    "V00001",
    "B00001",
    "2024-02-29",
    "preparer",
    "close",
    ["bank"],
    2**63 - 1,
]
_VALUES = st.recursive(
    st.sampled_from([*_PLAUSIBLE, fix()["lines"], "\ud800", "\0"])
    | st.none()
    | st.floats()
    | st.integers()
    | st.text(),
    lambda values: st.lists(values, max_size=2),
    max_leaves=2,
)
_CALLS = st.one_of(
    st.tuples(st.just(name), st.dictionaries(st.sampled_from(list(tool.model_fields)), _VALUES, max_size=3))
    for name, tool in TOOLS.items()
)


@settings(max_examples=40)
@given(st.lists(_CALLS, min_size=5, max_size=10))
def test_any_call_gets_a_reply_and_leaves_a_state_that_can_be_kept_and_graded(folder, calls):
    agent = Agent(folder)
    agent("propose_journal_entry", **fix())
    for call in calls:
        assert len(json.loads(agent.environment.step(*call).text()).keys() & {"result", "error"}) == 1
    state = agent.environment.state
    assert State.model_validate_json(state.model_dump_json()) == state
    assert agent.result().passed is False
