// Plays the motion that reports/player.c put into the page. The view and its light are those of reports/view.c.
"use strict";
(() => {
  const FRAMES_PER_SECOND = 50; // at a speed of 1
  const GROUND = -1;
  const INK = "#1d232b", EDGE = "#55606d", SOFT = "#8a939e", FORCE = "#d9730d";
  const element = (id) => document.getElementById(id);
  const motion = JSON.parse(element("motion").textContent);
  const names = [...element("bodies").children].map((item) => item.textContent);
  const canvas = element("stage"), pen = canvas.getContext("2d");
  const last = motion.frames.length - 1;

  const add = (a, b, factor = 1) => a.map((value, i) => value + factor * b[i]);
  const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
  const cross = (a, b) => [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
  const times = (factor, a) => a.map((value) => factor * value);
  const unit = (a) => times(1 / Math.hypot(...a), a);
  // By the Euler parameters (e0, e): v + 2 e x (e0 v + e x v).
  const rotate = (e0, e, v) => add(v, cross(e, add(cross(e, v), v, e0)), 2);
  const turn = (v, axis, angle) => rotate(Math.cos(angle / 2), times(Math.sin(angle / 2), axis), v);
  const LIGHT = unit([-0.4, -0.8, 0.5]);

  let frame = 0, playing = false, request = 0;
  let eye = motion.eye, zoom = 1;

  function camera() {
    const width = canvas.clientWidth, height = canvas.clientHeight;
    const right = unit(cross(motion.up, eye)), up = cross(eye, right);
    const fit = 0.8 * Math.min(width / motion.size[0], height / motion.size[1]);
    const scale = zoom * (Number.isFinite(fit) ? fit : 1);
    const direction = (v) => [dot(v, right), -dot(v, up), dot(v, eye)];
    const project = (body, local) => {
      const pose = motion.frames[frame][body + 1];
      const global = body === GROUND ? local : add(pose[0], rotate(pose[1], pose[2], local));
      return add([width / 2, height / 2, 0], direction(global), scale);
    };
    return { width, height, scale, direction, project };
  }

  function trace(points, stroke, width, fill) {
    pen.beginPath();
    for (const [x, y] of points) pen.lineTo(x, y);
    if (fill) {
      pen.closePath();
      pen.fillStyle = fill;
      pen.fill();
    }
    pen.strokeStyle = stroke;
    pen.lineWidth = width;
    pen.stroke();
  }

  function circle([x, y], radius, fill) {
    pen.beginPath();
    pen.arc(x, y, radius, 0, 2 * Math.PI);
    pen.fillStyle = fill;
    pen.fill();
  }

  function label(text, x, y, color) {
    pen.strokeStyle = "#fffc";
    pen.lineWidth = 3;
    pen.strokeText(text, x, y);
    pen.fillStyle = color;
    pen.fillText(text, x, y);
  }

  function drawSolids({ project }) {
    const seen = [];
    for (const [body, color, smooth, twoSided, ...corners] of motion.faces) {
      const p = corners.map((corner) => project(body, corner));
      const normal = unit(cross(add(p[3], p[1], -1), add(p[2], p[0], -1)));
      if (!(normal[2] > 0 || (twoSided && normal[2] < 0))) continue;
      const light = 0.84 + 0.22 * Math.sign(normal[2]) * dot(normal, LIGHT);
      const rgb = [16, 8, 0].map((shift) => Math.round(light * (0.55 * ((color >> shift) & 255) + 95)));
      const fill = `rgba(${rgb},${smooth ? 1 : 0.8})`;
      seen.push({ p, fill, smooth, moves: body !== GROUND, depth: p[0][2] + p[1][2] + p[2][2] + p[3][2] });
    }
    seen.sort((a, b) => a.moves - b.moves || a.depth - b.depth);
    for (const { p, fill, smooth } of seen) trace(p, smooth ? fill : EDGE, smooth ? 1 : 0.6, fill);
  }

  function drawMarks({ project }) {
    const centre = (body) => project(body, [0, 0, 0]);
    const radius = names.length ? 5 : 2.5;
    for (const [joint, ...ends] of motion.connections) {
      const p = ends.map(([body, local]) => project(body, local));
      ends.forEach(([body], k) => {
        if (body === GROUND) trace([p[k], add(p[k], [-8, 13, 0]), add(p[k], [8, 13, 0])], EDGE, 1, "#fff");
        else trace([centre(body), p[k]], joint ? INK : SOFT, joint ? 1.4 : 1);
      });
      pen.setLineDash(joint ? [] : [5, 3]);
      trace(p, joint ? INK : FORCE, 1.6);
      pen.setLineDash([]);
      if (joint) circle(p[0], radius, INK);
      if (joint) circle(p[0], 0.7 * radius, "#fff");
    }
    for (let body = 0; body < motion.frames[frame].length - 1; body++) circle(centre(body), radius / 2, INK);
    names.forEach((name, body) => label(name, centre(body)[0] + 8, centre(body)[1] - 8, INK));
  }

  // The axes, and a bar of a round length.
  function drawKey({ height, scale, direction }) {
    const origin = [44, height - 84, 0];
    [..."xyz"].forEach((name, i) => {
      const axis = direction([0, 1, 2].map((k) => Number(k === i)));
      trace([origin, add(origin, axis, 26)], EDGE, 1);
      label(name, origin[0] + 35 * axis[0] - 3, origin[1] + 35 * axis[1] + 4, EDGE);
    });
    const longest = 80 / scale, decade = 10 ** Math.floor(Math.log10(longest));
    const length = decade * ([5, 2].find((step) => step * decade <= longest) || 1);
    trace([[16, height - 14], [16 + length * scale, height - 14]], EDGE, 2);
    label(String(Number(length.toPrecision(1))), 16, height - 21, EDGE);
  }

  function draw() {
    const view = camera();
    canvas.width = view.width * devicePixelRatio; // which also clears it
    canvas.height = view.height * devicePixelRatio;
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.font = "13px system-ui, sans-serif";
    pen.lineJoin = "round";
    drawSolids(view);
    drawMarks(view);
    drawKey(view);
  }

  function show(index) {
    frame = Math.max(0, Math.min(last, index));
    element("position").value = frame;
    element("clock").textContent = `t = ${Number(motion.frames[frame][0].toPrecision(6))}`;
    draw();
  }

  function play(wanted) {
    playing = wanted;
    element("play").textContent = playing ? "Pause" : "Play";
    cancelAnimationFrame(request);
    let position = frame, before;
    const advance = (now) => {
      position = (position + ((now - (before ?? now)) / 1000) * FRAMES_PER_SECOND * element("speed").value) % (last + 1);
      before = now;
      if (Math.floor(position) !== frame) show(Math.floor(position));
      request = requestAnimationFrame(advance);
    };
    if (playing) request = requestAnimationFrame(advance);
  }

  function stopAt(index) {
    play(false);
    show(index);
  }

  function look(from, magnified) {
    // Straight from above, the view would have no up.
    if (Math.abs(dot(from, motion.up)) < 0.999) eye = unit(from);
    zoom = magnified;
    draw();
  }

  element("play").addEventListener("click", () => play(!playing));
  element("back").addEventListener("click", () => stopAt(frame - 1));
  element("forward").addEventListener("click", () => stopAt(frame + 1));
  element("position").addEventListener("input", (event) => stopAt(Number(event.target.value)));
  element("home").addEventListener("click", () => look(motion.eye, 1));
  document.addEventListener("keydown", (event) => {
    if (event.target.matches("input, select") || event.altKey || event.ctrlKey || event.metaKey) return;
    if (event.key === "ArrowLeft") stopAt(frame - 1);
    else if (event.key === "ArrowRight") stopAt(frame + 1);
    else if (event.key === " " && !event.target.matches("button")) play(!playing);
    else return;
    event.preventDefault();
  });
  canvas.addEventListener("pointermove", (event) => {
    if (!event.buttons) return;
    const tilted = turn(eye, unit(cross(motion.up, eye)), -event.movementY / 150);
    look(turn(tilted, motion.up, -event.movementX / 150), zoom);
  });
  canvas.addEventListener("wheel", (event) => {
    event.preventDefault();
    look(eye, zoom * (event.deltaY < 0 ? 1.15 : 1 / 1.15));
  });
  addEventListener("resize", draw);
  show(0);
})();
