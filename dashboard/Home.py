"""What `streamlit run` starts. Streamlit looks for the `app` assignment in this very file."""

import streamlit as st

from laidline_dashboard import server
from laidline_dashboard.app import main

app = st.App(main, middleware=server.middleware(), routes=server.routes(), lifespan=server.lifespan)
