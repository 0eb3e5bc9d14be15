import argparse

import pytest
from inspect_ai.model import ChatMessageUser

from harness.calibration import arguments
from harness.calibration.attempts.messages import content_of, with_recent_pictures
from harness.calibration.attempts.modes import Observation
from harness.calibration.attempts.providers import FEWEST_REPLY_TOKENS, connect
from harness.calibration.measure import price_of
from harness.calibration.settings import Price, Settings


def parsed(*words):
    arguments.declare(parser := argparse.ArgumentParser())
    return parser.parse_args(words)


@pytest.mark.parametrize("provider", ["openai-api/local", "ollama", "llama-cpp-python", "together", "openrouter"])
def test_no_provider_gets_strict_schemas_or_a_short_reply(provider, monkeypatch):
    for variable in ("no_proxy", "NO_PROXY"):
        monkeypatch.setenv(variable, "")
    model = connect(parsed("--model", f"{provider}/model", "--base-url", "http://127.0.0.1/v1"))  # It sends nothing.
    assert model.api.strict_tools is False
    assert model.config.max_tokens == (FEWEST_REPLY_TOKENS if provider == "together" else None)


def test_earlier_messages_are_edited_once_in_twenty_pictures():
    messages = [ChatMessageUser(content=content_of(Observation("Page", b"png"))) for _ in range(50)]
    sent = [with_recent_pictures(messages[:count], 3) for count in range(51)]
    assert [count for count in range(1, 51) if sent[count][:-1] != sent[count - 1]] == [23, 43]
    assert sent[43][-3:] == messages[40:43] and sent[43][39].text == "Page\n(picture removed)"


def test_cached_tokens_keep_a_price_of_their_own():
    settings = Settings(prices={"lab/model": Price(input=3, output=15, cache_read=0.3, cache_write=4)})
    given = ["--model", "lab/model", "--price", "2", "10"]
    assert dict(price_of(parsed(*given), settings)) == {"input": 2, "output": 10, "cache_read": 0.3, "cache_write": 4}
    assert price_of(parsed(*given, "--cache-price", "0.2", "2.5"), Settings()).cache_read == 0.2
