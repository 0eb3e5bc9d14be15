const ways = { ArrowLeft: "prev", ArrowRight: "next" };
addEventListener("keydown", (event) => event.altKey || document.querySelector(`a[rel=${ways[event.key]}]`)?.click());
document.querySelector("[aria-current]").scrollIntoView({ block: "center" });

const zoom = document.querySelector("#zoom");
if (zoom) {
  const showMark = () => document.querySelector("rect")?.scrollIntoView({ block: "center", inline: "center" });
  zoom.checked = sessionStorage.zoom === "true";
  zoom.addEventListener("change", () => {
    sessionStorage.zoom = zoom.checked;
    showMark();
  });
  if (zoom.checked) showMark();
}
