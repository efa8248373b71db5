// What a player can do once the game has ended, which would otherwise look like a freeze.
takt.onExit = () => {
  // Another secret in the address loads nothing by itself.
  addEventListener("hashchange", () => location.reload());
  if (takt.flags.has("ticks") || takt.flags.has("frames")) return; // its last frame is what was asked for
  const offer = (label, onclick) => document.getElementById("again").append(Object.assign(document.createElement("button"), { textContent: label, onclick }));
  const joined = takt.flags.has("join");
  offer(joined ? "Join again" : "Start again", () => location.reload());
  if (joined) {
    const alone = new URL(location.href);
    alone.searchParams.delete("join");
    alone.hash = "";
    offer("Play without joining", () => location.assign(alone));
  }
};
