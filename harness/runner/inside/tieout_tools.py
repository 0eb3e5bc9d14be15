#!/usr/bin/env python3
"""The close tools, for an agent under run.sh.

    tieout-tools list                 the tools and their JSON schemas
    tieout-tools TOOL [ARGUMENTS]     one call; the arguments are a JSON object, or - for standard input
    tieout-tools mcp                  an MCP server on standard input and output
    tieout-tools hand-in              of consecutive months: hands in submission.json, and receives the next month
    tieout-tools receive              brings task.md, ledger/ and files/ up to date, after close_period

The last two are run in the task's folder.
A call prints its reply, and exits 1 if it was refused. A picture is saved, and `png_file` says where.
In Python: `from tieout_tools import call`.
"""

import base64
import contextlib
import json
import os
import shutil
import socket
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

ARRIVED = "arrived"  # Beside this file. The harness writes there what may be seen now.
_MCP_VERSIONS = ("2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05")


def call(tool: str, /, **arguments: object) -> Any:
    """The reply, with `result` or `error`, and `arrived`, `done` and `png` (in base64) where they apply."""
    return _ask({"tool": tool, "arguments": arguments})


def tools() -> Any:
    return _ask({"tool": "list"})["tools"]


@contextlib.contextmanager
def socket_address(folder: Path) -> Iterator[str]:
    """A socket's path may have about 100 bytes, so a longer one goes through the folder's descriptor."""
    path, descriptor = str(folder / "socket"), os.open(folder, os.O_RDONLY)
    try:
        yield path if len(os.fsencode(path)) < 100 else f"/proc/self/fd/{descriptor}/socket"
    finally:
        os.close(descriptor)


def _ask(request: object) -> Any:
    # Beside this file, and not in a variable: MCP clients start their servers with a bare environment.
    with socket.socket(socket.AF_UNIX) as connection, socket_address(Path(__file__).resolve().parent) as address:
        connection.connect(address)
        connection.sendall(json.dumps(request, default=str).encode() + b"\n")
        return json.loads(connection.makefile("rb").readline())


def _mcp_answer(method: object, parameters: dict[str, Any]) -> dict[str, object]:
    if method == "initialize":
        asked = parameters.get("protocolVersion")
        result = {
            "protocolVersion": asked if asked in _MCP_VERSIONS else _MCP_VERSIONS[0],
            "capabilities": {"tools": {}},
            "serverInfo": {"name": "tieout", "version": "1"},
            "instructions": _ask({"tool": "list"})["instructions"],
        }
        return {"result": result}
    if method == "tools/list":
        listed = [
            {"name": tool["name"], "description": tool["description"], "inputSchema": tool["input_schema"]}
            | {"annotations": {"readOnlyHint": tool["read_only"]}}
            for tool in tools()
        ]
        return {"result": {"tools": listed}}
    if method == "tools/call":
        reply = _ask({"tool": parameters.get("name"), "arguments": parameters.get("arguments") or {}})
        pictures = [{"type": "image", "data": reply.pop("png"), "mimeType": "image/png"}] if "png" in reply else []
        content = [{"type": "text", "text": json.dumps(reply)}, *pictures]
        return {"result": {"content": content, "isError": "error" in reply}}
    return {"result": {}} if method == "ping" else {"error": {"code": -32601, "message": "Method not found"}}


def _bridge() -> None:
    """Speaks MCP without its SDK, which the sandbox does not have."""
    for line in sys.stdin.buffer:
        try:
            message = json.loads(line)
            if "id" not in message or "method" not in message:
                continue
            answer = {"id": message["id"], **_mcp_answer(message["method"], dict(message.get("params") or {}))}
        except (ValueError, TypeError):
            answer = {"id": None, "error": {"code": -32700, "message": "Give one JSON-RPC object a line"}}
        print(json.dumps({"jsonrpc": "2.0", **answer}), flush=True)


def _receive() -> None:
    _ask({"tool": "receive"})
    arrived = Path(__file__).resolve().with_name(ARRIVED)
    for path in filter(Path.is_file, arrived.rglob("*")):
        path.relative_to(arrived).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, path.relative_to(arrived))


def _hand_in(answer: Path) -> Any:
    """The file is renamed once it is taken, so that it cannot pass for the next month's."""
    try:
        arguments = json.loads(answer.read_bytes())
    except (OSError, ValueError) as error:
        return {"error": f"Nothing was handed in: {answer} cannot be read as JSON ({error})."}
    reply = _ask({"tool": "hand_in_month", "arguments": arguments})
    if result := reply.get("result"):
        answer.rename(f"submission-{result['locked']}.json")
        if not result["finished"]:
            _receive()
            Path("new_files.txt").write_text("".join(f"{path}\n" for path in result["new_files"]), "utf-8")
            result["new_files"] = f"{len(result['new_files'])}, listed in new_files.txt"
    return reply


def main(words: list[str]) -> int:
    if not 1 <= len(words) <= 2 or words[0] in ("-h", "--help"):
        print(__doc__, file=sys.stderr)
        return 2
    if words == ["mcp"]:
        _bridge()
        return 0
    if words[0] in ("hand-in", "receive") and (words[1:] or not Path("task.md").is_file()):
        print(f"Run {words[0]} in the folder that has task.md, with no arguments.", file=sys.stderr)
        return 2
    if words == ["receive"]:
        _receive()
        return 0
    try:
        arguments = json.loads(sys.stdin.read() if words[1] == "-" else words[1]) if words[1:] else {}
    except ValueError as error:
        print(f"The arguments are not JSON: {error}", file=sys.stderr)
        return 2
    request = {"tool": words[0], "arguments": arguments}
    reply = _hand_in(Path("submission.json")) if words == ["hand-in"] else _ask(request)
    if "png" in reply:
        with tempfile.NamedTemporaryFile(prefix="page-", suffix=".png", delete=False) as file:
            file.write(base64.b64decode(reply.pop("png")))
        reply["png_file"] = file.name
    print(json.dumps(reply))
    return int("error" in reply)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
