// When the game runs: at each of the display's frames, or on a worker's pulse while a match gets none.
takt.provide("page", () => {
  // A page that is off the screen gets no frames even when it is not hidden. This long without one shows that.
  const patience = 250; // milliseconds
  let waiting = false, requested = false, asked = 0, pulse = 0, pulser = null;

  function wake() {
    if (!waiting || !takt.running) return;
    waiting = false;
    takt.wake();
  }

  function onFrame() {
    requested = takt.starved = false;
    wake();
  }

  function setPulse(seconds) {
    pulse = takt.pulse = seconds;
    if (!pulser) {
      pulser = new Worker(takt.script, { name: "pulse" });
      pulser.onmessage = () => {
        takt.starved = pulse > 0 && (document.hidden || (waiting && requested && performance.now() - asked > patience));
        if (takt.starved) wake();
        if (takt.running) pulser.postMessage(1000 * pulse);
      };
    }
    pulser.postMessage(1000 * seconds);
  }

  const turns = new MessageChannel();
  turns.port1.onmessage = wake;
  const loading = document.getElementById("loading");

  return {
    requestFrame(pulseSeconds) {
      waiting = true;
      if (!loading.hidden) loading.hidden = true;
      if (pulseSeconds !== pulse) setPulse(pulseSeconds);
      if (requested) return;
      requested = true;
      asked = performance.now();
      requestAnimationFrame(onFrame);
    },
    requestTurn() {
      waiting = loading.hidden = true;
      turns.port2.postMessage(0);
    },
    offer(at, length) {
      const path = takt.memory.read(at, length), name = path.split("/").at(-1);
      takt.notify("download " + path, "Download " + name, () => {
        const data = takt.files.read(path);
        if (!data) return takt.notify("unwritten", `${name} is written when the game ends.`);
        const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(new Blob([data])), download: name });
        link.click();
        setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
      });
    },
    report(at, length) { takt.report = JSON.parse(takt.memory.read(at, length)); },
  };
});

// A worker's timers are not slowed in a hidden tab. It is told the period again after each pulse, so none pile up.
takt.roles.pulse = () => {
  let timer, due = 0;
  onmessage = ({ data: period }) => {
    clearTimeout(timer);
    if (period === 0) return;
    const now = performance.now();
    due = Math.min(Math.max(due + period, now), now + period);
    timer = setTimeout(() => postMessage(0), due - now);
  };
};
