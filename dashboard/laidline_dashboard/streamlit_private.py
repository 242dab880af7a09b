"""All that Laidline takes from Streamlit beyond its public interface.

`tests/admin/test_streamlit_private.py` fails if another file does so, or if this stops working.
"""

from streamlit import config
from streamlit.delta_generator import DeltaGenerator

Container = DeltaGenerator
"""What `st.container` and `st.columns` return. `streamlit.typing` has no name for it."""


def force_option(name: str, value: object) -> None:
    """Set any of Streamlit's options. `st.set_option` refuses all but a few."""
    config.set_option(name, value)
