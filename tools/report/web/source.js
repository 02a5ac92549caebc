// The shaders' text on the page of `check`, with hazards and unreached lines marked in it.

class Listing {
  // `marks` are {line, level, tone, text}.
  constructor({name, lines}, marks) {
    Object.assign(this, {lines, marks});
    this.box = html('div', {class: 'listing scroll'});
    const count = distinct(marks.map(mark => mark.line)).length;
    this.node = html('details', {ontoggle: () => this.open()},
        html('summary', {}, html('code', {}, name), count ? html('span', {class: 'note'}, ` ${counted(count, 'marked line')}`) : null),
        this.box);
  }

  // A file is drawn when it is first opened, at its first mark.
  open() {
    if (this.box.firstChild) return;
    this.node.open = true;
    const byLine = new Map();
    for (const mark of this.marks) byLine.set(mark.line, [...byLine.get(mark.line) ?? [], mark]);
    this.lines.forEach((text, index) => {
      const marks = byLine.get(index + 1) ?? [];
      this.box.append(html('div', {class: ['line', ...marks.map(mark => mark.level)].join(' '), 'data-line': index + 1, tabindex: -1},
          html('code', {}, text, marks.map(mark => html('span', {class: `remark ${mark.tone}`}, mark.text)))));
    });
    if (this.marks.length) this.centre(this.marks[0].line);
  }

  centre(line) {
    const node = this.box.children[line - 1];
    this.box.scrollTop = node.offsetTop - this.box.clientHeight / 2;
    return node;
  }

  show(line) {
    this.open();
    this.node.open = true;
    this.node.scrollIntoView({block: 'nearest'});
    this.centre(line).focus({preventScroll: true});
  }
}

// The gravest come first.
function sourceMarks(hazards) {
  const ofHazards = [...hazards].sort((a, b) => b.counts - a.counts).flatMap(hazard => {
    const {level, word, tone} = gravityOf(hazard);
    const text = `${word}: ${hazard.description}${hazard.cause ? `: ${hazard.cause}` : ''}`;
    return [hazard, ...hazard.alike].map(({file, line}) => ({file, line, level, tone, text}));
  });
  const marks = [
    ...ofHazards,
    ...data.blocker ? [{...data.blocker, level: 'blocker', tone: 'unsure', text: 'this blocks the proof over the ranges'}] : [],
    ...data.unreached.map(place => ({...place, level: 'unreached', tone: 'note', text: 'not reached'})),
  ];
  return [...new Map(marks.map(mark => [JSON.stringify([mark.file, mark.line, mark.text]), mark])).values()];
}

class Sources {
  constructor(hazards) {
    const marks = sourceMarks(hazards).filter(mark => this.has(mark));
    this.listings = new Map(data.sources.map(
        file => [file.name, new Listing(file, marks.filter(mark => mark.file === file.name))]));
  }

  has({file, line}) {
    return line > 0 && data.sources.some(({name, lines}) => name === file && line <= lines.length);
  }

  // A link, if the page has that line.
  place(place, brief) {
    return !this.has(place) ? placeText(place, brief) :
        html('button', {class: 'link', onclick: () => this.listings.get(place.file).show(place.line)}, placeText(place, brief));
  }

  section() {
    return !this.listings.size ? null : section('source', 'Source',
        'Hazards are coloured. A hatched line did not run, or its result never got to an output: nothing is proved of it.',
        [...this.listings.values()].map(listing => listing.node));
  }

  // Once the section is on the page.
  openMarked() {
    const all = [...this.listings.values()], marked = all.filter(listing => listing.marks.length);
    for (const listing of marked.length ? marked : all.slice(0, 1)) listing.open();
  }
}
