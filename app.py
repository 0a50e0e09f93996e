"""Start the app with `streamlit run app.py`."""

import streamlit as st

from tnviz.app.main import run
from tnviz.app.runtime import server

server.prepare()
app = st.App(run, lifespan=server.lifespan, routes=server.ROUTES, middleware=server.MIDDLEWARE)
