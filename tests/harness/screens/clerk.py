"""Works the back office without a browser, by the labels on its pages."""

from urllib.parse import urlsplit

import lxml.html
from werkzeug.datastructures import MultiDict
from werkzeug.test import Client

from harness.environment import Environment
from harness.screens.office.app import back_office
from harness.screens.office.look import Look
from tests.harness.closes import TASK, write_folder

LOOK = Look("sidebar", "blue", (1280, 800), page_size=4)


def opened(folder):
    environment = Environment(folder)
    environment.reset()
    return environment


class Clerk:
    def __init__(self, folder, task=TASK, sign_in=True, environment=None):
        """`environment` is one that is open already."""
        self.environment = environment or opened(write_folder(folder / "task", task))
        self.client = Client(back_office(self.environment, LOOK))
        self.open("/")
        if sign_in:
            self.press("Sign in")

    def open(self, path, **options):
        self.response = self.client.open(path, follow_redirects=True, **options)
        self.page = lxml.html.fromstring(self.response.text)
        return self

    def follow(self, text):
        return self.open(self.page.xpath("//a[normalize-space()=$text]/@href", text=text)[0])

    def field(self, label):
        by_label = "//*[@aria-label=$label or @id=//label[normalize-space()=$label]/@for]"
        wrapped = "//label[normalize-space()=$label]/input"
        return next(each for each in self.page.xpath(f"{by_label}|{wrapped}", label=label) if each.get("name"))

    def press(self, text, values=()):
        """Fills in the fields by label, where True ticks a box, and sends the button's form."""
        for label, value in dict(values).items():
            setattr(self.field(label), "checked" if value is True else "value", value)
        (button,) = self.page.xpath("//button[normalize-space()=$text and not(@disabled)]", text=text)
        form = button.xpath("ancestor::form|//form[@id=$id]", id=button.get("form", ""))[0]
        sent = MultiDict(
            [*form.form_values(), *([(button.get("name"), button.get("value"))] * ("name" in button.attrib))]
        )
        address = urlsplit(form.action or self.response.request.url)
        if form.method == "GET":
            return self.open(address.path, query_string=sent)
        self.last_sent = {"path": address.path, "query_string": address.query, "method": "POST", "data": sent}
        return self.open(**self.last_sent)

    @property
    def text(self):
        return " ".join(self.page.text_content().split())

    @property
    def alert(self):
        return self.page.xpath("string(//*[@role='alert'])")

    @property
    def warning(self):
        return self.page.xpath("string(//*[@class='news'])")

    def rows(self, part="tbody"):
        return [[cell.text_content().strip() for cell in row] for row in self.page.xpath(f"//{part}/tr")]
