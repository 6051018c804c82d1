"""Fetching one file over HTTP or HTTPS."""

import os
import re
import ssl
import time
from base64 import b64encode
from collections.abc import Iterator
from contextlib import nullcontext, suppress
from email.utils import parsedate_to_datetime
from http.client import HTTPException, IncompleteRead
from pathlib import Path
from typing import Any
from urllib import request
from urllib.error import HTTPError
from urllib.parse import quote, unquote, urlsplit

import certifi
from rich import progress
from rich.console import Console

from hmm_pos._util.progress import has_terminal

DAMAGED = "the download is incomplete or damaged; try again"
_TIMEOUT = 30  # seconds without an answer
_BLOCK = 1 << 16  # bytes
_BUSY = (429, 500, 502, 503, 504)  # errors that may pass
_WAITS = (1, 2, 4)  # seconds before each further try, unless the server says how long
_LONGEST_WAIT = 120  # seconds; if the server asks for more, the download fails at once


class _Login(request.BaseHandler):
    """Sends the password in a URL to that URL's server, and to no other that it redirects to."""

    def __init__(self, url: str) -> None:
        self._url = urlsplit(url)

    def http_request(self, asked: request.Request) -> request.Request:
        url = self._url
        is_same_host = asked.host == url.netloc.rpartition("@")[2]
        if is_same_host and asked.type in (url.scheme, "https") and url.password is not None:
            login = unquote(f"{url.username}:{url.password}").encode("latin-1")
            asked.add_unredirected_header("Authorization", f"Basic {b64encode(login).decode()}")
        return asked

    https_request = http_request


def with_quoted_login(url: str) -> str:
    """The URL with any /, ? or # in its password escaped. The login ends at the last @."""
    return re.sub(r"(?<=//)[^/:]*:.*(?=@)", lambda login: quote(login[0], "%:"), url, count=1)


def download(url: str, path: Path) -> None:
    """Save `url` at `path`, with a progress bar on a terminal.

    Raises `HTTPError` if there is no such file, and `ConnectionError` for any other failure.
    """
    columns = progress.BarColumn(), progress.DownloadColumn(), progress.TransferSpeedColumn()
    bar = progress.Progress(*columns, console=Console(stderr=True))
    task = bar.add_task("", total=None)
    with open(path, "wb") as file, bar if has_terminal() else nullcontext():
        for block, size in _blocks(url):
            file.write(block)
            bar.update(task, advance=len(block), total=size)


def _blocks(url: str) -> Iterator[tuple[bytes, int | None]]:
    """Each block of the file, with the file's size if the server gives it."""
    try:
        with _response(url) as response:
            size = response.length
            while block := response.read(_BLOCK):
                yield block, size
    except HTTPError as error:
        if error.code == 404:
            raise
        fix = "check the mirror's password" if error.code in (401, 403) else "try later"
        raise ConnectionError(f"the server answered with the error {error.code}; {fix}") from None
    except (IncompleteRead, ConnectionResetError):
        raise ConnectionError(DAMAGED) from None
    except (OSError, HTTPException, ValueError):  # also a malformed URL or an untrusted certificate
        raise ConnectionError("the server cannot be reached; check the connection") from None
    if response.length:  # the bytes that were promised and have not come
        raise ConnectionError(DAMAGED)


def _response(url: str) -> Any:
    """Open a URL, and try again if its server is busy."""
    opener, parts, usual_waits = _opener(url), urlsplit(url), list(_WAITS)
    host, path = parts.netloc.rpartition("@")[2], quote(parts.path, "/%:@+,;=")
    while True:
        try:
            return opener.open(parts._replace(netloc=host, path=path).geturl(), timeout=_TIMEOUT)
        except HTTPError as error:
            error.close()
            asked = _seconds(error.headers.get("Retry-After", ""))
            if error.code not in _BUSY or not usual_waits or (asked or 0) > _LONGEST_WAIT:
                raise
            usual = usual_waits.pop(0)
            time.sleep(usual if asked is None else asked)


def _seconds(retry_after: str) -> float | None:
    """The wait that a Retry-After header gives, as a number or as a date."""
    with suppress(ValueError):
        return max(int(retry_after), 0)
    with suppress(ValueError):
        return max(parsedate_to_datetime(retry_after).timestamp() - time.time(), 0)
    return None


def _opener(url: str) -> request.OpenerDirector:
    """It trusts the system's certificates, and certifi's, as Python on macOS may have none."""
    context = ssl.create_default_context()
    bundle = os.environ.get("REQUESTS_CA_BUNDLE") or os.environ.get("CURL_CA_BUNDLE")
    if bundle and os.path.isdir(bundle):
        context.load_verify_locations(capath=bundle)
    else:
        context.load_verify_locations(bundle or certifi.where())
    proxies = request.getproxies()
    if "all" in proxies:
        proxies = dict.fromkeys(("http", "https"), proxies["all"]) | proxies
    handlers = _Login(url), request.ProxyHandler(proxies), request.HTTPSHandler(context=context)
    opener = request.build_opener(*handlers)
    opener.addheaders = [("User-Agent", "hmm_pos")]
    return opener
