// unpack undoes the steps of package pack, whose Go files describe them.
async function unpack(packed) {
  if (packed[0] !== 0x1f) return packed; // gzip's first byte

  class Stream {
    constructor(bytes) { this.bytes = bytes; this.at = 0; }
    get more() { return this.at < this.bytes.length; }
    byte() { return this.bytes[this.at++]; }
    take(count) { return this.bytes.subarray(this.at, (this.at += count)); }
    number() {
      for (let n = 0, scale = 1; ; scale *= 128) {
        const byte = this.byte();
        n += (byte & 0x7f) * scale;
        if (!(byte & 0x80)) return n;
      }
    }
  }

  function parts(bytes) {
    const whole = new Stream(bytes);
    return Array.from({ length: whole.number() }, () => whole.number()).map((length) => new Stream(whole.take(length)));
  }

  function restoreRepeats([literals, gaps, lengths, low, middle, high]) {
    const out = new Uint8Array(gaps.number());
    let at = 0;
    while (gaps.more) {
      for (let left = gaps.number(); left > 0; left--) out[at++] = literals.byte();
      // Byte by byte, since a repeat may overlap its source.
      let from = at - (low.byte() | (middle.byte() << 8) | (high.number() << 16));
      for (let left = lengths.number(); left > 0; left--) out[at++] = out[from++];
    }
    out.set(literals.take(out.length - at), at);
    return out;
  }

  // restoreRows returns the length of the data.
  function restoreRows(out, layouts, columns) {
    const blockSize = 32 << 10, length = columns.bytes.length;
    for (let start = 0; start < length; start += blockSize) {
      const width = layouts.byte(), differences = layouts.byte(), end = Math.min(start + blockSize, length);
      for (let column = 0; column < width; column++) {
        for (let at = start + column, above = 0; at < end; at += width) {
          out[at] = columns.byte() + above;
          above = out[at] * differences;
        }
      }
    }
    return length;
  }

  // joinOperands returns the length of the code.
  function joinOperands(out, streams) {
    const br = 0x0c, brIf = 0x0d, call = 0x10, localGet = 0x20, localTee = 0x22, firstLoad = 0x28, lastStore = 0x3e;
    const alignments = 0x3f, i32Const = 0x41, i64Const = 0x42, special = 1, resuming = 2, fixedLocals = 2;
    const instructions = streams[0], last = Uint8Array.of(0x80, 0x80, 0x80, 0x80, 0x01);
    let at = 0;
    function move(stream) {
      while (stream.more && (out[at++] = stream.byte()) >= 0x80);
    }
    for (let afterFixed = false; instructions.more; ) {
      const op = (out[at++] = instructions.byte()), offsetClass = afterFixed ? special : 0;
      afterFixed = false;
      if (op === br || op === brIf || op === call || op === i32Const) {
        move(streams[op]);
      } else if (op >= firstLoad && op <= lastStore) {
        move(streams[alignments]);
        move(streams[(offsetClass << 8) | op]);
      } else if (op >= localGet && op <= localTee && instructions.more) {
        const local = instructions.byte();
        afterFixed = local < fixedLocals;
        if (afterFixed) out[at++] = local;
        else move(streams[localGet]);
      } else if (op === i64Const && instructions.more) {
        const kind = instructions.byte(), stream = streams[(kind << 8) | op];
        if (kind !== resuming) move(stream);
        else for (let i = 0; i < last.length; i++) out[at++] = last[i] += stream.byte();
      }
    }
    return at;
  }

  const inflated = await new Response(new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
  const joined = restoreRepeats(parts(new Uint8Array(inflated)));
  const streams = parts(joined), module = new Uint8Array(joined.length); // which is enough
  let end = restoreRows(module, streams[0], streams[1]);
  end += joinOperands(module.subarray(end), streams.slice(4));
  end += restoreRows(module.subarray(end), streams[2], streams[3]);
  return module.subarray(0, end);
}
