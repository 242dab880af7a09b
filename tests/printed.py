"""Read what a report says, from its PDF and from its Word file."""

import io
import shutil
import subprocess

import docx

from support import need


def pdf_pages(content):
    """Return each page's text, with single spaces between its words."""
    need(shutil.which("pdftotext"), "needs pdftotext, from poppler")
    done = subprocess.run(
        ["pdftotext", "-raw", "-", "-"], input=content, capture_output=True, check=True
    )
    return [" ".join(page.split()) for page in done.stdout.decode().split("\f")[:-1]]


def pdf_text(content):
    return " ".join(pdf_pages(content))


def word_text(content):
    body = docx.Document(io.BytesIO(content)).element.body
    return " ".join(" ".join(paragraph.text for paragraph in body.xpath(".//w:p")).split())
