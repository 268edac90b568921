"""A small file server on loopback, for tests of downloads."""

import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from unittest import mock
from urllib.parse import unquote


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        name = unquote(self.path[1:])
        self.server.requests.append(name)
        if self.server.refusals.get(name):
            self.send_response(self.server.refusals[name].pop(0))
            self.send_header("Retry-After", "0")
            self.end_headers()
            return
        if name not in self.server.files:
            self.send_error(404)
            return
        content = self.server.files[name]
        self.send_response(200)
        if (length := self.server.lengths.get(name, len(content))) is not None:
            self.send_header("Content-Length", str(length))
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *arguments):
        """Keep the tests' output clean."""


@contextmanager
def serving():
    """Serve `.files` at `.url`, and log `.requests`.

    `.lengths` overrides an announced length, and `.refusals` lists the statuses that come first.
    """
    with (
        HTTPServer(("127.0.0.1", 0), _Handler) as server,
        mock.patch.dict("os.environ", no_proxy="127.0.0.1"),
    ):
        server.files, server.lengths, server.refusals, server.requests = {}, {}, {}, []
        server.url = f"http://127.0.0.1:{server.server_port}"
        thread = threading.Thread(target=server.serve_forever, args=(0.01,))
        thread.start()
        try:
            yield server
        finally:
            server.shutdown()
            thread.join()
