"""Download one manifest, within limits on time and size."""

import http.client
import time
import urllib.error
import urllib.request

from manifest2hcl import __version__
from manifest2hcl.core import limits
from manifest2hcl.core.findings import Failure
from manifest2hcl.sources.find import unreadable


def fetch(url: str) -> tuple[str, bytes]:
    """The name for messages, and the content."""
    scheme, _, rest = url.partition("://")
    host, slash, path = rest.partition("?")[0].partition("/")
    name = f"{scheme}://{host.rpartition('@')[2]}{slash}{path}"  # A password or token stays out of messages.
    advice = "Check the address. It must give the raw file, not a page that shows it."
    try:
        if "@" in host:
            raise ValueError("a user name in the address is not supported")
        data = _download(url)
    except urllib.error.HTTPError as error:
        problem = f"the server answers {error.code} {error.reason}"
    except http.client.InvalidURL:
        problem = "this is not a valid address"
    except (OSError, ValueError, http.client.HTTPException) as error:
        problem = f"cannot download it: {getattr(error, 'reason', error)}"
    else:
        if not data[:1000].lstrip().lower().startswith((b"<!doctype", b"<html", b"<head", b"<!--")):
            return name, data
        problem = "this is an HTML page, not a manifest"
    raise Failure(unreadable(name, problem, advice))


def _download(url: str) -> bytes:
    deadline = time.monotonic() + limits.URL_SECONDS
    request = urllib.request.Request(url, headers={"User-Agent": f"manifest2hcl/{__version__}"})
    data = bytearray()
    with urllib.request.urlopen(request, timeout=limits.URL_SECONDS) as response:
        while len(data) <= limits.MAX_BYTES and (chunk := response.read1(2**20)):
            data += chunk
            if time.monotonic() > deadline:
                raise TimeoutError(f"it takes longer than the limit of {limits.URL_SECONDS} s")
        # Half a stream still parses, and would drop the other half's objects.
        if response.length and len(data) <= limits.MAX_BYTES:
            raise ConnectionError("the download ended early")
    return bytes(data)
