"""Books that grow by the month, and ports and a webhook receiver on loopback. Every name here is invented."""

import contextlib
import json
import socket
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

from harness.tranche import read_records
from tests.conftest import TRANCHE
from tests.ledgers import HEADER

PARTIES = {"Orsolt Estates": "Expenses:Rent", "Quillon Paper": "Expenses:Supplies", "Vantrell Foods": "Expenses:Meals"}


def books(*months, extra_cents=0, parties=PARTIES):
    """A table with six payments in each of these months of 2024."""
    rows = []
    for month in months:
        for number, (party, account) in enumerate([*parties.items()] * 2):
            amount = f"{(12345 + 7919 * number + 1013 * month + extra_cents) / 100:.2f}"
            head = f"{month}-{number},2024-{month:02}-{6 + 3 * number:02}"
            rows += [f"{head},{account},{party},payment,{amount},\n", f"{head},Assets:Bank,{party},payment,,{amount}\n"]
    return HEADER + "".join(rows)


def add(tieout, text, *flags, name="Zephrine Works"):
    """Returns the operator's token."""
    return tieout("add", name, tieout.file(text, "books.csv"), "--consent", "test data", "--json", *flags).json[
        "operator"
    ]


def set_for(tieout, token, line):
    file = tieout.home / "operators" / token / "operator.toml"
    kept = [old for old in file.read_text().splitlines() if not old.startswith(line.partition("=")[0] + "=")]
    file.write_text("\n".join([line, *kept]))


def sources(folder):
    return {(record.source.operator, record.source.period) for record in read_records(folder / "graders")}


def free_ports(count):
    with contextlib.ExitStack() as stack:
        return [stack.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1] for _ in range(count)]


@contextlib.contextmanager
def webhook(statuses=()):
    """Yields its address, and the list of the notices that it took. It answers first with `statuses`, then with 200."""
    notices, answers = [], list(statuses)

    class Receiver(BaseHTTPRequestHandler):
        def do_POST(self):
            notice = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            status = answers.pop(0) if answers else 200
            if status == 200:
                notices.append(notice)
            self.send_response(status)
            self.end_headers()

        def log_message(self, *args):
            pass

    with HTTPServer(("127.0.0.1", 0), Receiver) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/hook", notices
        finally:
            server.shutdown()


def build_result(tieout):
    """Less its times."""
    text = (tieout.home / "builds" / TRANCHE / "result.json").read_text()
    return json.loads(text, object_hook=lambda found: {k: v for k, v in found.items() if k not in ("at", "seconds")})
