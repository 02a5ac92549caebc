// Shows the pictures of one output, and the numbers under the cursor.

// Each mode's panes, and each pane's pictures from the bottom up. The `map` is the heat map if there
// is one, and else what was proved.
const MODES = {
  side: {label: 'Side by side', panes: [['reference'], ['gpu'], ['map']]},
  swipe: {label: 'Swipe', panes: [['reference', 'gpu']]},
  flicker: {label: 'Flicker', panes: [['reference', 'gpu']]},
  heat: {label: 'Heat map', panes: [['diff']]},
  proved: {label: 'Proved', panes: [['unconstrained']]},
};
const PICTURE_LABELS = {reference: 'Reference', gpu: 'GPU', diff: 'Heat map', unconstrained: 'What was proved'};
const MAX_ZOOM = 64;
const WHEEL_TO_DOUBLE = 500;  // pixels of scrolling
const GRIP = 12;  // how near the swipe line a drag takes hold of it, in pixels

let viewer = null;  // the one on the page

class Viewer {
  // Of `view`, only `files` is needed. `spot` is the pixel that most deserves a look, `bounds` is
  // around the heat map's colours, and `beside` stands next to the readout.
  constructor(parent, view) {
    this.view = {
      spotName: 'Worst pixel', heat: ['inside its interval', 'just outside', 'furthest outside'],
      columns: JUDGED_COLUMNS, channelNames: 'RGBA', beside: null,
      ...view, labels: {...PICTURE_LABELS, ...view.labels},
    };
    const {files, spot, spotName, beside} = this.view;
    const [left, top, width, height] = files.rect;
    this.files = {...files, map: files.diff ?? files.unconstrained};
    this.labels = {...this.view.labels, map: this.view.labels[files.diff ? 'diff' : 'unconstrained']};
    this.pinned = false;
    this.drag = null;  // what a pressed button is doing: 'click', 'pan' or 'swipe'
    this.cursor = spot ?? [left + (width >> 1), top + (height >> 1)];
    const modes = Object.keys(MODES).filter(mode => MODES[mode].panes.flat().every(name => this.files[name]));
    this.modeButtons = modes.map(mode =>
      html('button', {'data-mode': mode, onclick: () => this.setMode(mode)}, MODES[mode].label));
    this.zoomLabel = html('span', {id: 'zoom', class: 'note'});
    this.panes = html('div');
    this.swipe = html('input', {
      id: 'swipe', type: 'range', step: 'any', 'aria-label': 'Swipe', oninput: () => this.place(),
    });
    this.readout = new Readout(this.view);
    parent.append(
        html('div', {class: 'row'}, this.modeButtons, html('span', {class: 'spacer'}),
            this.zoomLabel,
            html('button', {'aria-label': 'Zoom out', onclick: () => this.zoomBy(0.5)}, '-'),
            html('button', {'aria-label': 'Zoom in', onclick: () => this.zoomBy(2)}, '+'),
            html('button', {id: 'fit', onclick: () => this.fit()}, 'Fit'),
            spot ? html('button', {id: 'worst', onclick: () => this.pin(spot)}, spotName) : null),
        this.panes, this.swipe,
        html('div', {class: 'under'}, this.readout.node, html('div', {class: 'beside'}, beside, this.legends())));
    this.fitted = true;
    this.setMode(modes.includes(viewer?.mode) ? viewer.mode : 'side');
    this.showReadout();
  }

  legends() {
    const {files, spot, spotName, bounds, heat: [cold, warm, hot]} = this.view;
    const key = (swatch, text) => html('span', {}, html('i', {class: swatch}), text);
    const ramp = (from, swatch, to) => html('span', {}, from, html('i', {class: swatch}), to);
    const legend = (...keys) => html('p', {class: 'note legend'}, keys);
    return [
      files.diff ? legend('Heat map: ', key('cold', cold), ramp(warm, 'heat', hot), key('edge', 'outline around those')) : null,
      files.unconstrained ? legend('Proved: ', ramp('one value', 'widths', '\u00b18 levels or more'),
          key('free', 'anything; elsewhere, NaN or undefined')) : null,
      html('p', {class: 'note'}, 'Scroll to zoom, drag to pan, and click to pin a pixel.',
          bounds ? ' The dashed box holds the coloured pixels.' : null,
          spot ? ` The blue box is the ${spotName.toLowerCase()}.` : null),
    ];
  }

  setMode(mode) {
    this.mode = mode;
    for (const button of this.modeButtons) {
      button.setAttribute('aria-pressed', button.dataset.mode === mode);
    }
    this.swipe.hidden = mode !== 'swipe';
    this.panes.className = `panes ${mode}`;
    this.panes.replaceChildren(...MODES[mode].panes.map(pictures => this.makePane(pictures)));
    this.refresh();
  }

  makePane(pictures) {
    const layers = pictures.map((name, index) =>
      html('div', {class: index ? 'layer over' : 'layer'},
          html('img', {src: this.files[name], alt: this.labels[name]}),
          html('span', {}, this.labels[name])));
    const outlines = ['bounds', 'cursor', 'worst'].map(
        name => html('div', {class: `outline ${name}`}));
    return html('div', {
      class: 'pane',
      onpointerdown: event => this.press(event),
      onpointerup: event => this.release(event),
      onpointermove: event => this.movePointer(event),
      onwheel: event => {
        event.preventDefault();
        const pixels = event.deltaY * (event.deltaMode ? 33 : 1);  // some wheels count lines
        this.zoomBy(2 ** (-Math.max(-100, Math.min(pixels, 100)) / WHEEL_TO_DOUBLE), this.pointAt(event));
      },
    }, layers, outlines);
  }

  // The place in the frame, in pixels, that a pointer event is over.
  pointAt(event) {
    const box = event.currentTarget.getBoundingClientRect();
    return [this.centre[0] + (event.clientX - box.left - box.width / 2) / this.zoom,
            this.centre[1] + (event.clientY - box.top - box.height / 2) / this.zoom];
  }

  // Null beside the picture.
  pixelAt(event) {
    const pixel = this.pointAt(event).map(Math.floor);
    return isWithin(pixel, this.files.rect) ? pixel : null;
  }

  onSwipeLine(event) {
    const box = event.currentTarget.getBoundingClientRect();
    return this.mode === 'swipe' && Math.abs(event.clientX - box.left - box.width * this.swipe.value / 100) < GRIP;
  }

  press(event) {
    if (event.isTrusted) event.currentTarget.setPointerCapture(event.pointerId);
    this.drag = this.onSwipeLine(event) ? 'swipe' : 'click';
    this.pressedAt = [event.clientX, event.clientY];
    this.held = this.pointAt(event);
  }

  release(event) {
    const pixel = this.pixelAt(event);
    if (this.drag === 'click' && pixel) {
      this.pinned = !this.pinned || String(pixel) !== String(this.cursor);
      this.cursor = pixel;
    }
    this.drag = null;
    this.movePointer(event);
  }

  movePointer(event) {
    const box = event.currentTarget.getBoundingClientRect();
    if (this.drag === 'click' && Math.hypot(event.clientX - this.pressedAt[0], event.clientY - this.pressedAt[1]) > 3) {
      this.drag = 'pan';
    }
    if (this.drag === 'swipe') this.swipe.value = 100 * (event.clientX - box.left) / box.width;
    if (this.drag === 'pan') {
      this.centre = this.pointAt(event).map((at, i) => this.centre[i] + this.held[i] - at);
      this.fitted = false;
    }
    event.currentTarget.style.cursor = this.onSwipeLine(event) ? 'ew-resize' : '';
    if (!this.pinned) this.cursor = this.pixelAt(event) ?? this.cursor;
    this.place();
    this.showReadout();
  }

  // Keeps the point `fixed` where it is on screen.
  zoomBy(factor, fixed = this.centre) {
    const zoom = Math.min(Math.max(this.zoom * factor, this.fittingZoom() / 2), MAX_ZOOM);
    this.centre = this.centre.map((at, i) => fixed[i] + (at - fixed[i]) * this.zoom / zoom);
    this.zoom = zoom;
    this.fitted = false;
    this.place();
  }

  fittingZoom() {
    const [, , width, height] = this.files.rect;
    const pane = this.panes.firstChild.getBoundingClientRect();
    return Math.min(pane.width / width, pane.height / height, MAX_ZOOM);
  }

  fit() {
    const [x, y, width, height] = this.files.rect;
    this.zoom = this.fittingZoom();
    this.centre = [x + width / 2, y + height / 2];
    this.fitted = true;
    this.place();
  }

  refresh() {
    if (this.fitted) this.fit();
    else this.place();
  }

  // Zooms in on it too.
  pin(pixel) {
    this.cursor = pixel;
    this.pinned = true;
    this.centre = this.cursor.map(at => at + 0.5);
    this.zoom = Math.max(24, this.fittingZoom());
    this.fitted = false;
    this.place();
    this.showReadout();
  }

  place() {
    const {files, bounds, spot} = this.view;
    const rects = {bounds, cursor: [...this.cursor, 1, 1], worst: spot && [...spot, 1, 1]};
    for (const pane of this.panes.children) {
      const box = pane.getBoundingClientRect();
      const left = x => `${box.width / 2 + (x - this.centre[0]) * this.zoom}px`;
      const top = y => `${box.height / 2 + (y - this.centre[1]) * this.zoom}px`;
      for (const image of pane.querySelectorAll('img')) {
        image.style.transform =
            `translate(${left(files.rect[0])}, ${top(files.rect[1])}) scale(${this.zoom})`;
      }
      for (const [name, rect] of Object.entries(rects)) {
        const outline = pane.querySelector(`.${name}`);
        outline.hidden = !rect;
        if (!rect) continue;
        const [x, y, width, height] = rect;
        Object.assign(outline.style, {
          left: left(x), top: top(y),
          width: `${width * this.zoom}px`, height: `${height * this.zoom}px`,
        });
      }
    }
    this.panes.style.setProperty('--swipe', `${this.swipe.value}%`);
    this.zoomLabel.textContent = `${Math.round(this.zoom * 100)}%`;
  }

  showReadout() {
    this.readout.show(this.cursor, this.pinned);
  }
}

addEventListener('resize', () => viewer?.refresh());
