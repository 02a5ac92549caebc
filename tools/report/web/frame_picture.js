// The final picture of a frame. A click on it leads to the call that spoilt the pixel, or wrote it.

class FinalPicture {
  constructor({file, size: [width, height], spoilt}) {
    Object.assign(this, {width, height});
    this.canvas = html('canvas', {width, height});
    this.spot = html('i', {hidden: ''});
    this.answer = html('p', {id: 'pixel'}, 'Click a pixel to find its call.');
    const stage = html('div', {id: 'final', onclick: event => this.click(event)},
        html('img', {src: file, alt: 'The final picture'}), this.canvas, this.spot);
    Object.assign(stage.style, {aspectRatio: `${width} / ${height}`, maxWidth: `${340 * width / height}px`});
    const toggle = ({target}) => target.setAttribute('aria-pressed', !this.canvas.toggleAttribute('hidden'));
    this.node = html('section', {id: 'picture'},
        html('div', {class: 'row'}, html('h2', {}, 'The final picture'), html('span', {class: 'spacer'}),
            spoilt.length ? html('button', {'aria-pressed': true, onclick: toggle}, 'Mark bad pixels') : null),
        stage, this.answer,
        spoilt.slice(0, 12).map(({call, pixels, first}) =>
          html('button', {class: 'choice', onclick: () => this.choose(first)}, `Call ${call} spoilt ${counted(pixels, 'pixel')}`)));
    this.ready = Promise.all([data.culprits, data.writers].map(inflate)).then(planes => {
      [this.culprits, this.writers] = planes.map(bytes => new Uint32Array(bytes.buffer));
      const marks = new ImageData(width, height);
      this.culprits.forEach((call, index) => call && marks.data.set([255, 0, 255, 170], 4 * index));
      this.canvas.getContext('2d').putImageData(marks, 0, 0);
    });
  }

  // A bad pixel may be too small to hit, so the nearest within a fingertip is taken.
  async click({clientX, clientY, currentTarget}) {
    const box = currentTarget.getBoundingClientRect(), scale = this.width / box.width, reach = Math.ceil(3 * scale);
    const within = (at, size) => Math.max(0, Math.min(Math.floor(at), size - 1));
    const x = within((clientX - box.left) * scale, this.width), y = within((clientY - box.top) * scale, this.height);
    await this.ready;
    let best = [x, y], least = Infinity;
    for (let row = within(y - reach, this.height); row <= within(y + reach, this.height); ++row) {
      for (let column = within(x - reach, this.width); column <= within(x + reach, this.width); ++column) {
        const distance = Math.hypot(column - x, row - y);
        if (this.culprits[row * this.width + column] && distance < least) [best, least] = [[column, row], distance];
      }
    }
    await this.choose(best);
  }

  async choose([x, y]) {
    await this.ready;
    const culprit = this.culprits[y * this.width + x], writer = this.writers[y * this.width + x];
    this.spot.hidden = false;
    Object.assign(this.spot.style, {left: `${100 * (x + 0.5) / this.width}%`, top: `${100 * (y + 0.5) / this.height}%`});
    const hazard = culprit && hazardsOf(culprit).find(one => one.counts && one.instruction);
    this.answer.replaceChildren(...[`Pixel (${x}, ${y}) `,
      culprit ? ['was first spoilt by ', callLink(culprit), hazard ? [', at ', sources.place(hazard)] : [], '. It '] : [],
      writer ? ['was last written by ', callLink(writer), '.'] : 'is as it was before the frame.'].flat(Infinity));
    if (culprit || writer) showCall(culprit || writer);
  }
}
