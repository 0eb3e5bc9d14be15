"""Where one customer's bundles go: a folder, or a prefix in an S3 bucket."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any


class Unreachable(Exception):
    """The destination did not take the file. The message holds no credential."""


@dataclass(frozen=True)
class Folder:
    path: Path

    def overlaps(self, other: "Destination") -> bool:
        return isinstance(other, Folder) and _nested(self.path.resolve().parts, other.path.resolve().parts)

    def place(self, name: str) -> str:
        return str(self.path / name)

    def traces(self, name: str) -> list[str]:
        """Where a file may lie if its sending was cut short: whole, or in part."""
        return [self.place(name), str(_partial(self.path / name))]

    def check(self) -> None:
        try:
            self.path.mkdir(0o750, parents=True, exist_ok=True)
        except OSError as error:
            raise Unreachable(f"{self.path} cannot be made: {error.strerror}") from None

    def put(self, file: Path, name: str) -> None:
        target = self.path / name
        partial = _partial(target)
        try:
            target.parent.mkdir(exist_ok=True)
            shutil.copyfile(file, partial)
            partial.replace(target)
        except OSError as error:
            if partial.exists():
                partial.unlink()
            raise Unreachable(f"{target} cannot be written: {error.strerror}") from None

    def link(self, name: str, seconds: int) -> None:
        """A folder has no links: who may read it is up to its permissions."""


@dataclass(frozen=True)
class Prefix:
    bucket: str
    prefix: str  # Ends with a slash, so that `lab/` grants nothing under `lab-two/`.
    endpoint_url: str | None = None
    region: str | None = None
    profile: str | None = None

    def overlaps(self, other: "Destination") -> bool:
        """Whatever the endpoints, since one server may have several addresses."""
        if not isinstance(other, Prefix) or self.bucket != other.bucket:
            return False
        return self.prefix.startswith(other.prefix) or other.prefix.startswith(self.prefix)

    def place(self, name: str) -> str:
        return f"s3://{self.bucket}/{self.prefix}{name}"

    def traces(self, name: str) -> list[str]:
        """Nobody can read the parts of an unfinished upload."""
        return [self.place(name)]

    def check(self) -> None:
        self._bucket_region()

    def put(self, file: Path, name: str) -> None:
        with self._s3() as client:
            client.upload_file(str(file), self.bucket, self.prefix + name)

    def link(self, name: str, seconds: int) -> str:
        """An upload follows a redirect to the bucket's region. A link cannot, so it names that region and its host."""
        with self._s3() as client:
            addressing = "virtual" if _is_aws(client) else "auto"
            signer = self._connect(self._bucket_region(), s3={"addressing_style": addressing})
            where = {"Bucket": self.bucket, "Key": self.prefix + name}
            return str(signer.generate_presigned_url("get_object", Params=where, ExpiresIn=seconds))

    def read_policy(self) -> dict[str, object]:
        """The IAM policy for the customer's own credentials: it lists and reads this prefix, and nothing else."""
        bucket = f"arn:aws:s3:::{self.bucket}"
        objects, within = f"{bucket}/{self.prefix}*", {"StringLike": {"s3:prefix": [f"{self.prefix}*"]}}
        return {
            "Version": "2012-10-17",
            "Statement": [
                {"Effect": "Allow", "Action": ["s3:GetObject"], "Resource": [objects]},
                # AWS holds a listing against the bucket, and SeaweedFS against the prefix.
                {"Effect": "Allow", "Action": ["s3:ListBucket"], "Resource": [bucket, objects], "Condition": within},
            ],
        }

    def _bucket_region(self) -> str | None:
        with self._s3() as client:
            listing = client.list_objects_v2(Bucket=self.bucket, Prefix=self.prefix, MaxKeys=1)
        return listing["ResponseMetadata"]["HTTPHeaders"].get("x-amz-bucket-region") or self.region

    @contextmanager
    def _s3(self) -> Iterator[Any]:
        try:
            from boto3.exceptions import Boto3Error
            from botocore.exceptions import BotoCoreError, ClientError
        except ImportError:
            raise Unreachable("S3 needs boto3: install tieout with its `s3` extra") from None
        try:
            yield self._client
        except (Boto3Error, BotoCoreError, ClientError) as error:
            raise Unreachable(f"{self.place('')}: {error}") from None

    @cached_property
    def _client(self) -> Any:
        """Several other stores refuse the checksums that boto3 adds. A profile may also name such a store."""
        if _is_aws(client := self._connect(self.region)):
            return client
        return self._connect(
            self.region, request_checksum_calculation="when_required", response_checksum_validation="when_required"
        )

    def _connect(self, region: str | None, **options: object) -> Any:
        import boto3
        from botocore.config import Config

        config = Config(signature_version="s3v4", connect_timeout=10, retries={"mode": "standard"}, **options)
        session = boto3.Session(profile_name=self.profile, region_name=region)
        return session.client("s3", endpoint_url=self.endpoint_url, config=config)


Destination = Folder | Prefix


def _is_aws(client: Any) -> bool:
    return bool(client.meta.endpoint_url.endswith(".amazonaws.com"))


def _partial(target: Path) -> Path:
    return target.with_name(f".{target.name}.partial")


def _nested(one: tuple[str, ...], other: tuple[str, ...]) -> bool:
    return one[: len(other)] == other[: len(one)]
