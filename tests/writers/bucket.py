"""A bucket of the server that scripts/with-s3 starts, and a relay before it that counts and misbehaves."""

import contextlib
import http.client
import http.server
import os
import pathlib
import tempfile
import threading
import time
import urllib.parse
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field


@dataclass
class Exchange:
    path: str
    headers: dict[str, str]
    at: float = field(default_factory=time.monotonic)
    size: int = 0


class Relay(http.server.ThreadingHTTPServer):
    """`fault` may answer a request with a status, or with "cut" to send half of the real reply."""

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.upstream = urllib.parse.urlsplit(os.environ["AWS_ENDPOINT_URL"]).netloc
        self.seen: list[Exchange] = []
        self.fault: Callable[[Exchange], int | str | None] = lambda _: None

    def objects_read(self) -> set[str]:
        return {urllib.parse.unquote(one.path).split("/", 2)[2] for one in self.seen if one.size and "?" not in one.path}


class Handler(http.server.BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: Relay

    def log_message(self, *_: object) -> None:
        pass

    def do_GET(self) -> None:
        exchange = Exchange(self.path, {name.lower(): value for name, value in self.headers.items()})
        self.server.seen.append(exchange)
        fault = self.server.fault(exchange)
        if isinstance(fault, int):
            self.send_error(fault)
            return
        with contextlib.closing(http.client.HTTPConnection(self.server.upstream)) as upstream:
            upstream.request("GET", self.path, headers=dict(self.headers))  # With our Host, which is signed.
            reply = upstream.getresponse()
            body = reply.read()
        exchange.size = len(body) if reply.status < 300 else 0
        self.send_response_only(reply.status)
        for name, value in reply.getheaders():
            if name.lower() not in ("transfer-encoding", "content-length"):
                self.send_header(name, value)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body[: len(body) // 2] if fault == "cut" else body)
        self.close_connection = fault == "cut"


@contextlib.contextmanager
def relay() -> Iterator[Relay]:
    """The program goes through it meanwhile."""
    with Relay() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        os.environ["AWS_ENDPOINT_URL"] = f"http://127.0.0.1:{server.server_port}"
        try:
            yield server
        finally:
            os.environ["AWS_ENDPOINT_URL"] = f"http://{server.upstream}"
            server.shutdown()


@contextlib.contextmanager
def bucket() -> Iterator[tuple[pathlib.Path, str]]:
    """Its folder, and its URL."""
    with tempfile.TemporaryDirectory(prefix="b", suffix="t", dir=os.environ["TIDEMARK_TEST_S3"]) as folder:
        yield pathlib.Path(folder), f"s3://{pathlib.Path(folder).name}"
