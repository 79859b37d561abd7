// <turning-axes data-scene="…"> plays a turn of the axes that the server has worked out frame by frame.
customElements.define(
  "turning-axes",
  class extends HTMLElement {
    static SECONDS = 3;
    static positions = new Map(); // so that ticking an option does not wind the turn back

    connectedCallback() {
      this.scene = JSON.parse(this.dataset.scene);
      this.last = this.scene.frames.length - 1;
      const add = (parent, tag, properties = {}) => parent.appendChild(Object.assign(document.createElement(tag), properties));
      const views = this.scene.tilts ? ["The plane tilts"] : ["The points turn", "The axes turn"];
      const stage = add(this, "div", { className: "views" });
      this.canvases = views.map((caption) => {
        const view = add(stage, "div");
        add(view, "p", { className: "caption", textContent: caption });
        return add(view, "canvas", { role: "img", ariaLabel: `${caption}, from ${this.scene.names.join(" and ")} to the components` });
      });
      const side = add(this, "div", { className: "gauges" });
      const transport = add(side, "div", { className: "transport" });
      this.button = add(transport, "button", { type: "button", className: "action primary", textContent: "Play" });
      this.scrubber = add(transport, "input", { type: "range", max: this.last, ariaLabel: "How far it has turned" });
      this.turn = `${this.id} ${this.scene.names} ${this.scene.degrees}`;
      this.scrubber.value = this.constructor.positions.get(this.turn) ?? 0;
      this.angle = add(transport, "span");
      this.meters = this.scene.meters.map((meter) => {
        const row = add(side, "div", { className: "meter" });
        add(row, "span", { textContent: meter.label });
        return { ...meter, text: add(row, "b"), bar: add(add(row, "div"), "i") };
      });
      const legend = add(side, "p", { className: "legend" });
      this.scene.legend.forEach((name, at) => add(legend, "span", { textContent: name }).style.setProperty("--key", this.scene.colours[at]));

      this.button.onclick = () => (this.playing ? this.pause() : this.play());
      this.scrubber.oninput = () => (this.pause(), this.draw());
      this.resizing = new ResizeObserver(() => this.draw());
      this.resizing.observe(stage);
      this.scheme = matchMedia("(prefers-color-scheme: dark)");
      this.scheme.onchange = () => this.draw();
    }

    disconnectedCallback() {
      this.pause();
      this.constructor.positions.set(this.turn, this.scrubber.value);
      this.resizing.disconnect();
      this.scheme.onchange = null;
      this.replaceChildren();
    }

    play() {
      const from = this.scrubber.valueAsNumber % this.last;
      if (matchMedia("(prefers-reduced-motion: reduce)").matches) {
        this.scrubber.value = this.scrubber.valueAsNumber === this.last ? 0 : this.last;
        return this.draw();
      }
      const start = performance.now();
      const step = (now) => {
        this.scrubber.value = from + (Math.max(now - start, 0) / 1000 / this.constructor.SECONDS) * this.last;
        this.draw();
        if (this.scrubber.valueAsNumber === this.last) this.pause();
        else this.playing = requestAnimationFrame(step);
      };
      this.button.textContent = "Pause";
      this.playing = requestAnimationFrame(step);
    }

    pause() {
      cancelAnimationFrame(this.playing);
      this.playing = 0;
      this.button.textContent = "Play";
    }

    draw() {
      const at = this.scrubber.valueAsNumber;
      this.angle.textContent = `${Math.abs((this.scene.degrees * at) / this.last).toFixed(0)}°`;
      for (const meter of this.meters) {
        meter.text.textContent = meter.texts[at];
        meter.bar.style.width = `${100 * Math.abs(meter.shares[at])}%`;
      }
      const { frames, names, ends, points, slope } = this.scene;
      const frame = frames[at];
      const seen = (vector, through) => [0, 1].map((axis) => vector.reduce((sum, value, k) => sum + value * through[k][axis], 0));
      const column = (of, axis) => of.map((row) => row[axis]);
      const titles = at === this.last ? ends : ["axis 1", "axis 2"];

      this.canvases.forEach((canvas, still) => {
        const pen = this.pen(canvas);
        const through = still ? frames[0] : frame;
        const places = points.map((point) => seen(point, through));
        const turned = [0, 1].map((axis) => seen(column(frame, axis), through));
        const original = [0, 1].map((axis) => seen(column(frames[0], axis), through));
        original.forEach((way, axis) => pen.axis(way, pen.grey, 1, names[axis], at > 0 ? -1 : 1));
        if (still) {
          const feet = turned.map(([a, b]) => places.map(([x, y]) => [(x * a + y * b) * a, (x * a + y * b) * b]));
          const every = Math.ceil(places.length / 150);
          feet.forEach((onAxis, axis) => pen.links(places.filter((_, i) => i % every === 0), onAxis.filter((_, i) => i % every === 0), pen.inks[axis]));
          feet.forEach((onAxis, axis) => pen.specks(onAxis, pen.inks[axis]));
        }
        this.scene.colours.forEach((colour, group) => pen.dots(places.filter((_, i) => this.scene.groups[i] === group), colour, places.length));
        if (slope !== undefined) pen.axis(seen([1, slope].map((value) => value / Math.hypot(1, slope)), through), pen.text, 1.5, "regression", 0.62, [6, 4]);
        turned.forEach((way, axis) => pen.axis(way, pen.inks[axis], 1.8, at > 0 ? titles[axis] : "", 1));
      });
    }

    // Drawing on a square canvas, in units where the furthest point is 1 from the centre.
    pen(canvas) {
      const size = canvas.clientWidth;
      const pixels = Math.round(size * devicePixelRatio);
      if (canvas.width !== pixels || canvas.height !== pixels) canvas.width = canvas.height = pixels;
      const context = canvas.getContext("2d");
      const style = getComputedStyle(this);
      const [text, grey, ground, ...inks] = ["--text", "--soft", "--card", "--axis-1", "--axis-2"].map((name) => style.getPropertyValue(name));
      const unit = size * 0.44;
      context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, pixels / 2, pixels / 2);
      context.clearRect(-size, -size, 2 * size, 2 * size);
      context.font = `12px ${style.fontFamily}`;
      context.textAlign = "center";
      context.textBaseline = "middle";
      const begin = (colour, opacity, width = 1, dashes = []) => {
        Object.assign(context, { strokeStyle: colour, fillStyle: colour, globalAlpha: opacity, lineWidth: width });
        context.setLineDash(dashes);
        context.beginPath();
      };
      const link = ([x0, y0], [x1, y1]) => (context.moveTo(x0 * unit, -y0 * unit), context.lineTo(x1 * unit, -y1 * unit));
      return {
        text,
        grey,
        inks,
        links(from, to, colour) {
          begin(colour, 0.16);
          from.forEach((point, i) => link(point, to[i]));
          context.stroke();
        },
        specks(points, colour) {
          begin(colour, 0.55);
          for (const [x, y] of points) context.fillRect(x * unit - 1.75, -y * unit - 1.75, 3.5, 3.5);
        },
        dots(points, colour, total) {
          const radius = total > 800 ? 1.7 : total > 200 ? 2.6 : 3.4;
          for (const [x, y] of points) {
            begin(colour, 0.72);
            context.arc(x * unit, -y * unit, radius, 0, 2 * Math.PI);
            context.fill();
          }
        },
        axis([x, y], colour, width, label, end, dashes) {
          begin(colour, 1, width, dashes);
          link([-1.04 * x, -1.04 * y], [1.04 * x, 1.04 * y]);
          context.stroke();
          const room = size / 2 - context.measureText(label).width / 2 - 2;
          const place = [Math.max(-room, Math.min(room, 1.08 * end * x * unit)), -1.08 * end * y * unit + (Math.abs(y) < 0.35 ? 13 : 0)];
          begin(colour, 1, 4);
          context.strokeStyle = ground;
          context.strokeText(label, ...place);
          context.fillText(label, ...place);
        },
      };
    }
  },
);
