// A link that ends in #code=... fills the form in. Browsers send that part of a link to no server.
const code = new URLSearchParams(location.hash.slice(1)).get("code");
if (code) {
  document.getElementById("code").value = code;
  history.replaceState(null, "", location.pathname);
}
