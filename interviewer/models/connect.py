"""From a user's choice of model to a `Model`."""

import sys
from typing import TYPE_CHECKING

from interviewer.base.errors import ModelError
from interviewer.models.door import Model

if TYPE_CHECKING:
    from langchain_core.language_models import BaseChatModel


def connect(model: "str | BaseChatModel | None") -> Model | None:
    """The model to read replies with, or None for rules alone. No prompt is sent and nothing is loaded yet.

    Raises ModelError for a model that runs in a cloud, or that a running server does not have.
    """
    if model is None:
        return None
    return _named(model.strip()) if isinstance(model, str) else _given(model)


def _named(name: str) -> Model | None:
    if name.lower() == "none":
        return None

    from interviewer.models import catalog, choice
    from interviewer.models.host import ollama_host
    from interviewer.models.local import OllamaModel

    host = ollama_host()
    if name.lower() not in {"auto", ""}:
        return OllamaModel(name, host)
    try:
        best = choice.best(host, catalog.installed(host))
    except ModelError:
        return None
    return OllamaModel(best, host) if best else None


def _given(chat: "BaseChatModel") -> Model:
    from langchain_core.language_models import BaseChatModel

    from interviewer.models.foreign import ForeignModel
    from interviewer.models.host import ollama_host
    from interviewer.models.local import OllamaModel

    if not isinstance(chat, BaseChatModel):
        raise ModelError(f"The model must be a name, None or a LangChain chat model, not {type(chat).__name__}.")
    # Nobody can hold a ChatOllama without having imported its slow package.
    package = sys.modules.get("langchain_ollama")
    if package is None or not isinstance(chat, package.ChatOllama):
        return ForeignModel(chat)
    client_options = {**(chat.client_kwargs or {}), **(chat.async_client_kwargs or {})}
    load_options = {
        key: value for key in ("num_ctx", "num_gpu", "num_thread") if (value := getattr(chat, key)) is not None
    }
    return OllamaModel(chat.model, ollama_host(chat.base_url), client_options, load_options)
