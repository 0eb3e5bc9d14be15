import pytest

from harness.calibration.locality import is_local

LOOPBACK = "http://127.0.0.1:8080/v1"


@pytest.mark.parametrize(
    ("model", "base_url"),
    [
        ("mockllm/model", None),
        ("hf/org/model", None),
        ("openai-api/local/model", LOOPBACK),
        ("ollama/model", "http://LocalHost:11434/v1/"),
        ("vllm/org/model", "https://[::1]:8000"),
    ],
)
def test_local(model, base_url):
    assert is_local(model, base_url)


@pytest.mark.parametrize(
    ("model", "base_url"),
    [
        ("openai/model", None),
        ("ollama/model", None),  # The environment may name any server.
        ("hf-inference-providers/org/model", None),
        ("new-provider/model", None),
        ("new-provider/model", LOOPBACK),
        ("litellm-proxy/model", LOOPBACK),
        ("openai/azure/model", LOOPBACK),
        ("ollama/model:120b-cloud", LOOPBACK),
        *(
            ("openai/model", url)
            for url in [
                "",
                "127.0.0.1:8080",
                "http://192.0.2.1/v1",
                "http://0.0.0.0/v1",
                "http://127.0.0.1.example/v1",
                "http://localhost.example/v1",
                "http://127.0.0.1@host.example/v1",
                "http://localhost:80\\@host.example",
                "http://host.example/127.0.0.1",
                "http://0177.0.0.1/v1",
            ]
        ),
    ],
)
def test_anything_else_is_hosted(model, base_url):
    assert not is_local(model, base_url)
