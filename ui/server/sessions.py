"""Streamlit's sessions, which only its private API reaches."""

from streamlit.runtime import get_instance
from streamlit.runtime.scriptrunner_utils.script_run_context import get_script_run_ctx


def current_id() -> str:
    context = get_script_run_ctx()
    assert context is not None
    return context.session_id


def is_connected(session: str) -> bool:
    return get_instance().is_active_session(session)


def forget_file(file_id: str) -> None:
    """Streamlit would keep an upload's bytes until the session ends."""
    if context := get_script_run_ctx():
        context.uploaded_file_mgr.remove_file(context.session_id, file_id)  # type: ignore[attr-defined]
