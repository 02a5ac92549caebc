// The calls of a frame under their markers, each with its thumbnail and its verdict.

const CALL_TONES = {passed: 'good', unproved: 'unsure', failed: 'bad', 'not judged': 'unsure', given: 'note'};

function callLink(number, text = `call ${number}`) {
  return html('button', {class: 'link', onclick: () => showCall(number)}, text);
}

function markerPath(marker) {
  return marker ? [...markerPath(data.markers[marker - 1].parent), data.markers[marker - 1].name] : [];
}

// Its target as it left it, with a box around what it touched.
function thumbnailOf({thumbnail, size, touched}) {
  const node = html('span', {class: 'thumbnail'});
  if (!(thumbnail >= 0)) return node;
  const [width, height, columns, onASheet] = data.cell, cell = thumbnail % onASheet;
  Object.assign(node.style, {
    height: `${height}px`, backgroundImage: `url(${data.sheets[Math.floor(thumbnail / onASheet)]})`,
    backgroundPosition: `${-(cell % columns) * width}px ${-Math.floor(cell / columns) * height}px`,
  });
  if (touched) {
    const scale = Math.min(width / size[0], height / size[1]);
    const [x, y, across, down] = touched.map(pixels => pixels * scale);
    Object.assign(node.appendChild(html('i')).style, {
      left: `${(width - size[0] * scale) / 2 + x}px`, top: `${(height - size[1] * scale) / 2 + y}px`,
      width: `${across}px`, height: `${down}px`,
    });
  }
  return node;
}

class CallList {
  constructor() {
    this.list = html('div', {id: 'calls', class: 'scroll'});
    this.groups = new Map();
    this.rows = data.calls.map(call => this.groupOf(call.marker).appendChild(this.rowOf(call)));
    for (const call of data.calls.filter(({verdict}) => verdict !== 'passed' && verdict !== 'given')) {
      for (let marker = call.marker; marker; marker = data.markers[marker - 1].parent) {
        this.groups.get(marker).classList.add('notable', ...call.verdict === 'failed' ? ['failed'] : []);
      }
    }
    const filter = html('select', {id: 'filter', 'aria-label': 'Show', onchange: () => this.filter(filter.value)},
        [['work', 'The work of the device'], ['all', 'All calls'], ['notable', 'What did not pass']].map(
            ([value, text]) => html('option', {value}, text)));
    this.filter('work');
    this.node = html('section', {id: 'frame-calls'}, html('div', {class: 'row'},
        html('h2', {}, counted(data.calls.length, 'call')), html('span', {class: 'spacer'}), filter), this.list);
  }

  filter(which) {
    this.list.dataset.shows = which;
  }

  groupOf(marker) {
    if (!marker) return this.list;
    if (!this.groups.has(marker)) {
      const {name, parent} = data.markers[marker - 1];
      this.groups.set(marker, this.groupOf(parent).appendChild(html('details', {open: ''}, html('summary', {}, name))));
    }
    return this.groups.get(marker);
  }

  rowOf(call) {
    const {number, verdict, fault, target, shaders = []} = call;
    const kind = verdict === 'given' && call.call !== 'Present' ? 'given' : verdict === 'passed' || verdict === 'given' ? '' : 'notable';
    return html('button', {class: `call ${kind}`, 'data-call': number, onclick: () => showCall(number)},
        thumbnailOf(call),
        html('span', {class: 'what'}, html('code', {}, `${number}. ${call.call}`),
            html('span', {class: 'note'}, [target, shaders.at(-1)].filter(Boolean).join(', '))),
        html('span', {class: CALL_TONES[verdict]}, fault ? `the ${fault}'s fault` : verdict === 'given' ? '' : verdict));
  }

  select(number) {
    this.selected?.removeAttribute('aria-current');
    const row = this.selected = this.rows[number - 1];
    row.setAttribute('aria-current', 'true');
    for (let group = row.parentNode; group !== this.list; group = group.parentNode) group.open = true;
    const offset = row.getBoundingClientRect().top - this.list.getBoundingClientRect().top;
    if (offset < 0 || offset > this.list.clientHeight - row.offsetHeight) this.list.scrollTop += offset - this.list.clientHeight / 2;
  }
}
