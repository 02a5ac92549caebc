// Draws the page of `check` from the contents of results.json, and the sources.

const hazards = [...data.hazards, ...data.possible_hazards];
const sources = new Sources(hazards);
const outputs = new Outputs();

const HAZARD_WORDS = {
  effect(hazard) {
    if (hazard.when) return 'Reaches the output, only with these made-up values';
    if (hazard.reaches_output) return 'Reaches the output';
    return data.hazards.includes(hazard) ? 'Absorbed before the output' :
        'Only if rounding or the order of the threads goes one way';
  },
  place: (place, brief) => sources.place(place, brief),
  pixel: (hazard, text) => outputWith(hazard) && outputs.link(outputWith(hazard), text, hazard.first),
};

// The shortest way to the fault comes first, and neither repeats the headline.
function explanation() {
  const failure = data.outputs.find(output => output.failure)?.failure;
  const hazard = hazards.find(one => one.counts);
  const diagnosis = (...text) => html('p', {id: 'diagnosis'}, text);
  if (hazard && !failure) {
    return {diagnosis: diagnosis(sources.place(hazard), `: ${hazard.cause ?? hazard.description}`), reason: null};
  }
  const start = `${data.verdict}: `;
  return {
    diagnosis: failure?.pattern ? diagnosis(`It looks ${failure.pattern}.`) : null,
    reason: data.reason.startsWith(start) ? data.reason.slice(start.length) : data.reason,
  };
}

function rangesNote() {
  return data.ranges && html('p', {id: 'ranges', class: data.hazard_free ? 'good' : 'unsure'}, data.ranges,
      data.blocker && [' ', sources.place(data.blocker)]);
}

function tracesSection() {
  const keyOf = ({pass, x, y}) => `${pass} at (${x}, ${y})`;
  const keys = distinct(data.trace.map(keyOf));
  return !keys.length ? null : section('traces', 'Trace', 'What each line gave at that pixel, in the order in which it ran.',
      keys.map(key => [html('h3', {}, key), traceTable(data.trace.filter(step => keyOf(step) === key),
          key === keys.at(-1) && data.trace_omitted, HAZARD_WORDS.place)]));
}

// Those that the source does not show.
function unreachedSection() {
  const rows = data.unreached.filter(place => !sources.has(place)).map(place => html('tr', {},
      html('th', {}, placeText(place)),
      html('td', {class: 'text'}, html('code', {}, `${place.instruction_number}: ${place.instruction}`))));
  return rows.length ? section('unreached', 'Not reached',
      'These did not run, or their results never got to an output. Nothing is proved of them.',
      scrollingTable(['Source', 'First instruction'], rows)) : null;
}

drawReport({
  subject: [' check of ', html('code', {}, data.subject)],
  headline: data.outcome === 'inconclusive' ? 'Inconclusive' : data.verdict,
  verdict: data.outcome,
  ...explanation(),
  details: [rangesNote(), adviceList()],
  sections: [
    recordSection(), returnedSection(), expectationsSection(),
    outputs.node, hazardsSection(hazards, HAZARD_WORDS), tracesSection(), sources.section(), unreachedSection(),
    outputs.table(), assumptionSections(),
    html('section', {id: 'run'}, html('h2', {}, 'The run'), facts(proofFacts()), deviceFacts(data.device),
        commandRow(data.reproduce)),
  ],
});
outputs.showFirst();
outputs.node.hidden = Boolean(data.returned) && !data.outputs.some(output => output.failure);
sources.openMarked();
