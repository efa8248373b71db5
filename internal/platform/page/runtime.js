// What every part of the page shares. One script serves the page, its workers and its audio worklet:
// each part adds a role or provides imports, and does nothing until it is called.
const takt = {
  roles: {}, // by a worker's name, "worklet" or "page": what to run there
  providers: {}, // by import module: a function that returns its functions
  provide(name, make) { takt.providers[name] = make; },
  script: globalThis.document?.currentScript.src,
  running: false,
  damaged: false, // the picture must be drawn again

  start() {
    const role = globalThis.document ? "page" : globalThis.registerProcessor ? "worklet" : globalThis.name;
    takt.roles[role]?.();
  },

  // memory views the program's memory. Growing it empties the old views.
  memory: {
    views: null,
    of(memory) {
      this.wasm = memory;
      this.views = { u8: new Uint8Array(0) };
    },
    get current() {
      if (this.views.u8.length === 0) {
        const { buffer } = this.wasm;
        this.views = { u8: new Uint8Array(buffer), u32: new Uint32Array(buffer), f32: new Float32Array(buffer), f64: new Float64Array(buffer) };
      }
      return this.views;
    },
    get u8() { return this.current.u8; },
    get u32() { return this.current.u32; },
    get f32() { return this.current.f32; },
    get f64() { return this.current.f64; },
    bytes(at, length) { return this.u8.subarray(at >>> 0, (at >>> 0) + length); },
    read(at, length) { return new TextDecoder().decode(this.bytes(at, length)); },
    write(text, at, room) { return new TextEncoder().encodeInto(text, this.bytes(at, room)).written; },
  },

  // notify shows a message in the corner until it is clicked, in place of the last with that key. An empty one removes it.
  notify(key, text, onClick) {
    const most = 6, list = document.getElementById("notices");
    [...list.children].find((notice) => notice.dataset.key === key)?.remove();
    if (!text) return;
    const button = document.createElement("button");
    button.dataset.key = key;
    button.textContent = text;
    button.onclick = () => {
      onClick ? onClick() : button.remove();
      takt.canvas.focus();
    };
    button.className = onClick ? "action" : "message";
    list.append(button);
    const messages = list.querySelectorAll(".message");
    if (messages.length > most) messages[0].remove();
  },

  // fail covers the page with why the game cannot go on. Only the first reason is shown.
  fail(message, details = "") {
    const failure = document.getElementById("failure");
    takt.running = false;
    if (!failure.hidden) return;
    failure.querySelector("p").textContent = message;
    failure.querySelector("pre").textContent = details;
    failure.hidden = false;
    document.getElementById("loading").hidden = true;
    document.exitPointerLock?.();
  },
};
globalThis.takt = takt;
