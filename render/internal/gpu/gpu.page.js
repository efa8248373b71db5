// WebGL 2, as the functions that web_imports.go declares. Go knows each object by its place in a table.
takt.provide("gpu", () => {
  const { memory } = takt;
  let gl, timer, text = "", generation = 1, lost = false, activeUnit = -1;
  let objects = [null], free = [], locations = [];
  const kinds = ["Buffer", "Texture", "Renderbuffer", "Framebuffer", "VertexArray", "Sampler", "Query", "Program"];
  const color = new Float32Array(4);

  function context() {
    // The drawing buffer is kept so that the last frame outlives the game, and a frame may be skipped.
    gl = takt.canvas.getContext("webgl2", {
      alpha: false, depth: false, antialias: false, preserveDrawingBuffer: true, powerPreference: "high-performance",
    });
    takt.canvas.addEventListener("webglcontextlost", (event) => {
      event.preventDefault(); // which asks for it back
      lost = true;
      if (takt.running) takt.notify("graphics", "The browser has reset the graphics. If the picture does not come back, reload the page.");
    });
    takt.canvas.addEventListener("webglcontextrestored", () => {
      lost = false;
      generation++;
      takt.damaged = true;
      takt.notify("graphics", "");
    });
  }

  function refuse(message) {
    text = message || "";
    return gl?.isContextLost() ?? false; // a lost context fails at everything, which is nobody's fault
  }

  const view = (element) => (element === gl.FLOAT ? memory.f32 : element === gl.UNSIGNED_INT ? memory.u32 : memory.u8);

  return {
    generation: () => (lost || gl?.isContextLost() ? 0 : generation),
    open(limits) {
      if (!gl) context();
      if (!gl) return refuse("this browser has no WebGL 2; turn on its hardware acceleration, or try a newer browser");
      if (!gl.getExtension("EXT_color_buffer_float") && !gl.getExtension("EXT_color_buffer_half_float")) {
        return refuse("this browser's WebGL 2 cannot draw in floating point (EXT_color_buffer_float); try another browser");
      }
      objects = [null], free = [], locations = [], activeUnit = -1;
      gl.getError(); // an earlier loss may have left one
      timer = gl.getExtension("EXT_disjoint_timer_query_webgl2");
      const anisotropy = gl.getExtension("EXT_texture_filter_anisotropic"), names = gl.getExtension("WEBGL_debug_renderer_info");
      const samples = [gl.RGBA16F, gl.SRGB8_ALPHA8, gl.DEPTH_COMPONENT24].map(
        (format) => gl.getInternalformatParameter(gl.RENDERBUFFER, format, gl.SAMPLES)?.[0] ?? 1);
      memory.u32.set([
        gl.getParameter(gl.MAX_TEXTURE_SIZE), Math.min(...samples),
        anisotropy ? gl.getParameter(anisotropy.MAX_TEXTURE_MAX_ANISOTROPY_EXT) : 1, timer ? 1 : 0,
      ], limits >>> 2);
      gl.pixelStorei(gl.UNPACK_ALIGNMENT, 1);
      gl.disable(gl.DITHER);
      text = `${gl.getParameter(names ? names.UNMASKED_RENDERER_WEBGL : gl.RENDERER)}, WebGL 2`;
      return true;
    },
    readText: (to, room) => memory.write(text, to, room),
    create(kind) {
      const id = free.pop() ?? objects.length;
      objects[id] = gl["create" + kinds[kind]]();
      return id;
    },
    delete(kind, id) {
      gl["delete" + kinds[kind]](objects[id]);
      objects[id] = null;
      free.push(id);
    },

    enable: (capability, on) => (on ? gl.enable(capability) : gl.disable(capability)),
    getError: () => gl.getError(),
    finish: () => gl.finish(),
    blendFunc: (from, to) => gl.blendFunc(from, to),
    depthFunc: (test) => gl.depthFunc(test),
    depthMask: (on) => gl.depthMask(on),
    cullSide: (side) => gl.cullFace(side),
    frontFace: (winding) => gl.frontFace(winding),
    polygonOffset: (factor, units) => gl.polygonOffset(factor, units),
    viewport: (width, height) => gl.viewport(0, 0, width, height),
    scissor: (x, y, width, height) => gl.scissor(x, y, width, height),
    clearDepth: () => gl.clear(gl.DEPTH_BUFFER_BIT),
    clearColor(r, g, b, a) {
      color[0] = r, color[1] = g, color[2] = b, color[3] = a;
      gl.clearBufferfv(gl.COLOR, 0, color);
    },
    drawArrays: (mode, first, count, instances) => gl.drawArraysInstanced(mode, first, count, instances),
    drawElements: (mode, first, count, instances) => gl.drawElementsInstanced(mode, count, gl.UNSIGNED_INT, 4 * first, instances),

    bindBuffer: (target, id) => gl.bindBuffer(target, objects[id]),
    bindUniformBuffer: (point, id) => gl.bindBufferBase(gl.UNIFORM_BUFFER, point, objects[id]),
    bufferData: (target, size, usage) => gl.bufferData(target, size, usage),
    bufferSubData: (target, offset, data, size) => gl.bufferSubData(target, offset, memory.u8, data >>> 0, size),
    bindVertexArray: (id) => gl.bindVertexArray(objects[id]),
    enableAttribute(index, divisor) {
      gl.enableVertexAttribArray(index);
      gl.vertexAttribDivisor(index, divisor);
    },
    attribPointer: (index, width, element, normalized, stride, offset) => gl.vertexAttribPointer(index, width, element, normalized, stride, offset),
    attribIPointer: (index, width, element, stride, offset) => gl.vertexAttribIPointer(index, width, element, stride, offset),

    bindTexture(unit, target, id) {
      if (unit !== activeUnit) gl.activeTexture(gl.TEXTURE0 + unit);
      activeUnit = unit;
      gl.bindTexture(target, objects[id]);
    },
    texParameter: (target, name, value) => gl.texParameteri(target, name, value),
    generateMipmap: (target) => gl.generateMipmap(target),
    bindSampler: (unit, id) => gl.bindSampler(unit, objects[id]),
    samplerParameter: (id, name, value) => objects[id] && gl.samplerParameteri(objects[id], name, value),
    texImage2D: (target, level, internal, width, height, channels, element) =>
      gl.texImage2D(target, level, internal, width, height, 0, channels, element, null),
    texImage3D: (target, internal, width, height, layers, channels, element) =>
      gl.texImage3D(target, 0, internal, width, height, layers, 0, channels, element, null),
    texSubImage2D(x, y, width, height, rowLength, channels, element, pixels) {
      const all = view(element);
      gl.pixelStorei(gl.UNPACK_ROW_LENGTH, rowLength);
      gl.texSubImage2D(gl.TEXTURE_2D, 0, x, y, width, height, channels, element, all, (pixels >>> 0) / all.BYTES_PER_ELEMENT);
    },

    bindFramebuffer: (target, id) => gl.bindFramebuffer(target, objects[id]),
    attachTexture: (point, target, id, level) => gl.framebufferTexture2D(gl.FRAMEBUFFER, point, target, objects[id], level),
    attachLayer: (point, id, layer) => gl.framebufferTextureLayer(gl.FRAMEBUFFER, point, objects[id], 0, layer),
    attachSamples(point, id, internal, samples, width, height) {
      gl.bindRenderbuffer(gl.RENDERBUFFER, objects[id]);
      gl.renderbufferStorageMultisample(gl.RENDERBUFFER, samples, internal, width, height);
      gl.framebufferRenderbuffer(gl.FRAMEBUFFER, point, gl.RENDERBUFFER, objects[id]);
    },
    noColor() {
      gl.drawBuffers([gl.NONE]);
      gl.readBuffer(gl.NONE);
    },
    blit: (width, height, left, bottom, right, top, buffers) =>
      gl.blitFramebuffer(0, 0, width, height, left, bottom, right, top, buffers, right - left === width ? gl.NEAREST : gl.LINEAR),
    readPixels: (width, height, rgba) => gl.readPixels(0, 0, width, height, gl.RGBA, gl.UNSIGNED_BYTE, memory.u8, rgba >>> 0),

    beginTimer: (id) => objects[id] && gl.beginQuery(timer.TIME_ELAPSED_EXT, objects[id]),
    endTimer: () => gl.endQuery(timer.TIME_ELAPSED_EXT),
    timerReady: (id) => !!objects[id] && gl.getQueryParameter(objects[id], gl.QUERY_RESULT_AVAILABLE),
    timerNanoseconds: (id) => gl.getQueryParameter(objects[id], gl.QUERY_RESULT) ?? 0,

    useProgram: (id) => gl.useProgram(objects[id]),
    uniformLocation(program, name, length) {
      const location = objects[program] && gl.getUniformLocation(objects[program], memory.read(name, length));
      return location ? locations.push(location) - 1 : -1;
    },
    uniformInt: (location, value) => location >= 0 && gl.uniform1i(locations[location], value),
    uniformVec4s: (location, n, first) => location >= 0 && gl.uniform4fv(locations[location], memory.f32, first >>> 2, 4 * n),
    bindBlock(program, name, length, point) {
      if (gl.isContextLost()) return;
      const index = gl.getUniformBlockIndex(objects[program], memory.read(name, length));
      if (index !== gl.INVALID_INDEX) gl.uniformBlockBinding(objects[program], index, point);
    },
    attachSource(program, stage, source, length) {
      if (gl.isContextLost()) return true;
      const shader = gl.createShader(stage);
      gl.shaderSource(shader, memory.read(source, length));
      gl.compileShader(shader);
      gl.attachShader(objects[program], shader);
      const compiled = gl.getShaderParameter(shader, gl.COMPILE_STATUS) || refuse(gl.getShaderInfoLog(shader));
      gl.deleteShader(shader);
      return compiled;
    },
    link(program) {
      if (gl.isContextLost()) return true;
      gl.linkProgram(objects[program]);
      return gl.getProgramParameter(objects[program], gl.LINK_STATUS) || refuse(gl.getProgramInfoLog(objects[program]));
    },
  };
});
