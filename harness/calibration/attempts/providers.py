"""Makes Inspect's model from the options."""

import json
import os
from argparse import Namespace
from collections.abc import Sequence
from typing import Any

from inspect_ai.model import ChatMessage, GenerateConfig, Model, ModelOutput, ModelUsage, get_model

from harness.calibration.locality import loopback_host
from harness.schema.results import HarnessError


def connect(args: Namespace) -> Model:
    os.environ.update(INSPECT_TELEMETRY="", HF_HUB_DISABLE_TELEMETRY="1", VLLM_NO_USAGE_STATS="1", DO_NOT_TRACK="1")
    provider, _, name = args.model.partition("/")
    options: dict[str, Any] = {}
    if provider == "mockllm":
        options["custom_outputs"] = _mock_reply
    if provider == "openai-api":
        options["strict_tools"] = False  # Strict schemas may have no optional argument.
    if host := loopback_host(args.base_url or ""):
        for variable in ("no_proxy", "NO_PROXY"):  # Or a proxy that the environment names would get the tasks.
            os.environ[variable] = ",".join(filter(None, [os.environ.get(variable), host]))
        service = name.partition("/")[0] if provider == "openai-api" else provider
        if f"{service.upper().replace('-', '_')}_API_KEY" not in os.environ:
            options["api_key"] = "none"
    options |= {key: _typed(value) for key, value in args.model_arg}
    config = GenerateConfig(
        max_retries=args.retries,
        max_connections=args.connections,
        max_tokens=args.reply_limit,
        temperature=args.temperature,
        reasoning_effort=args.reasoning_effort,
    )
    try:
        return get_model(args.model, base_url=args.base_url, config=config, memoize=False, **options)
    except Exception as error:  # noqa: BLE001 - each provider has its own
        cause = " ".join(str(getattr(error, "message", error)).replace("[bold]", "").replace("[/bold]", "").split())
        raise HarnessError(f"{args.model} cannot be used: {cause}") from None


def _typed(value: str) -> object:
    try:
        return json.loads(value)
    except ValueError:
        return value


def _mock_reply(messages: Sequence[ChatMessage], *request: object) -> ModelOutput:
    """Left to count its own tokens, Inspect's mock downloads a tokeniser. This counts four characters as one."""
    output = ModelOutput.from_content("mockllm", "No answer.")
    read = sum(len(message.text) for message in messages) // 4
    output.usage = ModelUsage(input_tokens=read, output_tokens=2, total_tokens=read + 2)
    return output
