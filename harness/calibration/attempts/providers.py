"""Makes Inspect's model from the options."""

import json
import os
from argparse import Namespace
from collections.abc import Sequence
from typing import Any

from inspect_ai.model import ChatMessage, GenerateConfig, Model, ModelOutput, ModelUsage, get_model

from harness.calibration.locality import loopback_host
from harness.schema.results import HarnessError

FEWEST_REPLY_TOKENS = 16_384  # For some providers Inspect asks for 2,048, which cuts an answer short.


def connect(args: Namespace) -> Model:
    os.environ.update(INSPECT_TELEMETRY="", HF_HUB_DISABLE_TELEMETRY="1", VLLM_NO_USAGE_STATS="1", DO_NOT_TRACK="1")
    provider, _, name = args.model.partition("/")
    options: dict[str, Any] = {}
    if provider == "mockllm":
        options["custom_outputs"] = _mock_reply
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
        model = get_model(args.model, base_url=args.base_url, config=config, memoize=False, **options)
    except Exception as error:  # noqa: BLE001 - each provider has its own
        cause = " ".join(str(getattr(error, "message", error)).replace("[bold]", "").replace("[/bold]", "").split())
        raise HarnessError(f"{args.model} cannot be used: {cause}") from None
    # Strict schemas may have no optional argument. Several providers have this setting, and take no option for it.
    if hasattr(model.api, "strict_tools") and "strict_tools" not in options:
        model.api.strict_tools = False
    usual = model.api.max_tokens_for_config(config) or model.api.max_tokens()
    if args.reply_limit is None and usual and usual < FEWEST_REPLY_TOKENS:
        model.config.max_tokens = FEWEST_REPLY_TOKENS
    return model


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
