"""Whether a model runs on this machine. Whatever is not known to do so counts as hosted."""

import ipaddress
import re

IN_PROCESS = frozenset({"mockllm", "hf", "nnterp", "transformer_lens"})
# These send every request to the base URL. Gateways such as litellm-proxy are left out: they pass requests on.
SERVED = frozenset({"openai-api", "openai", "ollama", "llama-cpp-python", "vllm", "sglang"})
_RELAYED = re.compile(r"^openai/(azure|bedrock)/|^ollama/.*[:-]cloud$", re.IGNORECASE)
# No user name, backslash or other oddity, on which URL parsers could disagree about the host.
_PLAIN_URL = re.compile(r"https?://(?:(localhost|[0-9.]+)|\[([0-9a-f:]+)\])(?::[0-9]+)?(?:/[\w./-]*)?", re.IGNORECASE)


class HostedModel(Exception):
    """Content that nobody has signed off would leave this machine."""


def is_local(model: str, base_url: str | None) -> bool:
    provider = model.partition("/")[0]
    if base_url is None:
        return provider in IN_PROCESS
    return provider in SERVED and not _RELAYED.search(model) and loopback_host(base_url) is not None


def loopback_host(url: str) -> str | None:
    if not (plain := _PLAIN_URL.fullmatch(url)):
        return None
    host = (plain[1] or plain[2]).lower()
    try:
        return host if host == "localhost" or ipaddress.ip_address(host).is_loopback else None
    except ValueError:
        return None


def require_local(model: str, base_url: str | None, because: str) -> None:
    if not is_local(model, base_url):
        raise HostedModel(
            f"{model} counts as hosted, and {because}. Nothing was sent. A local model runs in this process"
            f" ({', '.join(sorted(IN_PROCESS))}), or has a --base-url on loopback, such as http://127.0.0.1:8080/v1"
            f" ({', '.join(sorted(SERVED))})."
        )
