"""The least that a Streamlit app can be: the yardstick of `repaint.py`."""

import streamlit as st

st.text(st.slider("Value", 0, 100, 50))
