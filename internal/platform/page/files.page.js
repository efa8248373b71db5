// The files that Go's os package sees, in the form of Node's fs. The working folder starts with the game's
// assets, each fetched when it is first opened. What the game writes is kept in IndexedDB: a file as it is
// closed or renamed, in one transaction, so that a failure leaves the older file as it was.
takt.openFiles = async (manifest, print) => {
  const cwd = "/game";
  const constants = { O_WRONLY: 1, O_RDWR: 2, O_CREAT: 64, O_EXCL: 128, O_TRUNC: 512, O_APPEND: 1024, O_DIRECTORY: 65536 };
  const fault = (code) => Object.assign(new Error(code), { code });
  let inodes = 0;
  const newFolder = () => ({ inode: ++inodes, time: Date.now(), size: 0, children: new Map() });
  const newFile = (data = new Uint8Array(0)) => ({ inode: ++inodes, time: Date.now(), size: data.length, data });
  const root = newFolder(), opened = new Map();
  let descriptors = 2;

  function split(path) {
    const parts = [];
    for (const part of (path.startsWith("/") ? path : `${cwd}/${path}`).split("/")) {
      if (part === "..") parts.pop();
      else if (part && part !== ".") parts.push(part);
    }
    return parts;
  }

  // locate returns a path's folder and name, and its node if it has one.
  function locate(path, makeFolders) {
    const parts = split(path), name = parts.at(-1);
    let folder = root;
    for (const part of parts.slice(0, -1)) {
      if (makeFolders && !folder.children.get(part)?.children) folder.children.set(part, newFolder());
      folder = folder.children.get(part);
      if (!folder?.children) throw fault(folder ? "ENOTDIR" : "ENOENT");
    }
    return { folder, name, path: "/" + parts.join("/"), node: name === undefined ? root : folder.children.get(name) };
  }

  function find(path) {
    const place = locate(path);
    if (!place.node) throw fault("ENOENT");
    return place;
  }

  function link(place, node) {
    place.folder.children.set(place.name, node);
    for (const [path, file] of filesUnder(place.path, node)) file.path = path;
    return node;
  }

  function* filesUnder(path, node) {
    if (!node.children) yield [path, node];
    for (const [name, child] of node.children ?? []) yield* filesUnder(`${path}/${name}`, child);
  }

  const contents = (file) => file.data.slice(0, file.size);
  const lasts = (path) => path && !/^\/tmp\/|\/\.takt-partial\//.test(path);
  const settled = (request, event = "onsuccess") => new Promise((resolve, reject) => {
    request[event] = () => resolve(request.result);
    request.onerror = request.onabort = () => reject(request.error);
  });

  let database = null;
  // commit stores files by path, and removes those that are null. It returns a promise only if there is something to wait for.
  function commit(changes) {
    changes = changes.filter(([path]) => lasts(path));
    if (changes.length === 0) return undefined;
    if (!database) return takt.notify("storage", "This browser does not let the page store anything, so what the game saves will be lost when it closes.");
    return (async () => {
      try {
        const transaction = database.transaction("files", "readwrite", { durability: "strict" }), store = transaction.objectStore("files");
        for (const [path, file] of changes) file ? store.put({ data: contents(file), time: file.time }, path) : store.delete(path);
        await settled(transaction, "oncomplete");
      } catch (error) {
        const full = !error || error.name === "QuotaExceededError";
        takt.notify("storage", full ? "The game could not save: the browser's storage is full. Older saves are unharmed." : `The game could not save: ${error.message}`);
        throw fault(full ? "ENOSPC" : "EIO");
      }
    })();
  }

  const after = (maybePromise, next) => (maybePromise ? maybePromise.then(next) : next());

  // flush stores a file that has changed. If that fails, it goes back to what it was.
  function flush(file) {
    const { before } = file;
    if (!before) return undefined;
    file.before = null;
    return commit([[file.path, file]])?.catch((error) => {
      if (before.data) Object.assign(file, before);
      else unlink(find(file.path));
      throw error;
    });
  }

  function resize(file, size) {
    if (!file.before || size > file.data.length) {
      file.before ??= { data: file.data, size: file.size, time: file.time };
      const grown = new Uint8Array(size > file.data.length ? Math.max(size, 2 * file.data.length) : size);
      grown.set(file.data.subarray(0, Math.min(size, file.size)));
      file.data = grown;
    }
    file.data.fill(0, file.size, size);
    file.size = size;
    file.time = Date.now();
  }

  function unlink(place) {
    place.folder.children.delete(place.name);
    place.node.path = null;
  }

  function fetched(file) {
    if (file.children || file.data) return undefined;
    file.fetching ??= takt.downloads.get(file.asset, file.name).then((data) => { file.data = data; }, (error) => {
      takt.notify(file.name, error.message);
      throw fault("EIO");
    }).finally(() => { file.fetching = null; });
    return file.fetching;
  }

  function described(node) {
    const { inode: ino, size, time } = node, isFolder = !!node.children;
    return {
      dev: 1, ino, mode: isFolder ? 0o40755 : 0o100644, nlink: 1, uid: 0, gid: 0, rdev: 0, size, blksize: 4096,
      blocks: Math.ceil(size / 512), atimeMs: time, mtimeMs: time, ctimeMs: time, isDirectory: () => isFolder,
    };
  }

  function handle(descriptor) {
    if (!opened.has(descriptor)) throw fault("EBADF");
    return opened.get(descriptor);
  }

  const calls = {
    open(path, flags) {
      const place = locate(path), writes = flags & (constants.O_WRONLY | constants.O_RDWR);
      if (place.node ? flags & constants.O_EXCL : !(flags & constants.O_CREAT)) throw fault(place.node ? "EEXIST" : "ENOENT");
      const node = place.node ?? link(place, { ...newFile(), before: {} });
      if (node.children ? writes : flags & constants.O_DIRECTORY) throw fault(node.children ? "EISDIR" : "ENOTDIR");
      return after(fetched(node), () => {
        if (flags & constants.O_TRUNC) resize(node, 0);
        opened.set(++descriptors, { node, writes, appends: flags & constants.O_APPEND, position: 0 });
        return descriptors;
      });
    },
    close(descriptor) {
      const { node, writes } = handle(descriptor);
      opened.delete(descriptor);
      // A large asset is not held twice: the cache has it, if it is wanted again.
      if (node.asset && writes) node.asset = null;
      if (node.asset && ![...opened.values()].some((other) => other.node === node)) node.data = null;
      return writes ? flush(node) : undefined;
    },
    read(descriptor, buffer, offset, length, position) {
      const open = handle(descriptor), from = position ?? open.position;
      if (open.node.children) throw fault("EISDIR");
      const part = open.node.data.subarray(from, Math.min(from + length, open.node.size));
      buffer.set(part, offset);
      if (position === null) open.position += part.length;
      return part.length;
    },
    write(descriptor, buffer, offset, length, position) {
      if (descriptor <= 2) return print(descriptor, buffer.subarray(offset, offset + length));
      const open = handle(descriptor), from = open.appends ? open.node.size : position ?? open.position;
      if (!open.writes) throw fault("EBADF");
      resize(open.node, Math.max(open.node.size, from + length));
      open.node.data.set(buffer.subarray(offset, offset + length), from);
      if (position === null) open.position = from + length;
      return length;
    },
    fsync: (descriptor) => (descriptor > 2 ? flush(handle(descriptor).node) : undefined),
    ftruncate: (descriptor, size) => resize(handle(descriptor).node, size),
    truncate(path, size) {
      const descriptor = calls.open(path, constants.O_WRONLY);
      return Promise.resolve(descriptor).then((open) => calls.ftruncate(open, size) ?? calls.close(open));
    },
    fstat: (descriptor) => described(handle(descriptor).node),
    stat: (path) => described(find(path).node),
    lstat: (path) => calls.stat(path),
    readdir(path) {
      const { children } = find(path).node;
      if (!children) throw fault("ENOTDIR");
      return [...children.keys()];
    },
    mkdir(path) {
      const place = locate(path);
      if (place.node) throw fault("EEXIST");
      link(place, newFolder());
    },
    rmdir(path) {
      if (calls.readdir(path).length > 0) throw fault("ENOTEMPTY");
      unlink(find(path));
    },
    unlink(path) {
      const place = find(path);
      if (place.node.children) throw fault("EISDIR");
      return after(commit([[place.path, null]]), () => unlink(place));
    },
    rename(fromPath, toPath) {
      const from = find(fromPath), to = locate(toPath);
      if (from.node === to.node) return undefined;
      if (to.path.startsWith(from.path + "/")) throw fault("EINVAL");
      if (to.node?.children || (to.node && from.node.children)) throw fault(to.node.children ? "EISDIR" : "ENOTDIR");
      const moved = [...filesUnder(from.path, from.node)];
      if (moved.some(([, file]) => file.asset)) throw fault("EROFS");
      const changes = moved.flatMap(([path, file]) => [[path, null], [to.path + path.slice(from.path.length), file]]);
      return after(commit(changes), () => {
        unlink(from);
        if (to.node) unlink(to);
        link(to, from.node);
      });
    },
    utimes(path, _, seconds) { find(path).node.time = seconds * 1000; },
    readlink(path) { throw fault(find(path) && "EINVAL"); },
  };
  for (const name of ["chmod", "fchmod", "chown", "fchown", "lchown"]) calls[name] = () => {};
  for (const name of ["link", "symlink"]) calls[name] = () => { throw fault("ENOSYS"); };

  for (const folder of [cwd, "/tmp", "/home/.config"]) link(locate(folder, true), newFolder());
  for (const [name, asset] of Object.entries(manifest.assets)) {
    link(locate(name, true), { ...newFile(), data: null, size: asset.size, asset, name });
  }
  try {
    const request = indexedDB.open("takt:" + manifest.id, 1);
    request.onupgradeneeded = () => request.result.createObjectStore("files");
    const found = await settled(request), store = found.transaction("files").objectStore("files");
    const [paths, stored] = await Promise.all([settled(store.getAllKeys()), settled(store.getAll())]);
    paths.forEach((path, i) => link(locate(path, true), { ...newFile(stored[i].data), time: stored[i].time }));
    database = found;
  } catch {
    // The player is told when the game first saves.
  }

  globalThis.fs = { constants, writeSync: print };
  for (const [name, call] of Object.entries(calls)) {
    // Answering at once, where it can, keeps a frame from being cut in two.
    globalThis.fs[name] = (...args) => {
      const done = args.pop();
      const failed = (error) => done(typeof error.code === "string" ? error : fault(error instanceof RangeError ? "ENOMEM" : "EIO"));
      let result;
      try {
        result = call(...args);
      } catch (error) {
        return failed(error);
      }
      return result instanceof Promise ? result.then((value) => done(null, value), failed) : done(null, result);
    };
  }
  globalThis.path = { resolve: (...parts) => "/" + split(parts.join("/")).join("/") };
  globalThis.process = {
    getuid: () => 0, getgid: () => 0, geteuid: () => 0, getegid: () => 0, getgroups: () => [], pid: 1, ppid: 0,
    umask: () => 0o22, cwd: () => cwd, chdir() { throw fault("ENOSYS"); },
  };

  return {
    // read returns the contents of a file that the game has written, or null.
    read(path) {
      try {
        return contents(find(path).node);
      } catch {
        return null;
      }
    },
    async add(name, data) {
      const place = locate(name), file = newFile(data);
      await commit([[place.path, file]]);
      link(place, file);
    },
  };
};
