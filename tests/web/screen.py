"""Drives the page without a browser, through Streamlit's AppTest."""

import re
from html import unescape

from streamlit.testing.v1 import AppTest

from tests.web.serving import ROOT

TO_REVIEW = ("Yes", "A sore knee", "No", "Fever", "41")


class Screen:
    def __init__(self, **query):
        self.app = AppTest.from_file(str(ROOT / "app.py"), default_timeout=30)
        self.app.query_params.update(query)
        self.app.run()

    @property
    def html(self):
        assert not self.app.exception
        bodies = [element.proto.body for element in self.app.get("html")]
        return "\n".join(body for body in bodies if not body.startswith(("<style", "<script")))

    @property
    def text(self):
        return unescape(re.sub("<[^>]*>", " ", self.html))

    @property
    def asked(self):
        return unescape(re.sub("<[^>]*>", " ", self.html.split("asking newest")[1].split("</section>")[0]))

    @property
    def buttons(self):
        return [button.label for button in self.app.button]

    def click(self, label):
        self.app.button[self.buttons.index(label)].click().run()
        return self

    def again(self):
        self.app.run()
        return self

    def type(self, text):
        self.app.chat_input[0].set_value(text).run()
        return self


def after(desk, form, *replies):
    """The interview's id and its token, once it has had these replies."""
    interview_id = desk.engine.start(desk.questionnaires[form]).interview_id
    for reply in replies:
        desk.engine.reply(interview_id, reply)
    return interview_id, desk.engine.store.link(interview_id)


def value(desk, interview_id, question):
    return desk.engine.result(interview_id).answers[question].value
