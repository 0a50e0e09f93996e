"""Start the app with `streamlit run app.py`."""

import streamlit as st

from tnviz.app import server
from tnviz.app.main import run

server.prepare()
app = st.App(run, lifespan=server.lifespan, middleware=server.MIDDLEWARE)
