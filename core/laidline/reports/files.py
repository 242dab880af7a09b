"""A report, or one of its figures, as the file that is handed over."""

from laidline.domain.examination import Examination
from laidline.figures.still.charts import chart_file
from laidline.figures.still.files import FileKind
from laidline.figures.still.plates import plate_file
from laidline.reports.contents import document
from laidline.reports.document import Chart, Plate
from laidline.reports.render.pdf import pdf
from laidline.reports.render.word import word

_RENDERERS = {".pdf": pdf, ".docx": word}


def report_file(examination: Examination, suffix: str) -> bytes:
    """Return the report as a `.pdf` or a `.docx`. Both hold the same content."""
    return _RENDERERS[suffix](document(examination))


def figure_file(figure: Plate | Chart, kind: FileKind) -> bytes:
    """Return one figure of a report as an SVG, a PDF or a 300 dpi PNG."""
    if isinstance(figure, Plate):
        return plate_file(figure.pictures, kind, figure.across)
    return chart_file(figure.figure, kind)
