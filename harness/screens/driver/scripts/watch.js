// Runs before each page. Notes when the page starts to leave, so that nobody looks at one that is about to go.
navigation.addEventListener("navigate", (event) => {
  window.leaving = !event.destination.sameDocument;
});
navigation.addEventListener("navigateerror", () => {
  window.leaving = false;
});
