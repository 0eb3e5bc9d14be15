"""Who receives tranches, and where. Each is a `[customers.NAME]` table in the workspace's settings."""

import re
import tomllib
from collections.abc import Collection, Mapping
from pathlib import Path

import tomlkit
from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator

from books.problems import BadInput
from pipeline.workspace.atomic import write_private
from pipeline.workspace.errors import Refused
from pipeline.workspace.home import Workspace, suggest
from pipeline.workspace.settings import read_table
from tranches.delivery.bundles import WHOLE, Bundle, covered
from tranches.delivery.destinations import Destination, Folder, Prefix

MAX_LINK_HOURS = 168  # The longest that S3 honours a signed link.
# No `*`, `?` or `$`, which an IAM policy would read as a pattern.
_S3 = re.compile(r"(?i:s3)://([a-z0-9][a-z0-9.-]{2,62})((?:/[\w-][\w.=-]*)*)/*", re.ASCII)


class Customer(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    to: str
    bundles: list[Bundle] = Field(list(WHOLE), min_length=1)
    link_hours: float = Field(72, gt=0, le=MAX_LINK_HOURS)
    endpoint_url: str | None = Field(None, pattern=r"^https?://[^@\s]+$")
    region: str | None = None
    profile: str | None = None

    @field_validator("to")
    @classmethod
    def _folder_or_prefix(cls, to: str) -> str:
        if not (to := to.strip()) or (re.match(r"\w{2,}:/", to) and not _S3.fullmatch(to)):
            raise ValueError("give a folder, or s3://bucket/prefix with letters, digits and . _ - = in the prefix")
        return to

    def destination(self, home: Path) -> Destination:
        """A relative folder starts beside the workspace."""
        if s3 := _S3.fullmatch(self.to):
            return Prefix(s3[1], f"{s3[2]}/".lstrip("/"), self.endpoint_url, self.region, self.profile)
        return Folder(home.parent / Path(self.to).expanduser())


def read_customers(workspace: Workspace) -> dict[str, Customer]:
    return read_table(workspace, "customers", dict[str, Customer])


def how_to_add(workspace: Workspace, name: str) -> str:
    table = tomlkit.dumps({"customers": {name: {"to": f"deliveries/{name}"}}})
    command = suggest(workspace, "customers", "--add", name, "--to", "PLACE")
    return f"`{command}`, with a folder or an s3://bucket/prefix. Or add this to {workspace.settings_file}:\n\n{table}"


def add_customer(workspace: Workspace, name: str, given: Mapping[str, object]) -> Customer:
    """The rest of the settings file stays as it was written. Adding the same customer again changes nothing."""
    try:
        customer = Customer.model_validate(given)
    except ValidationError as error:
        raise BadInput("; ".join(f"{each['loc'][0]}: {each['msg']}" for each in error.errors())) from None
    with workspace.locked():
        customers, file = read_customers(workspace), workspace.settings_file
        if name in customers:
            if customers[name] != customer:
                raise BadInput(f"{name} is a customer already, with other settings. Change them in {file}.")
            return customer
        own_destination(name, {**customers, name: customer}, workspace)
        table = tomlkit.dumps({"customers": {name: customer.model_dump(exclude_unset=True)}})
        text = f"{file.read_text('utf-8-sig') if file.exists() else ''}\n{table}"
        try:
            tomllib.loads(text)
        except ValueError:
            raise BadInput(f"{file} lists its customers on one line. Add {name} there.") from None
        write_private(file, text)
    return customer


def refuse_withheld(name: str, customer: Customer, bundles: Collection[Bundle]) -> None:
    if withheld := sorted(set(bundles) - covered(customer.bundles)):
        raise Refused(f"{name} does not get {withheld[0]}. Its `bundles` in settings.toml say so.")


def own_destination(name: str, customers: Mapping[str, Customer], workspace: Workspace) -> Destination:
    """Refuses a place that another customer could read, or that holds the workspace or lies in it."""
    if name not in customers:
        known = f" It has: {', '.join(sorted(customers))}." if customers else ""
        raise BadInput(f"There is no customer {name}.{known} Next: {how_to_add(workspace, name)}")
    home = workspace.home
    destination = customers[name].destination(home)
    if destination.overlaps(Folder(home)):
        raise BadInput(f"The folder of {name} overlaps the private workspace. Give it a folder of its own.")
    for other, customer in customers.items():
        if other != name and destination.overlaps(customer.destination(home)):
            raise BadInput(f"The destinations of {name} and {other} overlap. Give each a place of its own.")
    return destination
