import doctest
import re
import subprocess
import sys
import tomllib
from pathlib import Path

from tnviz.networks import network

ROOT = Path(__file__).parents[1]


def test_the_package_does_not_import_streamlit():
    script = """
import sys
from tnviz import *
from tnviz.plot import *
lesson("outer").to_bytes("html")
print("streamlit" in sys.modules)
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "False"


def test_no_module_hides_the_public_function_of_its_name():
    script = "import tnviz.plot.edges; print(callable(tnviz.plot.edges))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "True"


def test_the_examples_in_the_docs_give_what_they_show():
    text = "".join(page.read_text("utf-8") for page in sorted(ROOT.glob("docs/*.md")))
    examples = re.findall(r"```pycon\n(.*?)```", text, re.S)
    page = doctest.DocTestParser().get_doctest("\n".join(examples), {}, "docs", None, 0)
    for result in (
        doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE).run(page),
        doctest.testmod(network),
    ):
        assert result.attempted > 0
        assert result.failed == 0


def test_the_app_stays_on_loopback_and_sends_no_statistics():
    config = tomllib.loads((ROOT / ".streamlit/config.toml").read_text("utf-8"))
    assert config["server"]["address"] == "127.0.0.1"
    assert config["browser"]["gatherUsageStats"] is False
