"""Streamlit's sessions, which only its private API reaches."""

from contextlib import suppress
from typing import Any

from streamlit.runtime import get_instance
from streamlit.runtime.scriptrunner_utils.script_run_context import get_script_run_ctx


def current_id() -> str:
    context = get_script_run_ctx()
    assert context is not None
    return context.session_id


def peek(key: str) -> Any:
    """From the session state of this thread's rerun, if any. `st.session_state` takes a lock, and may end the rerun."""
    context = get_script_run_ctx(suppress_warning=True)
    with suppress(KeyError):
        return context.session_state._state[key] if context else None
    return None


def is_connected(session: str) -> bool:
    return get_instance().is_active_session(session)


def has_downloads(session: str) -> bool:
    """Download buttons that make their file when pressed, and hold what they need for that."""
    files = get_instance().media_file_mgr
    with files._lock:
        offered = files._files_by_session_and_coord.get(session, {}).values()
        return any(file in files._deferred_callables for file in offered)


def withdraw_downloads(session: str) -> None:
    """Streamlit would keep them until the session is shut down, which it may never do."""
    files = get_instance().media_file_mgr
    files.clear_session_refs(session)
    with files._lock:
        files._remove_orphaned_deferred_callables()


def forget_file(file_id: str) -> None:
    """Streamlit would keep an upload's bytes until the session ends."""
    if context := get_script_run_ctx():
        context.uploaded_file_mgr.remove_file(context.session_id, file_id)  # type: ignore[attr-defined]
