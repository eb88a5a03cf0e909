// Streamlit sends this file again on every rerun, so it only fetches the real code.

export default function (component) {
  import(new URL(`${component.data.assets}mount.js`, location.href)).then(({ show }) => show(component));
}
