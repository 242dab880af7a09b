import pytest
from streamlit.testing.v1 import AppTest


def _script(name):
    from laidline_dashboard import pages

    pages.show(name)


@pytest.fixture
def page(ctx):
    def opened(name, **parameters):
        app = AppTest.from_function(_script, args=[name], default_timeout=120)
        app.query_params.update(parameters)
        assert not app.run().exception
        return app

    return opened
