// The outputs on the page of `check`: one viewer, and the means to choose which it shows.

const DRAWN_BY = data.candidate ? 'Candidate' : 'GPU';

function outputName({pass, name, format}) {
  return `${pass}: ${name}, ${format}`;
}

// The output whose picture has a hazard's first pixel. A finding's is of other inputs.
function outputWith(hazard) {
  if (hazard.when || hazard.size) return null;
  const outputs = data.outputs.filter(({pass, files}) => pass === hazard.pass && isWithin(hazard.first, files.rect));
  return outputs.find(output => output.unconstrained) ?? outputs.at(-1);
}

// A buffer's picture is folded into rows.
function worstPixelOf({failure: {worst: {x, y}}, files: {rect: [left, , width]}}) {
  return [left + (x - left) % width, y + Math.floor((x - left) / width)];
}

function outputFacts({failure, unit, ...output}) {
  return facts([
    ['Looks', failure?.pattern && html('b', {}, failure.pattern)],
    ['Outside their intervals', failure && html('b', {class: 'bad'}, `${failure.bad_pixels} of ${output.pixels}`)],
    ['Cause', failure?.cause],
    ['At fault', BLAMES[failure?.blame]],
    ['Proved', `${shareInWords(output.proved)} of the ${output.written} written`],
    ['Median half width', `${output.median_half_width} ${unit}`],
    ['99th percentile', `${output.p99_half_width} ${unit}`],
    ['Unconstrained', output.unconstrained],
  ]);
}

class Outputs {
  constructor() {
    this.counting = data.hazards.filter(hazard => hazard.counts);
    this.chooser = html('select', {id: 'chooser', 'aria-label': 'Output', onchange: () => this.show(data.outputs[this.chooser.value])},
        data.outputs.map((output, index) => html('option', {value: index},
            outputName(output), output.failure ? ' (fails)' : this.hazardIn(output) ? ' (hazard)' : null)));
    this.body = html('div');
    this.node = !data.outputs.length ? null : html('section', {id: 'output'},
        html('h2', {}, data.outputs.length === 1 ? outputName(data.outputs[0]) :
            [this.chooser, html('span', {class: 'note'}, ` one of ${data.outputs.length} outputs`)]),
        this.body);
  }

  hazardIn(output) {
    return this.counting.find(hazard => outputWith(hazard) === output);
  }

  // What failed, or else the run's picture.
  showFirst() {
    const output = data.outputs.find(one => one.failure) ?? this.counting.map(outputWith).find(Boolean) ?? data.outputs.at(-1);
    if (output) this.show(output);
  }

  show(output) {
    const {files, failure} = output;
    const hazard = this.hazardIn(output);
    this.chooser.value = data.outputs.indexOf(output);
    this.body.replaceChildren();
    viewer = new Viewer(this.body, {
      files, labels: {reference: 'Expected', gpu: DRAWN_BY}, beside: outputFacts(output),
      ...failure ? {spot: worstPixelOf(output), bounds: files.diff && failure.bounds} :
          hazard && {spot: hazard.first, spotName: 'First hazard'},
    });
  }

  // A button that brings the output into view, and pins a pixel of it if one is given.
  link(output, text, pixel) {
    const onclick = () => {
      this.show(output);
      if (pixel) viewer.pin(pixel);
      this.node.scrollIntoView({block: 'nearest'});
    };
    return html('button', {class: 'link', onclick}, text);
  }

  table() {
    const rows = data.outputs.map(output => html('tr', {}, html('th', {}, this.link(output, outputName(output))),
        html('td', {class: output.failure ? 'bad' : ''}, output.failure?.bad_pixels ?? 0),
        [output.written, shareInWords(output.proved), `${output.median_half_width} ${output.unit}`, output.unconstrained].map(
            cell => html('td', {}, cell))));
    return rows.length < 2 ? null : section('outputs', 'Outputs', 'Of every pass, in the order in which they ran.',
        scrollingTable(['Output', 'Outside', 'Written', 'Proved', 'Median half width', 'Unconstrained'], rows));
  }
}
