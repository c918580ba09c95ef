// Leaves the question for the live page as soon as an alarm begins, which the server says by redirecting.
setInterval(async () => {
  const answer = await fetch("who", { redirect: "manual" }).catch(() => null);
  if (answer?.type === "opaqueredirect") location.replace("./");
}, 2000);
