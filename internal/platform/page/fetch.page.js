// Downloads. Every file is named for a hash of its contents, so a copy in the cache is never stale.
takt.downloads = {
  wanted: 0, // bytes, since nothing was last in flight
  arrived: 0,
  cache: null,

  async open(manifest) {
    try {
      this.cache = await caches.open("takt:" + new URL(".", location.href).pathname);
      const files = [manifest.program, ...Object.values(manifest.assets)];
      const current = new Set(files.map((file) => new URL(file.url, location.href).href));
      for (const request of await this.cache.keys()) {
        if (!current.has(request.url)) await this.cache.delete(request);
      }
    } catch {
      // Plain HTTP and some private windows have no cache of their own. The browser's still serves.
    }
  },

  progress(wanted, arrived) {
    this.wanted += wanted;
    this.arrived += arrived;
    const done = this.arrived >= this.wanted;
    for (const bar of document.querySelectorAll("progress")) bar.value = done ? 1 : this.arrived / this.wanted;
    document.getElementById("fetching").hidden = done;
    if (done) this.wanted = this.arrived = 0;
  },

  // get returns the bytes of a file of the manifest, which messages call name.
  async get(file, name) {
    const cached = await this.cache?.match(file.url).then((response) => response?.arrayBuffer()).catch(() => null);
    if (cached?.byteLength === file.size) return new Uint8Array(cached);
    const bytes = new Uint8Array(file.size);
    let length = 0;
    this.progress(file.size, 0);
    try {
      const response = await fetch(file.url);
      if (!response.ok) throw new Error(`the server answered ${response.status} for ${file.url}`);
      const reader = response.body.getReader(), wrong = new Error(`${file.url} is not the file that was built`);
      for (let part = await reader.read(); !part.done; part = await reader.read()) {
        if (length + part.value.length > file.size) throw wrong;
        bytes.set(part.value, length);
        length += part.value.length;
        this.progress(0, part.value.length);
      }
      if (length < file.size || !(await this.matches(bytes, file.url))) throw wrong;
    } catch (error) {
      throw new Error(`Cannot load ${name}: ${error.message}. Check the connection and reload the page.`);
    } finally {
      this.progress(length - file.size, 0);
    }
    await this.cache?.put(file.url, new Response(bytes)).catch(() => {}); // with a full cache it is fetched again next time
    return bytes;
  },

  async matches(bytes, url) {
    if (!crypto.subtle) return true; // plain HTTP has none
    const hash = new Uint8Array(await crypto.subtle.digest("SHA-256", bytes), 0, 8);
    return url.includes(Array.from(hash, (byte) => byte.toString(16).padStart(2, "0")).join(""));
  },
};
