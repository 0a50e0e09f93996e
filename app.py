"""Start the app with `streamlit run app.py`."""

from tnviz.ui.app import run

run()
