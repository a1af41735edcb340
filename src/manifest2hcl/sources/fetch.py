"""Download one manifest, within limits on time and size."""

import gzip
import http.client
import re
import time
import urllib.error
import urllib.parse
import urllib.request
import zlib
from io import BytesIO

from manifest2hcl import __version__
from manifest2hcl.core import limits
from manifest2hcl.core.findings import Failure
from manifest2hcl.sources.find import unreadable

_GZIP_MAGIC = b"\x1f\x8b"


def fetch(url: str) -> tuple[str, bytes]:
    """The name for messages, and the content."""
    advice = "Check the address. It must give the raw file, not a page that shows it."
    try:
        data = _download(_as_ascii(url))
    except urllib.error.HTTPError as error:
        # Its own text may quote the target of a redirect, token and all.
        problem = f"the server answers {error.code} {http.client.responses.get(error.code, '')}".rstrip()
    except (http.client.InvalidURL, ValueError):
        problem = "this is not a valid address, or has a user name in it"
    except (OSError, EOFError, zlib.error, http.client.HTTPException) as error:
        problem = f"cannot download it: {getattr(error, 'reason', error)}"
    else:
        if not data[:1000].lstrip().lower().startswith((b"<!doctype", b"<html", b"<head", b"<!--")):
            return without_credentials(url), data
        problem = "this is an HTML page, not a manifest"
    raise Failure(unreadable(without_credentials(url), problem, advice))


def without_credentials(url: str) -> str:
    """A password may hold any character, so all that could be one is cut, and so is the query."""
    scheme, _, rest = url.partition("://")
    authority = re.split("[/?#]", rest)[0]
    if "@" in rest and ("@" in authority or ":" in authority):
        before, _, rest = rest.rpartition("@")
        if "?" in before:
            rest = "..."  # Either side may be the secret.
    return f"{scheme}://{re.split('[?#]', rest)[0]}"


def _as_ascii(url: str) -> str:
    parts = urllib.parse.urlsplit(url)
    if parts.username is not None or parts.port == 0:  # Reading the port also refuses one that is no number.
        raise ValueError
    host = parts.netloc.encode("idna").decode()
    return urllib.parse.quote(parts._replace(netloc=host).geturl(), safe="%/:?#[]@!$&'()*+,;=")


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
    if data.startswith(_GZIP_MAGIC):
        return gzip.GzipFile(fileobj=BytesIO(data)).read(limits.MAX_BYTES + 1)
    return bytes(data)
