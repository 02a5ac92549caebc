// The table of one pixel's numbers. Its height never changes, so nothing moves under the mouse.

function numberText(value, {type, shortened}, digits = 7) {
  return type === 'float' ? significant(value, shortened ? 4 : digits) : String(value);
}

// Seven digits, unless those would hide that two numbers differ.
function digitsToTell(a, ...others) {
  return others.some(b => a !== b && significant(a, 7) === significant(b, 7)) ? 9 : 7;
}

// The columns of a value that is held to an interval.
const JUDGED_COLUMNS = {
  headings: labels => [labels.reference, 'Allowed', labels.gpu, ''],
  cells(channel) {
    const {expected, low, high, actual, outside} = channel;
    const text = value => numberText(value, channel, outside ? digitsToTell(actual, low, high) : 7);
    const free = channel.undefined || low === -Infinity && high === Infinity;
    return [channel.undefined ? 'undefined' : text(expected), free ? 'anything' : `[${text(low)}, ${text(high)}]`,
      text(actual), outside ? 'outside' : 'inside'];
  },
  note: (labels, {type}) =>
    `${labels.reference} is before the format rounds it${type === 'levels' ? ', so 127.1 allows [127, 127]' : ''}.`,
};

class Readout {
  // `view` is a viewer's.
  constructor(view) {
    this.view = view;
    this.node = html('div', {id: 'readout'});
    this.readings = view.files.readings ? new Readings(view.files.readings, () => this.draw()) : null;
  }

  show(pixel, pinned) {
    Object.assign(this, {pixel, pinned});
    this.draw();
  }

  draw() {
    const {columns, labels, files, channelNames} = this.view;
    const {channels, unrounded, obstacle} = this.readings?.at(this.pixel) ?? {obstacle: 'No values were kept.'};
    const [x, y] = this.pixel;
    const {element, unit} = this.readings ?? {};
    const heading = html('h3', {}, element ? `${element} ${y * files.rect[2] + x}` : `Pixel (${x}, ${y})`,
        unrounded ? ', drawn into float32' : unit ? `, in ${unit}` : null,
        this.pinned ? html('span', {class: 'pinned'}, 'pinned: click it to let go') : null);
    if (obstacle) return this.node.replaceChildren(heading, html('p', {class: 'note'}, obstacle));
    const rows = channels.map((channel, index) => html('tr', {class: channel.outside ? 'bad' : ''},
        html('th', {}, element === 'Word' ? '' : channelNames[index]),
        columns.cells(channel).map(text => html('td', {title: text}, text))));
    const note = channels.some(channel => channel.shortened) ?
        'A picture this large keeps four digits of a float, and more only at a fault.' : columns.note(labels, channels[0]);
    this.node.replaceChildren(heading, table({class: columns.name ?? ''}, ['', ...columns.headings(labels)], rows),
        html('p', {class: 'note'}, note));
  }
}
