from urllib.parse import parse_qs, urlsplit

import pytest
from botocore.stub import Stubber

from tests.s3_server import credentials
from tranches.delivery.destinations import Prefix


@pytest.mark.parametrize(
    ("endpoint", "start"),
    [
        (None, "https://deliveries.s3.eu-north-1.amazonaws.com/lab/a?"),
        ("http://localhost:9000", "http://localhost:9000/deliveries/lab/a?"),
    ],
)
def test_a_link_is_for_the_region_that_the_bucket_says_it_is_in(endpoint, start, monkeypatch):
    """Nothing is sent: the listing is stubbed, and a link is signed locally."""
    for name, value in credentials("admin").items():
        monkeypatch.setenv(name.upper(), value)
    prefix = Prefix("deliveries", "lab/", endpoint, region="us-east-1")
    with Stubber(prefix._client) as stub:
        headers = {"x-amz-bucket-region": "eu-north-1"}
        stub.add_response("list_objects_v2", {"ResponseMetadata": {"HTTPHeaders": headers}})
        link = prefix.link("a", 60)
    assert link.startswith(start)
    assert parse_qs(urlsplit(link).query)["X-Amz-Credential"][0].split("/")[2] == "eu-north-1"


@pytest.mark.parametrize(("endpoint", "when"), [(None, "when_supported"), ("http://localhost:9000", "when_required")])
def test_only_aws_gets_the_checksums_that_other_stores_refuse(endpoint, when, monkeypatch):
    for name, value in credentials("admin").items():
        monkeypatch.setenv(name.upper(), value)
    config = Prefix("deliveries", "lab/", endpoint, region="us-east-1")._client.meta.config
    assert (config.request_checksum_calculation, config.response_checksum_validation) == (when, when)
