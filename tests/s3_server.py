"""A real S3 server on loopback: SeaweedFS, with one administrator and any number of readers."""

import contextlib
import json
import subprocess
import time

import boto3
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError

from tests.pipeline.operating import free_ports

BUCKET = "deliveries"


def credentials(name):
    return {"aws_access_key_id": f"{name}-id", "aws_secret_access_key": f"{name}-secret"}


def client(endpoint, name, service="s3"):
    config = Config(retries={"total_max_attempts": 1}, proxies={}, read_timeout=30)
    return boto3.client(service, endpoint_url=endpoint, region_name="us-east-1", config=config, **credentials(name))


@contextlib.contextmanager
def s3_server(folder, port, policies):
    """`policies` gives each reader's IAM policy. Yields once the bucket takes objects."""

    def identity(name, **rights):
        return {"name": name, "credentials": [{"accessKey": f"{name}-id", "secretKey": f"{name}-secret"}], **rights}

    folder.mkdir()
    identities = [identity("admin", actions=["Admin"]), *(identity(name, policyNames=[name]) for name in policies)]
    (folder / "s3.json").write_text(json.dumps({"identities": identities}))
    listeners = [f"{part}.port{kind}" for part in ("master", "volume", "filer") for kind in ("", ".grpc")]
    ports = dict(zip([*listeners, "s3.port.grpc"], [p for p in free_ports(8) if p != port], strict=False))
    command = [
        *("weed", "server", f"-dir={folder}", "-ip=127.0.0.1", "-ip.bind=127.0.0.1", "-master.telemetry=false"),
        *("-master.peers=none", "-master.volumeSizeLimitMB=16", "-volume.max=32", "-volume.minFreeSpace=0"),
        *(
            "-s3",
            "-s3.iam.readOnly=false",
            f"-s3.port={port}",
            "-s3.port.iceberg=0",
            f"-s3.config={folder / 's3.json'}",
        ),
        *(f"-{name}={number}" for name, number in ports.items()),
    ]
    with (folder / "log").open("w") as log, subprocess.Popen(command, cwd=folder, stdout=log, stderr=log) as server:
        try:
            _await_bucket(client(f"http://127.0.0.1:{port}", "admin"), server, folder / "log")
            iam = client(f"http://127.0.0.1:{port}", "admin", "iam")
            for name, policy in policies.items():
                iam.create_policy(PolicyName=name, PolicyDocument=json.dumps(policy))
            yield
        finally:
            server.kill()


def _await_bucket(admin, server, log):
    deadline = time.monotonic() + 120
    while server.poll() is None and time.monotonic() < deadline:
        with contextlib.suppress(BotoCoreError, ClientError):
            if not admin.list_buckets().get("Buckets"):
                admin.create_bucket(Bucket=BUCKET)
            admin.put_object(Bucket=BUCKET, Key="ready", Body=b"ready")
            return
        time.sleep(0.3)
    raise AssertionError(log.read_text()[-3000:])
