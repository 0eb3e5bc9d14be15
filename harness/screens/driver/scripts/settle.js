// Waits until the page is loaded and has acted on its input, and describes it. Gives null if the page is leaving.
async (frames) => {
  if (document.readyState !== "complete") await new Promise((done) => addEventListener("load", done));
  for (let frame = 0; frame < frames; frame++) await new Promise(requestAnimationFrame);
  await new Promise((done) => setTimeout(done, window.leaving ? 20 : 0));
  if (window.leaving) return null;
  const box = document.activeElement?.getBoundingClientRect();
  return {
    title: document.title,
    pictures: document.images.length,
    address: location.href,
    focus: box && [box.x, box.y, box.width, box.height].map(Math.round),
  };
}
