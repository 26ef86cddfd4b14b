"use strict";
const data = JSON.parse(document.getElementById("data").textContent);
const { rulers, points, sides } = data;
const tip = document.querySelector("output");
const share = (axis, x) => (x - rulers[axis].from) / (rulers[axis].to - rulers[axis].from);
const spell = (at) => rulers.flatMap(({ name }, axis) => (name ? `${name} = ${at[axis]}` : [])).join(", ");

function show(event, text) {
  tip.hidden = !text;
  tip.textContent = text;
  tip.style.left = `${Math.min(event.clientX + 14, innerWidth - tip.offsetWidth)}px`;
  tip.style.top = `${event.clientY + 14}px`;
}

// The coordinates of the point under the mouse, given the offset of each point from it.
function nearest(dx, dy) {
  let best = -1;
  for (let i = 0, least = 144; i < points.length; i++) {
    const distance = dx(i) ** 2 + dy(i) ** 2;
    if (distance < least) [best, least] = [i, distance];
  }
  return best < 0 ? "" : spell(points[best]);
}

function flat(svg) {
  const frame = [...svg.querySelectorAll("polyline")].findLast((line) => line.points.length === 5);
  const bytes = atob(data.cells ?? "");
  // Thousands of dots then cost nothing when the mouse moves.
  for (const dot of svg.querySelectorAll("circle")) dot.style.pointerEvents = "none";
  function cell(at) {
    if (at.some((part) => part < 0 || part >= 1)) return "";
    const [column, row] = at.map((part, axis) => Math.floor(part * data.ticks[axis].length));
    const start = (column * data.ticks[1].length + row) * data.width;
    let code = 0;
    for (let i = data.width - 1; i >= 0; i--) code = code * 256 + bytes.charCodeAt(start + i);
    return `${spell([data.ticks[0][column], data.ticks[1][row]])}: ${data.levels[code - 1] ?? "none"}`;
  }
  svg.onpointermove = (event) => {
    const { left, bottom, width, height } = frame.getBoundingClientRect();
    const [x, y] = [(event.clientX - left) / width, (bottom - event.clientY) / height];
    const dx = (i) => (share(0, points[i][0]) - x) * width;
    const dy = (i) => (share(1, points[i][1]) - y) * height;
    show(event, points ? nearest(dx, dy) : cell([x, y]));
  };
}

function solid(canvas) {
  const pen = canvas.getContext("2d");
  const inBox = (shares) => shares.map((part, axis) => (part - 0.5) * sides[axis]);
  const box = Float32Array.from(points.flatMap((point) => inBox(point.map((x, axis) => share(axis, x)))));
  const inks = data.colours.map((hex) => 0xff000000 | parseInt(hex.slice(5) + hex.slice(3, 5) + hex.slice(1, 3), 16));
  const [xs, ys] = [0, 1].map(() => new Float32Array(points.length));
  let [turn, tilt] = data.angles;
  let [zoom, waiting, image, depths] = [1, false];

  function draw() {
    waiting = false;
    const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((x) => Math.ceil(x * devicePixelRatio) || 1);
    if (image?.width !== width || image.height !== height) {
      [canvas.width, canvas.height] = [width, height];
      [image, depths] = [pen.createImageData(width, height), new Float32Array(width * height)];
    }
    const [sin, cos, rise, run] = [Math.sin(turn), Math.cos(turn), Math.sin(tilt), Math.cos(tilt)];
    const size = (Math.min(width, height) * zoom) / (1.1 * Math.hypot(...sides));
    const across = (x, y) => width / 2 + size * (y * cos - x * sin);
    const down = (x, y, z) => height / 2 - size * (z * run - rise * (x * cos + y * sin));
    // Writing pixels with a depth buffer needs no sorting and no call for each point.
    const pixels = new Uint32Array(image.data.buffer).fill(0);
    depths.fill(-9);
    const side = Math.round(Math.min(6, Math.max(2, 180 / Math.sqrt(points.length))) * devicePixelRatio);
    for (let i = 0; i < points.length; i++) {
      const x = box[3 * i], y = box[3 * i + 1], z = box[3 * i + 2];
      const left = Math.round((xs[i] = across(x, y)) - side / 2);
      const top = Math.round((ys[i] = down(x, y, z)) - side / 2);
      if (left < 0 || top < 0 || left + side > width || top + side > height) continue;
      const depth = run * (x * cos + y * sin) + z * rise;
      const ink = inks[data.layers?.[i] ?? Math.floor((z / sides[2] + 0.5) * inks.length)];
      for (let row = top; row < top + side; row++) {
        for (let at = row * width + left, end = at + side; at < end; at++) {
          if (depth <= depths[at]) continue;
          depths[at] = depth;
          pixels[at] = ink;
        }
      }
    }
    pen.putImageData(image, 0, 0);
    rulers.forEach((_, axis) => edges(axis, (at) => [across(...at), down(...at)]));
  }

  // The box's four edges along an axis, with ticks on the lowest or leftmost.
  function edges(axis, place) {
    const on = (edge, along) => {
      const at = Array(3).fill(along);
      [at[(axis + 1) % 3], at[(axis + 2) % 3]] = [edge & 1, edge >> 1];
      return place(inBox(at));
    };
    Object.assign(pen, { strokeStyle: "#bbb", fillStyle: "#222", textAlign: "center", textBaseline: "middle" });
    pen.font = `${13 * devicePixelRatio}px sans-serif`;
    pen.beginPath();
    for (let edge = 0; edge < 4; edge++) {
      pen.moveTo(...on(edge, 0));
      pen.lineTo(...on(edge, 1));
    }
    pen.stroke();
    const [dx, dy] = on(0, 1).map((part, side) => part - on(0, 0)[side]);
    const length = Math.hypot(dx, dy) / devicePixelRatio;
    if (length < 40) return;
    const flip = Math.sign(Math.abs(dx) < 1e-6 ? dy : dx);
    const out = [(-dy * flip) / length, (dx * flip) / length];
    const outwards = (edge) => on(edge, 0.5)[0] * out[0] + on(edge, 0.5)[1] * out[1];
    const edge = [0, 1, 2, 3].reduce((a, b) => (outwards(b) > outwards(a) ? b : a));
    const write = (text, along, gap) => pen.fillText(text, ...on(edge, along).map((x, side) => x + out[side] * gap));
    for (const [x, text] of rulers[axis].ticks) write(text, share(axis, x), 20);
    write(rulers[axis].name, 0.5, 50);
  }

  function redraw() {
    if (!waiting) requestAnimationFrame(draw);
    waiting = true;
  }

  let last;
  canvas.onpointerdown = (event) => {
    canvas.setPointerCapture(event.pointerId);
    last = event;
  };
  canvas.onpointerup = canvas.onpointercancel = () => (last = null);
  canvas.onpointermove = (event) => {
    const [x, y] = [event.offsetX * devicePixelRatio, event.offsetY * devicePixelRatio];
    show(event, last ? "" : nearest((i) => xs[i] - x, (i) => ys[i] - y));
    if (!last) return;
    turn -= (event.clientX - last.clientX) / 150;
    tilt = Math.max(-Math.PI / 2, Math.min(Math.PI / 2, tilt + (event.clientY - last.clientY) / 150));
    last = event;
    redraw();
  };
  canvas.onwheel = (event) => {
    event.preventDefault();
    zoom = Math.max(0.3, Math.min(30, zoom * Math.exp(-event.deltaY / 600)));
    redraw();
  };
  [[0, 0], [-Math.PI / 2, 0], [-Math.PI / 2, Math.PI / 2]].forEach((angles, axis) => {
    const button = document.querySelector("nav").appendChild(document.createElement("button"));
    button.textContent = rulers[axis].name;
    button.onclick = () => {
      [turn, tilt] = angles;
      redraw();
    };
  });
  new ResizeObserver(redraw).observe(canvas);
}

const picture = document.querySelector("canvas, svg");
picture.onpointerleave = (event) => show(event, "");
(rulers.length === 3 ? solid : flat)(picture);
