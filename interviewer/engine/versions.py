"""The versions of questionnaires that one engine's interviews run on."""

from functools import lru_cache
from weakref import WeakValueDictionary

from interviewer.interview.archive import Archive
from interviewer.questionnaire.schema import Questionnaire
from interviewer.storage import definitions


class Versions:
    def __init__(self, archive: Archive) -> None:
        self._archive = archive
        self._loaded: WeakValueDictionary[str, Questionnaire] = WeakValueDictionary()
        self.get = lru_cache(maxsize=64)(self._restore)
        definitions.separate(archive.store.database)

    def register(self, questionnaire: Questionnaire) -> Questionnaire:
        """Store its version, and give it with the id that its interviews have in this database."""
        known = self._loaded.get(questionnaire.version)
        if known is None or (known.folder, known.id_from) != (questionnaire.folder, questionnaire.id_from):
            known = definitions.register(self._archive.store.database, questionnaire)
            self._loaded[questionnaire.version] = known
        return questionnaire if questionnaire.id == known.id else known

    def _restore(self, version: str) -> Questionnaire:
        """One that was loaded from its file is preferred, since only it knows its folder."""
        return self._loaded.get(version) or self._archive.questionnaire(version)
