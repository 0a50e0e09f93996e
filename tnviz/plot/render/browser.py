"""Shows a page in the web browser without writing a file.

A temporary file could not be deleted, since nothing tells when the browser has read it.
"""

import secrets
import threading
import webbrowser
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

SECONDS_FOR_THE_BROWSER = 60
_ADVICE = 'To keep a figure, call its save("figure.html") or save("figure.png").'


def open_page(page: bytes) -> None:
    """Serve a page on loopback until the browser has it. Python does not exit before that."""
    path = f"/{secrets.token_urlsafe()}"  # which other users of this computer cannot guess
    is_done = threading.Event()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            if self.path != path:
                self.send_error(404)
                return
            self.send_response(200)
            self.send_header("Content-Type", "text/html; charset=utf-8")
            self.send_header("Content-Length", str(len(page)))
            self.end_headers()
            self.wfile.write(page)
            is_done.set()

        def log_message(self, *_: object) -> None:
            """Print nothing."""

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()

    def close_when_done() -> None:
        if not is_done.wait(SECONDS_FOR_THE_BROWSER):
            print(f"The web browser did not open the figures. {_ADVICE}")
        server.shutdown()
        server.server_close()

    if not webbrowser.open(f"http://127.0.0.1:{server.server_port}{path}"):
        print(f"No web browser was found. {_ADVICE}")
        is_done.set()
    threading.Thread(target=close_when_done, daemon=False).start()
