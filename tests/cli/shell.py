"""A small questionnaire, and the command line run inside this process."""

import json
from pathlib import Path

from typer.testing import CliRunner

from interviewer.cli.app import app

VISIT = """\
title: Visit
questions:
  - {id: story, ask: "What happened?"}
  - {id: size, ask: "Which size?", options: [Small, Large]}
  - {id: count, ask: "How many?", type: integer, max: 20}
computed:
  double: count * 2
flags:
  - {id: many, level: urgent, when: count > 9, text: A lot of them}
closing: Goodbye now.
"""
REPLIES = "It broke\nLarge\n12\nyes\n"


class Shell:
    def __call__(self, *arguments, typed=None, status=0):
        result = CliRunner().invoke(app, arguments, input=typed, catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    def json(self, *arguments, **settings):
        return json.loads(self(*arguments, "--json", **settings).stdout)

    def error(self, *arguments, **settings):
        result = self(*arguments, status=2, **settings)
        assert result.stdout == ""
        return result.stderr

    def interview(self, replies=REPLIES, questionnaire="visit.yaml"):
        return self.json("run", questionnaire, "--replies", "-", typed=replies)

    def write(self, name, text):
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text(text, encoding="utf-8")
