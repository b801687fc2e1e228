"""A FHIR R4 Bundle with a QuestionnaireResponse for each interview."""

import json
from typing import BinaryIO

from interviewer.exports.dataset import Dataset
from interviewer.exports.fhir.outline import Outline
from interviewer.exports.fhir.response import Response


def write(dataset: Dataset, file: BinaryIO) -> None:
    outlines: dict[str, Outline] = {}
    file.write(b'{"resourceType": "Bundle", "type": "collection"')
    for position, (_, session) in enumerate(dataset.read()):
        questionnaire = session.questionnaire
        if questionnaire.version not in outlines:
            outlines[questionnaire.version] = Outline(questionnaire)
        entry = Response(session, dataset.hidden(questionnaire)).entry(outlines[questionnaire.version].root)
        file.write(b",\n" if position else b', "entry": [\n')  # FHIR allows no empty list.
        file.write(json.dumps(entry, ensure_ascii=False).encode("utf-8", "replace"))
    file.write(b"\n]}\n" if dataset.size else b"}\n")
