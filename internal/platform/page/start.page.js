// Loads the program and runs it, and says why if it cannot.
takt.roles.page = () => {
  const manifest = (takt.manifest = JSON.parse(document.getElementById("manifest").textContent));
  takt.canvas = document.getElementById("game");

  // flags turns the address into the game's flags. What sites add to a link to track it is left out.
  function flags() {
    const query = [...new URLSearchParams(location.search)].filter(([name]) =>
      (manifest.release ? name === "join" : name && !/^(utm_.*|fbclid|gclid|msclkid|igshid)$/.test(name)));
    const secret = /^#(?:.*&)?secret=([^&]*)/.exec(location.hash)?.[1];
    // A "+" in a secret is itself, not a space.
    if (secret) query.push(...new URLSearchParams("secret=" + secret.replaceAll("+", "%2B")));
    takt.flags = new Map(query);
    return query.map(([name, value]) => "--" + name.replace(/^-+/, "") + (value ? "=" + value : ""));
  }

  const keptOutput = 64 << 10, streams = [1, 2].map(() => ({ decoder: new TextDecoder(), line: "" }));
  let errors = "";
  function print(descriptor, bytes) {
    const stream = streams[descriptor === 1 ? 0 : 1];
    const lines = (stream.line + stream.decoder.decode(bytes, { stream: true })).split("\n");
    stream.line = lines.pop();
    for (const line of lines) {
      if (descriptor === 1) console.log(line);
      else console.warn(line);
      if (descriptor === 1) continue;
      if (!line.startsWith("warning: ")) errors = (errors + line + "\n").slice(-keptOutput);
      else if (!manifest.release) takt.notify(line, line);
    }
    return bytes.length;
  }

  function exited(status) {
    takt.running = false;
    document.getElementById("loading").hidden = true;
    document.exitPointerLock?.();
    takt.onExit?.();
    if (status !== 0) {
      // The reason is the last panic or error, and what follows it is detail.
      const start = [...errors.matchAll(/^(panic: |fatal error: |game: )/gm)].at(-1)?.index ?? 0;
      const [reason, ...rest] = errors.slice(start).replace(/^game: /, "").trim().split("\n\n");
      takt.fail(reason || `It ended with status ${status}.`, rest.join("\n\n"));
    }
    window.taktStatus = status;
    window.taktReport = takt.report;
  }

  async function compile() {
    const packed = await takt.downloads.get(manifest.program, "the game");
    return WebAssembly.compile(await unpack(packed));
  }

  // The smallest module that uses a vector.
  const vectorProbe = [0, 97, 115, 109, 1, 0, 0, 0, 1, 5, 1, 96, 1, 123, 0];

  async function run() {
    if (!globalThis.WebAssembly?.validate(new Uint8Array(vectorProbe))) {
      throw new Error("This browser has no WebAssembly with SIMD. Update it, or try another.");
    }
    if (location.protocol === "file:") throw new Error("A browser cannot run the game from a file. Put its folder on a web server, or use takt dev --web.");
    const args = flags();
    await takt.downloads.open(manifest);
    const [files, program] = await Promise.all([takt.openFiles(manifest, print), compile()]);
    Object.assign(takt, { files, program });

    loadGo();
    const go = Object.assign(new Go(), { argv: ["game", ...args], env: { HOME: "/home" }, exit: exited }), imports = { ...go.importObject };
    for (const [name, make] of Object.entries(takt.providers)) imports[name] = make();
    const instance = await WebAssembly.instantiate(program, imports), { mem, taktWake } = instance.exports;
    takt.memory.of(mem);

    // Events that come after the end, such as a socket's closing, have nobody to go to.
    const resume = go._resume.bind(go);
    go._resume = () => {
      if (!takt.running) return go._scheduledTimeouts.clear();
      try {
        return resume();
      } catch (error) {
        takt.fail(String(error), errors + error.stack);
        throw error;
      }
    };
    takt.wake = () => {
      taktWake();
      go._resume();
    };
    takt.running = true;
    await go.run(instance);
  }

  // A file that is dropped on the page goes in the working folder, for ?replay= or ?load= to name.
  function takeDroppedFiles() {
    addEventListener("dragover", (event) => event.preventDefault());
    addEventListener("drop", async (event) => {
      event.preventDefault();
      for (const file of [...event.dataTransfer.files]) {
        await takt.files.add(file.name, new Uint8Array(await file.arrayBuffer()));
        takt.notify("dropped", `Stored ${file.name}. Play it as a recording`, () => {
          location.search = "?replay=" + encodeURIComponent(file.name);
        });
      }
    });
  }

  // takt dev --web says when it has built the game again, or failed to.
  function followBuilds() {
    const builds = new EventSource("builds");
    builds.onmessage = ({ data }) => {
      const { version, problem } = JSON.parse(data);
      takt.notify("build", problem);
      if (version !== manifest.version) location.reload();
    };
  }

  if (!manifest.release) takeDroppedFiles();
  if (manifest.live) followBuilds();
  run().catch((error) => takt.fail(error.message, errors));
};
