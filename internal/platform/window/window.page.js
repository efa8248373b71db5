// The canvas's size, and the keyboard and mouse, as the functions that web.go declares.
takt.provide("window", () => {
  const { canvas, memory } = takt, typing = document.getElementById("typing"), clipboard = takt.clipboard();
  const [Changed, Repeated, CursorMoved, Typed, PadConnected, PadDisconnected, FocusLost] = [0, 1, 2, 3, 4, 5, 6]; // input.EventKind
  const sources = {}; // input.Source by name
  const queue = [], eventLength = 5, mostQueued = 1 << 16; // a hidden page is not polled
  let read = 0;

  function send(kind, source = 0, x = 0, y = 0, pad = 0) {
    takt.damaged = true;
    if (takt.running && (queue.length < mostQueued || kind === FocusLost)) queue.push(kind, source, pad, x, y);
  }
  const type = (text) => [...text].forEach((letter) => letter >= " " && send(Typed, 0, letter.codePointAt(0)));
  const move = (axis, x, y) => [x, y].forEach((amount, i) => amount && send(Changed, axis + i, amount));

  // The keyboard.

  const keyNames = {
    Backquote: "GraveAccent", Quote: "Apostrophe", BracketLeft: "LeftBracket", BracketRight: "RightBracket",
    MetaLeft: "LeftSuper", MetaRight: "RightSuper",
  };
  const keyOf = (code) => sources["Key" + (keyNames[code] ??
    code.replace(/^(Key|Digit|Arrow)/, "").replace("Numpad", "Num").replace(/^(Shift|Control|Alt)(Left|Right)$/, "$2$1"))];
  const held = new Set();
  let lastEscape = -Infinity;

  function release(source) {
    if (held.delete(source)) send(Changed, source, 0);
  }

  function press(source) {
    held.add(source);
    send(Changed, source, 1);
  }

  function onKeyDown(event) {
    if (event.isComposing || event.keyCode === 229 || event.target instanceof HTMLButtonElement) return;
    const source = keyOf(event.code) ?? keyOf(event.key); // a phone's keyboard gives no code
    // AltGr, which types letters, reads as Ctrl and Alt on Windows. A Mac's Option key types them too.
    const isText = [...event.key].length === 1, altTypes = event.getModifierState("AltGraph") || (isText && /^Mac|^iP/.test(navigator.platform));
    const shortcut = event.metaKey || (event.ctrlKey && !event.getModifierState("AltGraph")) || (event.altKey && !altTypes);
    if (source) event.repeat ? send(Repeated, source) : press(source);
    if (event.code === "Escape") lastEscape = performance.now();
    else onGesture();
    if (shortcut || /^F(5|6|11|12)$/.test(event.code) || !takt.running) return; // the browser's own
    if (event.target === typing && (isText || event.key === "Dead")) return; // it arrives as input, with any accent
    if (isText) type(event.key);
    if (source) event.preventDefault();
  }

  function onKeyUp(event) {
    // macOS tells of no release while Command is down.
    if (event.key === "Meta") [...held].filter((source) => source < sources.MouseLeft).forEach(release);
    release(keyOf(event.code) ?? keyOf(event.key));
  }

  function onInput(event) {
    if (event.isComposing) return;
    if (event.inputType === "deleteContentBackward") [press, release].forEach((change) => change(sources.KeyBackspace));
    else type(typing.value.slice(1));
    typing.value = " "; // so that a phone's keyboard has something to delete
  }

  function loseFocus() {
    held.clear();
    touch.release();
    send(FocusLost);
  }

  // The mouse. A browser gives the pointer's lock and the full screen only after a key or a click.

  let wantsLock = false, wantsFull = false, leftFull = false, wantsText = false, cursor = null;
  const locked = () => document.pointerLockElement === canvas;

  function lock() {
    if (!wantsLock || locked() || touch.shown || !takt.running || navigator.userActivation?.isActive === false) return;
    // Raw motion is refused on some systems. Any other refusal waits for the next click.
    canvas.requestPointerLock?.({ unadjustedMovement: true })?.catch((error) => {
      if (error.name === "NotSupportedError") canvas.requestPointerLock().catch(() => {});
    });
  }

  function fill() {
    if (!wantsFull || document.fullscreenElement || !takt.running || navigator.userActivation?.isActive === false) return;
    if (document.fullscreenEnabled) return void document.documentElement.requestFullscreen().catch(() => {});
    leftFull = true;
    takt.notify("fullscreen", "This page is not allowed to use the full screen.");
  }

  function onGesture() {
    clipboard.allowRead();
    lock();
    fill();
  }

  function onLockChange() {
    cursor = null;
    // The browser keeps for itself the Escape that ends a lock, and a game expects to see it.
    const echo = 200; // milliseconds
    if (!locked() && wantsLock && document.hasFocus() && performance.now() - lastEscape > echo) {
      [press, release].forEach((change) => change(sources.KeyEscape));
    }
  }

  function onPointer(event) {
    if (!event.isPrimary && event.pointerType !== "touch") return;
    if (event.pointerType === "touch" && !touch.follows(event)) return;
    if (event.type === "pointerdown") {
      (wantsText ? typing : canvas).focus({ preventScroll: true });
      if (!locked()) canvas.setPointerCapture(event.pointerId);
      if (event.pointerType === "touch") cursor = null;
    }
    const { offsetX: x, offsetY: y } = event;
    if (locked()) {
      move(sources.MouseX, event.movementX, event.movementY);
    } else if (event.type !== "pointercancel") {
      send(CursorMoved, 0, x, y);
      if (cursor) move(sources.MouseX, x - cursor.x, y - cursor.y);
      cursor = { x, y };
    }
    // A finger that turns the view does not also fire. The bits of buttons are in the order of input's sources.
    const buttons = event.pointerType === "touch" && wantsLock ? 0 : event.buttons;
    for (let i = 0; i < 5; i++) {
      const source = sources.MouseLeft + i;
      if (!(buttons >> i & 1)) release(source);
      else if (!held.has(source) && event.button >= 0) press(source);
    }
    if (event.type !== "pointermove") onGesture();
  }

  function onWheel(event) {
    if (event.ctrlKey || !takt.running) return; // the browser's zoom
    const notch = [100, 3, 1][event.deltaMode]; // in pixels, lines or pages
    move(sources.WheelX, event.deltaX / notch, -event.deltaY / notch);
    event.preventDefault();
  }

  // The size.

  let pixels = null, fixed = null;

  function watchSize() {
    fixed = /^(\d+)x(\d+)$/i.exec(takt.flags.get("size"))?.slice(1).map(Number);
    if (fixed) Object.assign(canvas.style, { width: fixed[0] + "px", height: fixed[1] + "px" });
    const measure = (entry) => {
      const box = entry?.devicePixelContentBoxSize?.[0];
      const rounded = [canvas.clientWidth, canvas.clientHeight].map((side) => Math.round(side * devicePixelRatio));
      // The exact figure avoids a blur at fractional ratios, but is wrong where a ratio is only emulated.
      const exact = box && Math.abs(box.inlineSize - rounded[0]) <= 2;
      pixels = fixed ?? (exact ? [box.inlineSize, box.blockSize] : rounded);
      ratio = devicePixelRatio;
      takt.damaged = true;
    };
    const observer = new ResizeObserver(([entry]) => measure(entry));
    try {
      observer.observe(canvas, { box: "device-pixel-content-box" });
    } catch {
      observer.observe(canvas); // Safari
    }
    measure();
    return measure;
  }

  let ratio = 1, measure, pads, touch;

  return {
    open(title, titleLength, names, namesLength) {
      document.title = memory.read(title, titleLength);
      canvas.setAttribute("aria-label", document.title);
      memory.read(names, namesLength).split(" ").forEach((name, source) => { sources[name] = source; });
      const level = (pad, source, value) => send(Changed, source, value, 0, pad);
      const connect = (pad, on) => send(on ? PadConnected : PadDisconnected, 0, 0, 0, pad);
      pads = takt.gamepads(sources, connect, level);
      touch = takt.touchControls(sources, level);
      measure = watchSize();

      addEventListener("keydown", onKeyDown);
      addEventListener("keyup", onKeyUp);
      addEventListener("blur", loseFocus);
      addEventListener("paste", (event) => {
        clipboard.take(event);
        if (held.has(sources.KeyV)) event.preventDefault(); // the game pastes for the key; a phone's menu types it
      });
      typing.addEventListener("input", onInput);
      typing.addEventListener("compositionend", onInput);
      document.addEventListener("visibilitychange", () => (document.hidden ? loseFocus() : (takt.damaged = true)));
      document.addEventListener("pointerlockchange", onLockChange);
      document.addEventListener("fullscreenchange", () => { leftFull = wantsFull && !document.fullscreenElement; });
      for (const name of ["pointerdown", "pointermove", "pointerup", "pointercancel"]) canvas.addEventListener(name, onPointer);
      canvas.addEventListener("pointerleave", () => { cursor = null; });
      canvas.addEventListener("wheel", onWheel, { passive: false });
      // These would open a menu, take the focus from a text field, or go back a page.
      for (const name of ["contextmenu", "mousedown", "mouseup"]) canvas.addEventListener(name, (event) => takt.running && event.preventDefault());
      if (window === top) canvas.focus();
    },
    poll(captured, isTyping, state) {
      pads.poll();
      clipboard.poll();
      if (wantsLock !== !!captured) {
        wantsLock = !!captured;
        if (wantsLock) lock();
        else if (locked()) document.exitPointerLock();
      }
      if (wantsText !== !!isTyping) {
        wantsText = !!isTyping;
        typing.value = " ";
        if (document.hasFocus()) (wantsText ? typing : canvas).focus({ preventScroll: true });
      }
      if (ratio !== devicePixelRatio) measure();
      const shown = !takt.starved, out = memory.f64, at = state >>> 3;
      if (shown && (canvas.width !== pixels[0] || canvas.height !== pixels[1])) [canvas.width, canvas.height] = pixels;
      const hidden = takt.starved && document.hidden;
      out[at] = hidden ? 0 : pixels[0];
      out[at + 1] = hidden ? 0 : pixels[1];
      out[at + 2] = fixed ? 1 : ratio;
      out[at + 3] = takt.damaged;
      out[at + 4] = leftFull;
      out[at + 5] = shown;
      takt.damaged = leftFull = false;
    },
    nextEvent(event) {
      if (read === queue.length) {
        read = queue.length = 0;
        return false;
      }
      for (let i = 0; i < eventLength; i++) memory.f64[(event >>> 3) + i] = queue[read++];
      return true;
    },
    setFullscreen(full) {
      if (wantsFull === !!full) return;
      wantsFull = !!full;
      if (wantsFull) fill();
      else if (document.fullscreenElement) document.exitFullscreen();
    },
    copy: (text, length) => clipboard.write(memory.read(text, length)),
    askClipboard: () => clipboard.ask(takt.wake),
    pasted: (to, room) => memory.write(clipboard.text, to, room),
  };
});
