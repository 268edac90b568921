"""One checked download, with progress and a plain error."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import pooch
import requests
from requests.adapters import HTTPAdapter
from urllib3.util import Retry

from semlens.base.progress import Progress, Transfer, silent
from semlens.errors import DownloadError

_TIMEOUT_SECONDS = 20
_CHUNK_BYTES = 1 << 18
# Only a busy server is asked again: a user with no network should hear of it at once.
_RETRY = Retry(
    status=5,
    status_forcelist=(429, 500, 502, 503, 504),
    backoff_factor=1,
    retry_after_max=60,
    raise_on_status=False,
    connect=0,
    read=False,
    other=0,
)
pooch.get_logger().setLevel("WARNING")


def download(url: str, target: Path, sha256: str | None, progress: Progress = silent) -> Path:
    """Fetch `url` to `target`. A failed or corrupt download leaves nothing behind."""
    downloader = partial(_stream, partial(progress, Transfer(f"Downloading {target.name}")))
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


def _stream(report: Callable[[int, int], None], url: str, path: str, _: object) -> None:
    """A downloader for pooch, whose own takes no session and so can't retry."""
    with requests.Session() as session, open(path, "wb") as file:
        for scheme in "http://", "https://":
            session.mount(scheme, HTTPAdapter(max_retries=_RETRY))
        with session.get(url, stream=True, timeout=_TIMEOUT_SECONDS) as response:
            response.raise_for_status()
            total = int(response.headers.get("Content-Length", 0))
            for chunk in response.iter_content(_CHUNK_BYTES):
                file.write(chunk)
                report(min(response.raw.tell(), total), total)  # as sent, so maybe compressed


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
