"""The process: starting it, its routes, its memory, reloads, and every use of Streamlit's private API."""
