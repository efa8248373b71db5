// Gamepads, and the stock controls of a touch screen, which are one more gamepad.
const touchPad = 15; // the last that input has room for

takt.gamepads = (sources, connect, level) => {
  // In the order of the W3C's standard mapping, whose sticks point down.
  const named = (names) => names.split(" ").map((name) => sources["Pad" + name]);
  const buttons = named("A B X Y LeftBumper RightBumper LeftTrigger RightTrigger Back Start LeftStick RightStick Up Down Left Right Guide");
  const axes = named("LeftX LeftY RightX RightY");
  const levels = []; // of each connected pad, by source
  let any = false; // asking makes garbage, and throws in a frame that may not have gamepads
  addEventListener("gamepadconnected", () => { any = true; });
  try {
    any = navigator.getGamepads().some(Boolean);
  } catch {
    // There will be no event either.
  }

  function set(pad, source, value) {
    if (!Number.isFinite(value) || (levels[pad][source] ?? 0) === value) return;
    levels[pad][source] = value;
    level(pad, source, value);
  }

  return {
    poll() {
      if (!any) return;
      const pads = navigator.getGamepads();
      for (let i = 0; i < touchPad; i++) {
        const pad = pads[i]?.connected ? pads[i] : null;
        if (!pad !== !levels[i]) {
          levels[i] = pad ? [] : null;
          connect(i, !!pad);
          if (pad && pad.mapping !== "standard") takt.notify("pad", `The browser does not know the layout of ${pad.id}, so its buttons may be mixed up.`);
        }
        if (!pad) continue;
        buttons.forEach((source, k) => {
          const button = pad.buttons[k];
          if (button) set(i, source, source >= sources.PadLeftTrigger ? button.value : Number(button.pressed));
        });
        axes.forEach((source, k) => set(i, source, k % 2 ? -pad.axes[k] : pad.axes[k]));
      }
    },
  };
};

// The controls appear at the first touch, and go at the next use of a mouse.
takt.touchControls = (sources, level) => {
  const layer = document.getElementById("touch"), releases = [];
  let finger = null; // the one that stands in for the mouse

  function add(label, style, change) {
    const control = layer.appendChild(document.createElement("div"));
    let holder = null;
    control.textContent = label;
    Object.assign(control.style, style);
    const release = () => {
      if (holder !== null) change(null, control);
      holder = null;
    };
    control.onpointerdown = (event) => {
      holder = event.pointerId;
      control.setPointerCapture(holder);
      change(event, control);
    };
    control.onpointermove = (event) => event.pointerId === holder && change(event, control);
    control.onpointerup = control.onpointercancel = release;
    control.oncontextmenu = (event) => event.preventDefault();
    releases.push(release);
    return control;
  }

  const stick = add("", {}, (event, control) => {
    const box = control.getBoundingClientRect(), reach = box.width / 3;
    let x = event ? (event.clientX - box.x - box.width / 2) / reach : 0, y = event ? (event.clientY - box.y - box.height / 2) / reach : 0;
    const tilt = Math.max(Math.hypot(x, y), 1);
    x /= tilt, y /= tilt;
    control.firstChild.style.translate = `${x * reach}px ${y * reach}px`;
    level(touchPad, sources.PadLeftX, x);
    level(touchPad, sources.PadLeftY, -y);
  });
  stick.id = "stick";
  stick.append(document.createElement("div"));
  for (const [label, name, style] of [
    ["A", "A", { right: "84px", bottom: "20px" }], ["B", "B", { right: "20px", bottom: "76px" }],
    ["X", "X", { right: "148px", bottom: "76px" }], ["Y", "Y", { right: "84px", bottom: "132px" }],
    ["LT", "LeftTrigger", { left: "20px", bottom: "196px" }], ["RT", "RightTrigger", { right: "20px", bottom: "196px" }],
    ["☰", "Start", { right: "20px", top: "20px" }], ["Back", "Back", { right: "92px", top: "20px" }],
  ]) {
    add(label, style, (event) => level(touchPad, sources["Pad" + name], event ? 1 : 0)).dataset.source = "Pad" + name;
  }
  addEventListener("pointerdown", (event) => { layer.hidden = event.pointerType !== "touch" || !takt.running; }, true);

  return {
    get shown() { return !layer.hidden; },
    release: () => releases.forEach((release) => release()),
    // follows reports whether a touch on the canvas is the first of those that are down.
    follows(event) {
      if (event.type === "pointerdown") finger ??= event.pointerId;
      const isFirst = event.pointerId === finger;
      if (isFirst && (event.type === "pointerup" || event.type === "pointercancel")) finger = null;
      return isFirst;
    },
  };
};
