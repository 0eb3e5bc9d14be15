"""Runs a model's commands in the sandbox, and opens its pictures there: one JSON line each way, until the socket ends.

Pictures need Pillow, which the harness has.
"""

import base64
import io
import json
import os
import signal
import socket
import subprocess
import tempfile
from pathlib import Path

SOCKET = "socket"  # Beside this file.
_OUTPUT_BYTES = 30_000
_LONGEST_SIDE, _MOST_PICTURE_BYTES = 2000, 3 * 2**20  # Model providers refuse larger pictures.


def _run(command: str, seconds: int) -> dict[str, str]:
    # The output goes to a file, so that a job left in the background holds nothing up.
    with tempfile.NamedTemporaryFile() as script, tempfile.TemporaryFile() as output:
        Path(script.name).write_bytes(command.encode(errors="replace"))
        process = subprocess.Popen(
            ["bash", script.name], stdin=subprocess.DEVNULL, stdout=output, stderr=output, start_new_session=True
        )
        try:
            ending = f"[exit status {status}]" if (status := process.wait(seconds)) else ""
        except subprocess.TimeoutExpired:
            os.killpg(process.pid, signal.SIGKILL)
            process.wait()
            ending = f"[stopped after {seconds} seconds]"
        file, half = output.fileno(), _OUTPUT_BYTES // 2
        size, shown = os.fstat(file).st_size, os.pread(file, _OUTPUT_BYTES, 0)
        if size > _OUTPUT_BYTES:
            gap = f"\n[{size - _OUTPUT_BYTES:,} bytes are left out here]\n".encode()
            shown = shown[:half] + gap + os.pread(file, half, size - half)
    return {"text": shown.decode(errors="replace") + ending or "[no output]"}


def _picture(path: str) -> dict[str, str]:
    from PIL import Image, ImageOps

    if not Path(path).is_file():
        return {"text": "There is no such file."}
    with Image.open(path) as opened:
        picture = ImageOps.exif_transpose(opened).convert("RGB")
    picture.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE))
    picture.save(file := io.BytesIO(), "PNG")
    if file.tell() > _MOST_PICTURE_BYTES:
        picture.quantize().save(file := io.BytesIO(), "PNG")
    return {"text": path, "png": base64.b64encode(file.getvalue()).decode()}


def main() -> None:
    with socket.socket(socket.AF_UNIX) as connection:
        connection.connect(f"/proc/self/fd/{os.open(Path(__file__).parent, os.O_RDONLY)}/{SOCKET}")
        for line in connection.makefile("rb"):
            request = json.loads(line)
            try:
                reply = _run(**request) if "command" in request else _picture(**request)
            except Exception as error:  # noqa: BLE001 - such as a full disk, or a file that is no picture
                reply = {"text": f"This failed: {error}"}
            connection.sendall(json.dumps(reply).encode() + b"\n")


if __name__ == "__main__":
    main()
