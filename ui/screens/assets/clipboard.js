// Browsers keep `navigator.clipboard` from pages on plain http, as in a classroom, and Copy buttons need it.

navigator.clipboard ??= {
  writeText(text) {
    const fill = (event) => {
      event.clipboardData.setData("text/plain", text);
      event.preventDefault();
    };
    document.addEventListener("copy", fill);
    const copied = document.execCommand("copy");
    document.removeEventListener("copy", fill);
    return copied ? Promise.resolve() : Promise.reject(new Error("The browser refused to copy."));
  },
};
