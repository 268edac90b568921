"""One checked download, with progress and a plain error."""

from pathlib import Path

import pooch
import requests

from semlens.base.progress import Progress, silent
from semlens.errors import DownloadError

_TIMEOUT_SECONDS = 20
pooch.get_logger().setLevel("WARNING")


class _Bar:
    """The progress bar interface that pooch expects."""

    def __init__(self, task: str, progress: Progress) -> None:
        self.task, self.progress, self.total, self.done = task, progress, 0, 0

    def update(self, amount: int) -> None:
        self.done += amount
        # pooch counts whole chunks, and so overshoots. A total of 0 means that it is unknown.
        self.progress(self.task, min(self.done, self.total), self.total)

    def reset(self) -> None:
        self.done = 0

    def close(self) -> None:
        """Nothing to release."""


def download(url: str, target: Path, sha256: str | None, progress: Progress = silent) -> Path:
    """Fetch `url` to `target`. A failed or corrupt download leaves nothing behind."""
    downloader = pooch.HTTPDownloader(
        progressbar=_Bar(f"Downloading {target.name}", progress),
        chunk_size=1 << 18,
        timeout=_TIMEOUT_SECONDS,
    )
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        pooch.retrieve(url, sha256, fname=target.name, path=target.parent, downloader=downloader)
    except requests.RequestException as error:
        raise DownloadError(f"could not download {url}: {_cause(error)}") from error
    except OSError as error:
        raise DownloadError(f"could not save {target}: {error.strerror or error}") from error
    except ValueError as error:
        raise DownloadError(f"{url} does not match its checksum, so it was not kept") from error
    return target


def _cause(error: requests.RequestException) -> str:
    if isinstance(error, requests.HTTPError) and error.response is not None:
        return f"the server answered {error.response.status_code} {error.response.reason}"
    if isinstance(error, requests.exceptions.SSLError):
        return "no secure connection could be made; the server's certificate may not be trusted"
    if isinstance(error, requests.exceptions.ChunkedEncodingError):
        return "the connection broke off"
    if isinstance(error, requests.ReadTimeout):
        return f"the server did not answer within {_TIMEOUT_SECONDS} seconds"
    if isinstance(error, ValueError):
        return "that is no valid address"
    return "no connection to the server"
