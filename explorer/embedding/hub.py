"""Finding a model's original files, and downloading them if need be. Runs in the child."""

import ssl
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath

from huggingface_hub import HfApi, snapshot_download
from huggingface_hub.errors import GatedRepoError, HfHubHTTPError, HFValidationError, LocalEntryNotFoundError

from explorer.embedding.model import DEFAULT_MODEL, require_unchanged
from explorer.errors import ModelUnavailable

_SETTINGS = ["*.json", "*.txt", "*.model", "*.codes", "*.jinja"]
_OTHER_RUNTIMES = ["onnx/*", "openvino/*", "coreml/*"]


def locate(name: str, revision: str | None) -> tuple[Path, str]:
    """The folder that holds the model, and its revision. The network is used only if the hub's cache lacks it."""
    if Path(name).is_absolute():
        assert revision is not None
        require_unchanged(name, revision)
        return Path(name), revision
    try:
        folder = _cached(name, revision) or _download(name, revision)
    except Exception as error:  # the hub's client lets its HTTP library's own errors through
        raise ModelUnavailable(_explain(error, name, revision)) from error
    return folder, folder.name


def _cached(name: str, revision: str | None) -> Path | None:
    with suppress(LocalEntryNotFoundError):
        folder = _snapshot(name, revision, [], local=True)
        if any(folder.rglob("*.safetensors")) or any(folder.rglob("pytorch_model*.bin")):
            return folder
    return None


def _download(name: str, revision: str | None) -> Path:
    # Asked first because it fails at once, where a download would retry for minutes.
    listing = HfApi().model_info(name, revision=revision, timeout=10)
    files = [PurePosixPath(sibling.rfilename) for sibling in listing.siblings or []]
    safe = [file for file in files if file.suffix == ".safetensors"]
    pickled = [file for file in files if file.match("pytorch_model*.bin")]
    weights = safe + [file for file in pickled if all(file.parent != other.parent for other in safe)]
    # Weights come last, so that their presence means a whole download.
    _snapshot(name, revision, [], local=False)
    return _snapshot(name, revision, [str(file) for file in weights], local=False)


def _snapshot(name: str, revision: str | None, weights: list[str], *, local: bool) -> Path:
    wanted = _SETTINGS + weights
    return Path(
        snapshot_download(
            name, revision=revision, allow_patterns=wanted, ignore_patterns=_OTHER_RUNTIMES, local_files_only=local
        )
    )


def _explain(error: Exception, name: str, revision: str | None) -> str:
    if any(isinstance(cause, GatedRepoError) for cause in _causes(error)):
        return (
            f"The model {name} is gated: its owner decides who may download it.\n"
            f"Ask for access at https://huggingface.co/{name}, then set HF_TOKEN to a token of that account."
        )
    if any(isinstance(cause, ssl.SSLCertVerificationError) for cause in _causes(error)):
        return (
            f"Cannot download the model {name}: the hub's certificate is not trusted.\n"
            "If your network inspects HTTPS, set SSL_CERT_FILE to the file that holds its certificate."
        )
    refused = isinstance(error, HfHubHTTPError) and error.response.status_code in (401, 403, 404)
    if refused and revision:
        return (
            f"The Hugging Face hub does not offer {name} at revision {revision[:12]}, which this index was built with."
            "\nEmbed the papers again: run reindex, and name a model."
        )
    if refused or isinstance(error, HFValidationError):
        return (
            f"{name} is neither a folder nor a model that the Hugging Face hub offers.\n"
            f"Give fast, best, multilingual or a full name such as {DEFAULT_MODEL}. A private one needs HF_TOKEN."
        )
    cause = error.strerror if isinstance(error, OSError) and error.strerror else "the Hugging Face hub did not answer"
    return f"Cannot download the model {name}: {cause}.\nTry again when online, or name a folder that holds it."


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    """An error and those that led to it. The hub's client wraps some in a general "not found"."""
    while error is not None:
        yield error
        error = error.__cause__ or error.__context__
