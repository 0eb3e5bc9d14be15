const ways = { ArrowLeft: "prev", ArrowRight: "next" };
addEventListener("keydown", (event) => event.altKey || document.querySelector(`a[rel=${ways[event.key]}]`)?.click());
document.querySelector("[aria-current]").scrollIntoView({ block: "center" });
