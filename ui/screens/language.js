document.documentElement.lang = document.currentScript.dataset.language;
