"""`semlens serve --embedded` in a frame on another site, as a Hugging Face Space shows it."""

import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect

from tests.browser.conftest import comes_up, free_port

# A public profile, without the models that a public server loads as it starts.
SERVE = """
from semlens.cli import main
from semlens.server import start_up
start_up.load_models = lambda *_: start_up.READY.set()
start_up.fetch_corpora = lambda *_: None
main()
"""


@pytest.fixture
def host_page(tmp_path):
    """A page on localhost that frames the app on 127.0.0.1. Browsers trust both as HTTPS."""
    port = free_port()
    flags = "--public", "--light", "--embedded", "--datasets", "probes", "--port", str(port)
    frame = f'<iframe src="http://127.0.0.1:{port}/Notebook" width="1200" height="850"></iframe>'

    class Host(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.send_header("Content-Type", "text/html")
            self.end_headers()
            self.wfile.write(frame.encode())

    with (
        ThreadingHTTPServer(("127.0.0.1", 0), Host) as host,
        subprocess.Popen([sys.executable, "-c", SERVE, "serve", *flags], env=os.environ) as app,
    ):
        threading.Thread(target=host.serve_forever, daemon=True).start()
        try:
            assert comes_up(app, port)
            yield f"http://localhost:{host.server_port}/"
        finally:
            app.terminate()
            host.shutdown()


def test_uploads_the_visit_and_copy_link_work_in_a_frame(page, host_page, tmp_path):
    notes = '[{"dataset": "probes", "pair": "bakery.negation", "text": "Framed."}]'
    (tmp_path / "notes.json").write_text(
        f'{{"format": "semlens-notebook", "version": 1, "notes": {notes}}}'
    )
    page.goto(host_page)
    app = page.frame_locator("iframe")
    app.locator("input[type=file]").set_input_files(tmp_path / "notes.json")
    app.get_by_role("button", name="Import", exact=True).click()
    expect(app.get_by_text("Imported. New notes: 1.")).to_be_visible()
    page.reload()
    expect(app.locator("table.noted")).to_contain_text("Framed.")
    app.get_by_role("button", name="Copy link").click()
    expect(app.get_by_role("button", name="Copied")).to_be_visible()
