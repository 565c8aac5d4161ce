"""The servers that these tests start, all on loopback: ours, and a stand-in for a web host."""

import subprocess
import sys
import tempfile
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

import httpx2

WITHOUT_SOLVER = "import sys; sys.modules['numpy'] = None; from blackjack.cli import main; main()"


class Command:
    """`blackjack serve` or `blackjack preview`, running on a free port until the block ends."""

    def __init__(self, name, *options, port=0, solver=True, **popen):
        """A server without the `solver` does not spend seconds on loading it."""
        program = ["-m", "blackjack"] if solver else ["-c", WITHOUT_SOLVER]
        self._errors = tempfile.TemporaryFile("w+")  # noqa: SIM115
        self.process = subprocess.Popen(
            [sys.executable, *program, name, "--no-open", f"--port={port}"]
            + [str(option) for option in options],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._errors,
            text=True,
            **popen,
        )
        words = (word for line in self.process.stdout for word in line.split())
        self.url = next((word for word in words if "http://" in word), None)
        assert self.url, self.errors()
        self.port = urlsplit(self.url).port

    def errors(self):
        self._errors.seek(0)
        return self._errors.read()

    def __enter__(self):
        return self

    def __exit__(self, *raised):
        with self.process, self._errors:
            self.process.kill()


serve = partial(Command, "serve")
serve_plainly = partial(serve, solver=False)


class Player:
    """A browser without the page: it keeps a cookie, and quotes the latest move number."""

    def __init__(self, url):
        self.client = httpx2.Client(trust_env=False, timeout=60)
        self.open_table(url)

    def open_table(self, url):
        self.url = url
        self.page = self.client.post(f"{url}api/table", json={}).json()
        return self.page

    def send(self, *commands, **request):
        for each in [{"command": command} for command in commands] or [request]:
            body = {"move": self.page["move"], **each}
            answer = self.client.post(f"{self.url}api/move", json=body).json()
            if "error" not in answer:
                self.page = answer
        return answer


@contextmanager
def web_host(folder, headers=None):
    """A plain host of static files. `headers` are added to each response, and may be changed."""

    class Handler(SimpleHTTPRequestHandler):
        def end_headers(self):
            for name, value in (headers or {}).items():
                self.send_header(name, value)
            super().end_headers()

        def log_message(self, *message):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=folder)) as host:
        threading.Thread(target=host.serve_forever, args=[0.05], daemon=True).start()
        try:
            yield f"http://127.0.0.1:{host.server_port}/"
        finally:
            host.shutdown()
