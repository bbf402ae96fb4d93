// From file://, a browser ignores a link's `download` and may show the file in place of the book. It will not let a
// script fetch the file either. So each download has a twin in JavaScript, which calls `saveFile`.

function saveFile(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  element("a", { href, download: name }).click();
}

for (const link of document.querySelectorAll("a.download-file, a.btn-download-source-button")) {
  link.addEventListener("click", (event) => {
    event.preventDefault();
    document.head.append(element("script", { src: `${link.href}.js` }));
  });
}
