// Sound, in three threads. The page sends changes to a worker, which mixes a block whenever the
// worklet asks for one. Neither of those waits for the page, so a slow frame leaves no gap.
const blockFrames = 256; // as in web.go

takt.provide("audio", () => {
  const ended = [];
  let context = null, worker = null, changes = [];

  function flush() {
    worker?.postMessage({ changes }, changes.map(([, data]) => data.buffer));
    changes = [];
  }

  // follow plays while the game does. A browser refuses until the first key or click.
  function follow() {
    if (!context) return;
    const paused = document.hidden && !takt.pulse;
    (paused ? context.suspend() : context.resume()).catch(() => {});
  }

  function silent(error) {
    if (context) takt.notify("audio", `The game has no sound: ${error.message}`);
  }

  async function connect() {
    await context.audioWorklet.addModule(takt.script);
    // A device takes several blocks at once, so twice that is kept ready, and at least 30 ms.
    const lead = Math.max(2 * (context.baseLatency ?? 0), 0.03) * context.sampleRate;
    const output = new AudioWorkletNode(context, "takt", { numberOfInputs: 0, outputChannelCount: [2], processorOptions: { lead } });
    const { port1, port2 } = new MessageChannel();
    output.port.postMessage(port1, [port1]);
    worker.postMessage({ speakers: port2 }, [port2]);
    output.connect(context.destination);
    takt.audio = { context, output };
  }

  return {
    open(rate) {
      if (!globalThis.AudioWorkletNode) return false;
      context = new AudioContext({ sampleRate: rate, latencyHint: "interactive" });
      worker = new Worker(takt.script, { name: "mixer" });
      worker.onerror = silent;
      worker.onmessage = ({ data }) => (data.message ? silent(data) : ended.push(data));
      worker.postMessage({ program: takt.program, rate });
      connect().catch(silent);
      for (const name of ["keydown", "pointerdown", "pointerup", "visibilitychange"]) document.addEventListener(name, follow, true);
      return true;
    },
    close() {
      context?.close();
      worker?.terminate();
      context = worker = null;
    },
    send(change, changeSize, data, size) {
      if (changes.length === 0) queueMicrotask(flush);
      changes.push([takt.memory.bytes(change, changeSize).slice(), takt.memory.bytes(data, size).slice()]);
    },
    nextEnded: () => ended.shift() ?? 0,
  };
});

takt.roles.mixer = () => {
  const changes = [], early = [];
  let data = null, block = null, wake = null, unheard = 0;

  const functions = {
    nextChange(to) {
      if (changes.length === 0) return -1;
      let change;
      [change, data] = changes.shift();
      takt.memory.u8.set(change, to >>> 0);
      return data.length;
    },
    readData: (to) => takt.memory.u8.set(data, to >>> 0),
    ended: (voice) => postMessage(voice),
    output: (from) => block.set(takt.memory.f32.subarray(from >>> 2, (from >>> 2) + block.length)),
  };

  function mix(into) {
    block = into;
    wake();
  }

  // Until the first gesture, sound is mixed and dropped. Otherwise all that was played before it would start at once.
  function mixUnheard(rate) {
    const scratch = new Float32Array(2 * blockFrames), period = (1000 * blockFrames) / rate;
    let due = performance.now();
    unheard = setInterval(() => {
      for (due = Math.max(due, performance.now() - 1000); due < performance.now(); due += period) mix(scratch);
    }, 50);
  }

  async function start(program, rate) {
    loadGo();
    const go = Object.assign(new Go(), { env: { TAKT_ROLE: "mixer" }, exit: () => postMessage({ message: "its mixer has failed" }) });
    // The rest of the page is not here, and this copy never reaches the code that calls it.
    const imports = { ...go.importObject, mixer: functions };
    for (const { module, name } of WebAssembly.Module.imports(program)) (imports[module] ??= {})[name] ??= () => {};
    const instance = await WebAssembly.instantiate(program, imports);
    takt.memory.of(instance.exports.mem);
    go.run(instance);
    wake = () => {
      instance.exports.taktWake();
      go._resume();
    };
    mixUnheard(rate);
    early.splice(0).forEach(serve);
  }

  // serve fills a block that the worklet has sent, and sends it back.
  function serve(request) {
    if (!wake) return early.push(request);
    clearInterval(unheard);
    mix(request.data);
    return request.target.postMessage(request.data, [request.data.buffer]);
  }

  onmessage = ({ data: message }) => {
    if (message.program) start(message.program, message.rate).catch((error) => postMessage({ message: error.message }));
    if (message.speakers) message.speakers.onmessage = ({ data, target }) => serve({ data, target });
    for (const change of message.changes ?? []) changes.push(change);
  };
};

// Only the worker's copy of the program calls these, but the page's has to be linked to them too.
takt.provide("mixer", () => ({ nextChange() {}, readData() {}, ended() {}, output() {} }));

takt.roles.worklet = () => registerProcessor("takt", class extends AudioWorkletProcessor {
  ready = []; // mixed blocks, oldest first
  played = 0; // frames of the first of them
  blocks = 0; // ready, or on their way
  starved = true;

  constructor({ processorOptions: { lead } }) {
    super();
    this.wanted = Math.ceil(lead / blockFrames);
    this.most = Math.max(this.wanted, (0.2 * sampleRate) / blockFrames);
    this.port.onmessage = ({ data: mixer }) => {
      this.mixer = mixer;
      mixer.onmessage = ({ data }) => this.ready.push(data);
    };
  }

  process(_, [[left, right]]) {
    for (; this.mixer && this.blocks < this.wanted; this.blocks++) this.mixer.postMessage(new Float32Array(2 * blockFrames));
    for (let i = 0; i < left.length; i++) {
      const block = this.ready[0];
      if (!block) {
        // A machine that cannot keep up is given more time, at each gap.
        if (!this.starved) this.wanted = Math.min(this.wanted + 2, this.most);
        this.starved = true;
        break;
      }
      this.starved = false;
      left[i] = block[2 * this.played];
      right[i] = block[2 * this.played + 1];
      if (++this.played < blockFrames) continue;
      this.played = 0;
      this.mixer.postMessage(this.ready.shift(), [block.buffer]);
    }
    return true;
  }
});
