// The server keeps the workbench's text in the address. While it is stopped, the browser has to.
document.addEventListener("input", (event) => {
  const isStopped = getComputedStyle(document.getElementById("components-reconnect-modal")).display !== "none";
  if (isStopped && event.target.id === "text") {
    const address = new URL(location.href);
    address.searchParams.set("text", event.target.value);
    history.replaceState(history.state, "", address);
  }
});
