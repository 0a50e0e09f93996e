"""Start the app with `streamlit run app.py`."""

from tnviz.app.main import run

run()
