"use strict";

const box = document.getElementById("code");
const reveal = document.getElementById("reveal");
const problem = document.getElementById("problem");

// A link that ends in #code=... fills the form in. Browsers send that part of a link to no server.
function fillIn() {
  const code = new URLSearchParams(location.hash.slice(1)).get("code");
  if (!code) return;
  box.value = code;
  history.replaceState(null, "", location.pathname);
}

fillIn();
addEventListener("hashchange", fillIn);

reveal.parentElement.hidden = false;
reveal.addEventListener("change", () => (box.type = reveal.checked ? "text" : "password"));

// The page stays, so a typo can be corrected without the server sending back what may be the admin token.
box.form.addEventListener("submit", async (event) => {
  event.preventDefault();
  problem.textContent = "";
  try {
    const answer = await fetch("sign-in", { method: "POST", body: new URLSearchParams(new FormData(box.form)) });
    if (answer.redirected) return location.replace(answer.url);
    const page = new DOMParser().parseFromString(await answer.text(), "text/html");
    problem.textContent = page.getElementById("problem").textContent;
    box.focus();
  } catch {
    box.form.submit(); // The browser then shows what went wrong.
  }
});
