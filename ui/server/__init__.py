"""The process: starting it, its memory, reloads, and every use of Streamlit's private API."""
