import ast

import streamlit as st

from laidline_dashboard.streamlit_private import force_option
from support import ROOT

PUBLIC_MODULES = ("streamlit.typing", "streamlit.errors", "streamlit.components")


def uses_private_streamlit(node):
    if isinstance(node, ast.Attribute):
        is_on_streamlit = isinstance(node.value, ast.Name) and node.value.id == "st"
        return is_on_streamlit and (node.attr.startswith("_") or node.attr in ("runtime", "config"))
    if isinstance(node, ast.Import):
        names = [alias.name for alias in node.names]
    elif isinstance(node, ast.ImportFrom):
        names = [f"{node.module}.{alias.name}" for alias in node.names]
    else:
        return False
    return any(n.startswith("streamlit.") and not n.startswith(PUBLIC_MODULES) for n in names)


def test_only_one_file_goes_beyond_streamlits_public_interface():
    users = {
        path.name
        for path in (ROOT / "dashboard").rglob("*.py")
        if any(map(uses_private_streamlit, ast.walk(ast.parse(path.read_bytes()))))
    }
    assert users == {"streamlit_private.py"}


def test_streamlits_config_set_option_still_sets_any_option():
    before = st.get_option("server.maxMessageSize")
    force_option("server.maxMessageSize", before + 1)
    after = st.get_option("server.maxMessageSize")
    force_option("server.maxMessageSize", before)
    assert after == before + 1
