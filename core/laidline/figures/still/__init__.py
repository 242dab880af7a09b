"""Figures as SVG, PDF and PNG files. Plotly needs a browser for that, so Matplotlib draws them."""
