// Draws the page of `check` from the contents of results.json.

const DRAWN_BY = data.candidate ? 'Candidate' : 'GPU';

function effectOf(hazard) {
  if (hazard.when) return `Only with made-up values: when ${hazard.when}`;
  if (hazard.reaches_output) return 'Reaches the output';
  return data.hazards.includes(hazard) ? 'Absorbed before the output' :
      'Only if rounding or the order of the threads goes one way';
}

function unreachedSection() {
  const rows = data.unreached.map(place => html('tr', {}, html('th', {}, placeText(place)),
      html('td', {class: 'text'}, html('code', {}, `${place.instruction_number}: ${place.instruction}`))));
  return rows.length ? section('unreached', 'Not reached',
      'These did not run, or their results never got to an output. Nothing is proved of them.',
      scrollingTable(['Source', 'First instruction'], rows)) : null;
}

function outputSection(output) {
  const {files, failure, unit} = output;
  const picture = (file, caption) => html('figure', {},
      html('a', {href: file}, html('img', {src: file, alt: caption})), html('figcaption', {class: 'note'}, caption));
  return html('section', {class: 'output'},
      html('h2', {}, `${output.pass}: ${output.name}, ${output.format}`),
      facts([
        ['Outside their intervals', html('b', {class: failure ? 'bad' : 'good'}, `${failure?.bad_pixels ?? 0} of ${output.pixels}`)],
        ['Proved', `${shareInWords(output.proved)} of the ${output.written} written`],
        ['Median half width', `${output.median_half_width} ${unit}`],
        ['99th percentile', `${output.p99_half_width} ${unit}`],
        ['Unconstrained', output.unconstrained],
      ]),
      html('div', {class: 'figures'},
          picture(files.reference, 'Expected, from the bytecode on the CPU. Magenta is NaN or undefined.'),
          picture(files.gpu, DRAWN_BY),
          picture(files.unconstrained,
              'What was proved: black allows one level, white \u00b18 or more, and magenta anything.')));
}

const sections = data.outputs.map(outputSection);
drawReport({
  subject: [' check of ', html('code', {}, data.subject)],
  headline: data.outcome === 'inconclusive' ? 'Inconclusive' : data.verdict,
  verdict: data.outcome,
  details: [adviceList(), facts(proofFacts()), deviceFacts(data.device), commandRow(data.reproduce)],
  sections: [hazardsSection([...data.hazards, ...data.possible_hazards], effectOf), sections,
    assumptionSections(), unreachedSection()],
});
// The page has one viewer, which goes to the first failure that has pictures.
data.outputs.forEach(({failure, files}, index) => {
  if (!failure) return;
  showFailureIn(sections[index], {...failure, files: !viewer && files.diff && files},
      {reference: 'Expected', gpu: DRAWN_BY});
});
