"""Several servers behind nginx, with the very configuration that the manual gives."""

import re
import subprocess
from contextlib import ExitStack, contextmanager
from pathlib import Path
from urllib.parse import urlsplit

from tests.browser.driving import free_port, started, wait_for_answer

_GUIDE = Path(__file__).parents[2] / "docs/server.md"


@contextmanager
def behind_nginx(command, folder, **environment):
    """The proxy's address, and the processes of the two servers, which share `folder`."""
    with ExitStack() as stack:
        servers = [stack.enter_context(started(command, folder, **environment)) for _ in range(2)]
        site = re.search(r"```nginx\n(.*?)```", _GUIDE.read_text("utf-8"), re.S)[1]
        for usual, (address, _) in zip((8502, 8503), servers, strict=True):
            site = site.replace(f":{usual};", f":{urlsplit(address).port};")
        site = site.replace("listen 8501", f"listen 127.0.0.1:{(port := free_port())}")
        kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        places = "".join(f"{kind}_temp_path {kind};" for kind in kinds)
        # Both logs are on, as in the nginx.conf that a distribution installs.
        Path(folder, "nginx.conf").write_text(
            "daemon off; master_process off; pid nginx.pid; error_log error.log info;"
            "events { worker_connections 768; }"
            f"http {{ access_log access.log; {places} {site} }}"
        )
        proxy = subprocess.Popen(["nginx", "-p", folder, "-c", "nginx.conf", "-e", "stderr"])
        stack.enter_context(proxy)
        stack.callback(proxy.kill)
        wait_for_answer(address := f"http://127.0.0.1:{port}", proxy)
        yield address, [process for _, process in servers]
