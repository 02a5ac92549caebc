// Draws the page of a frame's check.

const hazards = [...data.hazards, ...data.possible_hazards];
const sources = new Sources(hazards);
const callList = new CallList();
const finalPicture = data.picture && new FinalPicture(data.picture);
const detail = html('section', {id: 'call'});

const PARTIES = {
  shader: 'The shader. It draws differently from one GPU to the next.',
  program: 'The program. It does not give the call what that needs.',
  driver: 'The driver. The GPU did not do what the call and its bytecode say.',
};

function hazardsOf(number) {
  return hazards.filter(hazard => hazard.calls.includes(number));
}

function callLinks(numbers) {
  return [numbers.slice(0, 40).map((number, index) => [index ? ', ' : null, callLink(number, String(number))]),
    numbers.length > 40 ? ` and ${numbers.length - 40} more` : null];
}

// Some hazards are of a call as a whole, and have no instruction.
function frameHazardCard(hazard, isFirst) {
  const card = hazardCard(hazard, isFirst, {
    effect: one => one.reaches_output ? 'Reaches the output' : data.hazards.includes(one) ? 'Absorbed before the output' : 'Possible',
    place: (place, brief) => place.instruction ? sources.place(place, brief) : callLink(hazard.calls[0]),
  });
  for (const term of card.querySelectorAll('dt')) {
    if (term.textContent === 'Instruction' && !hazard.instruction || term.textContent === 'Effect' && !hazard.pixels) term.parentNode.remove();
  }
  card.querySelector('dl').append(...facts([
    ['At fault', `The ${hazard.fault}`], ['Comes from', hazard.origin && callLink(hazard.origin)], ['In calls', callLinks(hazard.calls)],
  ]).children);
  return card;
}

function showCall(number) {
  const call = data.calls[number - 1], own = hazardsOf(number);
  callList.select(number);
  detail.replaceChildren();
  fill(detail, {}, [
    html('h2', {}, `Call ${number}: `, html('code', {}, call.call), ' ',
        html('span', {class: CALL_TONES[call.verdict]}, call.verdict === 'given' ? '' : call.verdict)),
    call.reason && html('p', {}, call.reason[0].toUpperCase(), call.reason.slice(1), '.'),
    facts([
      ['At fault', PARTIES[call.fault]], ['In', markerPath(call.marker).join(' > ')], ['Target', call.target],
      ['Shaders', call.shaders?.join(', ')],
      ['Proved', call.proved !== null && `${shareInWords(call.proved)} of the ${call.written} written`],
      ['Its own job', call.saved && html('a', {href: `./${call.saved}`}, call.saved)],
    ]),
    own.map(hazard => frameHazardCard(hazard, false)),
  ]);
  if (call.output) {
    const {files, failure, name, format} = call.output, [left, , width] = files.rect;
    const hazard = own.find(one => one.counts && one.calls[0] === number && isWithin(one.first, files.rect));
    viewer = new Viewer(detail, {
      files, labels: {reference: 'Expected'}, beside: facts([['Output', `${name}, ${format}`]]),
      ...failure ? {
        spot: [left + (failure.worst.x - left) % width, failure.worst.y + Math.floor((failure.worst.x - left) / width)],
        bounds: files.diff && failure.bounds,
      } : hazard && {spot: hazard.first, spotName: 'First hazard'},
    });
  }
  if (call.verdict !== 'given') {
    detail.append(html('p', {class: 'note'}, 'To save this call as a job of its own:'), commandRow(`${data.reproduce} --save-call ${number}`));
  }
}

function unjudgedSection() {
  return !data.not_judged.length ? null : section('not-judged', 'Not judged', 'These draws and dispatches are replayed, and nothing is proved of them.',
      html('ul', {}, data.not_judged.map(({reason, calls}) => html('li', {}, `${calls.length}, since ${reason}: `, callLinks(calls)))));
}

drawReport({
  subject: [` check of ${data.span} of `, html('code', {}, data.program)],
  headline: data.outcome === 'inconclusive' ? 'Inconclusive' : data.verdict,
  verdict: data.outcome,
  details: adviceList(),
  sections: [
    html('div', {class: 'frame'}, callList.node, html('div', {}, finalPicture?.node ?? null, detail)),
    !hazards.length ? null : section('hazards', 'Hazards', 'Of the whole frame, each told at the first call that has it.',
        [...hazards].sort((a, b) => b.counts - a.counts).slice(0, 200).map((hazard, index) => frameHazardCard(hazard, index === 0))),
    unjudgedSection(), sources.section(),
    html('section', {id: 'run'}, html('h2', {}, 'The run'),
        facts([['Judged', `${data.judged} of ${data.draws} draws and dispatches, ${data.of_replay ? 'in a replay' : 'as they were recorded'}`],
          ['Proved', shareInWords(data.proved)], ['Replay', data.replay]]),
        deviceFacts({...data.device, shader_hash: ''}), commandRow(data.reproduce)),
  ],
});
document.querySelector('#run dl:last-of-type > div:last-child').remove();  // a frame has no one shader to hash
if (data.calls.length) showCall(data.first_failure ?? data.calls.findLast(call => call.shaders)?.number ?? 1);
sources.openMarked();
