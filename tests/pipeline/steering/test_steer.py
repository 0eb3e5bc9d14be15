import pytest

from books.synthetic import write_operators
from harness.tranche import Tranche
from tests.conftest import TRANCHE
from tests.provider import MODEL, provider  # noqa: F401
from tests.scripted_closer import closer, reference, with_first_entry

# ruff: noqa: F811 - `provider` is a fixture
SMALL = ["--instances", 1, "--size", "small", "--no-pictures", "--band", 0.2, 0.6, "--json"]


@pytest.mark.slow
def test_one_command_fills_the_band_within_its_limits_and_only_fresh_attempts_are_stamped(
    tieout, provider, monkeypatch
):
    def steer(*options, expect=1):
        usual = [*provider.options, "--attempts", 2, "--connections", 1, "--price", 1000, 1000]
        return tieout("steer", "--tranche", TRANCHE, *SMALL, *usual, *options, expect=expect).json

    def answer_to(record, earlier):
        """It always passes the first task that it meets. Of any other, it fails only its second attempt."""
        met.append(record.instance_id)
        slips = record.instance_id != met[0] and earlier == 1
        return with_first_entry(record, lambda cents: 2 * cents) if slips else reference(record)

    operator, met = write_operators(tieout.folder / "exports")[0], []
    tieout("add", operator.name, operator.export, "--consent", "test data")
    provider.script = closer(tieout.candidate, answer_to)
    monkeypatch.setenv("TOGETHER_API_KEY", "none")
    assert (steer("--model", "together/model", "--task-limit", 1)["stop"], provider.requests) == ("sign_off", [])

    stopped = steer("--cost-limit", 2)
    assert (stopped["stop"], stopped["in_band"], stopped["cost"], len(provider.requests)) == ("cost_limit", 0, 2, 2)
    done = steer("--cost-limit", 50, expect=0)
    assert (done["in_band"], done["tried"], done["attempts"], len(met)) == (1, 2, 4, 6)

    tieout.review()
    tieout("release", TRANCHE)
    (record,) = Tranche(released := tieout.home / "released" / TRANCHE).records.values()
    assert record.instance_id != met[0]
    assert [(each.attempts, each.passed) for each in record.difficulty_gate.models] == [(2, 2)]
    assert "only fresh attempts" in (released / "README.md").read_text()

    assert tieout("build", "--tranche", "2027-01", "--steer", MODEL, *SMALL).json["instances"] == 1


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["steer", "--model", "mockllm/model", "--band", 0.6, 0.2], "lower end"),
        (["steer", "--model", "mockllm/model", "--band", 0.1, 0.2], "no task can have"),
        (["steer", "--model", "mockllm/model", "--cost-limit", 5], "needs a price"),
        (["build", "--steer", "mockllm/model", "--level", 4], "no attempt at a full close"),
        (["build", "--steer", "mockllm/model"], "--level 4"),
        (["build", "--band", 0, 1], "needs --steer"),
    ],
)
def test_bad_options_are_refused_before_anything_is_built(built, words, cause):
    before = built.state()
    assert cause in built(*words, expect=2).err
    assert built.state() == before
