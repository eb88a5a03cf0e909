"""What the stage needs the server to answer, beside Streamlit's own routes."""

from . import files, socket

ROUTES = [files.ROUTE, socket.ROUTE]
