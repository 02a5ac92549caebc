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
      html('div', {class: 'scroll'}, table({}, ['Source', 'First instruction'], rows))) : null;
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
      failure && facts(failureFacts(failure, DRAWN_BY)),
      html('div', {class: 'figures'},
          picture(files.reference, 'Expected, from the bytecode on the CPU. Magenta is NaN or undefined.'),
          picture(files.gpu, DRAWN_BY),
          picture(files.unconstrained,
              'What was proved: black allows one level, white \u00b18 or more, and magenta anything.')));
}

const headline = data.outcome === 'inconclusive' ? 'Inconclusive' : data.verdict;
document.title = `${headline} - Glassproof`;
const sections = data.outputs.map(outputSection);
fill(document.body, {}, [
  html('header', {}, html('div', {class: 'note'}, 'Glassproof check of ', html('code', {}, data.subject)),
      html('h1', {class: {passed: 'good', failed: 'bad', inconclusive: 'unsure'}[data.outcome]}, headline),
      html('p', data.error ? {id: 'error', class: 'bad'} : {id: 'reason'}, data.reason), adviceList(),
      facts([['Proved', shareInWords(data.proved)], ['Coverage', shareInWords(data.coverage)]]),
      deviceFacts(data.device), commandRow(data.reproduce)),
  hazardsSection([...data.hazards, ...data.possible_hazards], effectOf),
  sections,
  assumptionSections(),
  unreachedSection(),
]);
const shown = data.outputs.findIndex(output => output.files.diff);
if (shown >= 0) {
  const {failure, files} = data.outputs[shown];
  viewer = new Viewer({...failure, files}, sections[shown], 'side', {reference: 'Expected', gpu: DRAWN_BY});
}
