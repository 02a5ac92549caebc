// Draws the page of many cases from the contents of results.json.

const passTag = () => null;
const caseNamed = new Map([...data.cases].reverse().map(one => [one.name, one]));
const hazards = [...data.hazards, ...data.possible_hazards];
const fails = hazard => hazard.counts || hazard.fails_strictly;

function caseLink({name, report_in}) {
  return report_in ? html('a', {href: linkTo(report_in, 'index.html')}, name) : html('span', {}, name);
}

function caseList(names) {
  const MOST_SHOWN = 4;
  const links = distinct(names).map(name => caseLink(caseNamed.get(name)));
  return html('div', {class: 'cases'}, html('span', {class: 'note'}, `In ${counted(links.length, 'case')}`), links.slice(0, MOST_SHOWN),
      links.length <= MOST_SHOWN ? null : html('details', {}, html('summary', {}, `${links.length - MOST_SHOWN} more`),
          html('ul', {}, links.slice(MOST_SHOWN).map(link => html('li', {}, link)))));
}

function sharedHazard(hazard) {
  const effect = () => `In ${hazard.cases[0]}, ${hazard.reaches_output ? 'reaches' : 'does not surely reach'} the output`;
  return fill(hazardCard(hazard, false, {effect}), {}, [caseList(hazard.cases)]);
}

function causeCard({kind, title, text, file, line, next, pictures_in, cases}) {
  const unsure = kind === 'inconclusive';
  return html('div', {class: `hazard ${unsure ? 'finding' : 'counts'}`},
      html('h3', {}, html('code', {}, file, line ? `:${line}` : ''), ': ', html('span', {class: unsure ? 'unsure' : 'bad'}, title)),
      html('pre', {}, text), next.length ? html('ul', {}, next.map(step => html('li', {}, step))) : null,
      kind === 'changed' && pictures_in ? changePictures(pictures_in) : null, caseList(cases));
}

function cardSection(id, heading, note, cards) {
  return cards.length ? section(id, `${heading}: ${cards.length}`, note, cards) : null;
}

function caseRow(one) {
  const tone = one.known ? 'note' : VERDICT_CLASSES[one.outcome] ?? 'bad';
  return html('tr', {}, html('th', {}, caseLink(one)),
      data.devices ? html('td', {class: 'text'}, data.devices[one.device].adapter) : null,
      html('td', {class: `text ${tone}`}, one.verdict ?? one.outcome, one.known ? ', known' : ''),
      html('td', {class: 'text'}, String(one.time_ratio ?? one.record ?? '')),
      html('td', {}, shareInWords(one.proved)), html('td', {}, shareInWords(one.coverage)),
      html('td', {}, one.cached ? 'cached' : one.seconds.toFixed(1)),
      html('td', {class: 'prose note', title: one.reproduce}, one.outcome === 'passed' ? '' : one.reason.split('\n').at(-1)));
}

function casesSection() {
  const rank = one => one.known ? 1 : ['passed', 'known', 'inconclusive', 'refused', 'failed'].indexOf(one.outcome);
  const rows = [...data.cases].sort((a, b) => rank(b) - rank(a) || (a.name > b.name) - (a.name < b.name)).map(caseRow);
  const oninput = ({target}) => {
    for (const row of rows) row.hidden = !row.textContent.toLowerCase().includes(target.value.toLowerCase());
  };
  return section('cases', 'Cases', 'One that has something to show has a report of its own.',
      html('input', {id: 'search', type: 'search', placeholder: 'Search cases', 'aria-label': 'Search cases', oninput}),
      scrollingTable(['Case', ...data.devices ? ['Device'] : [], 'Outcome', data.command === 'compare' ? 'Time, new over old' : 'Record',
        'Proved', 'Coverage', 'Seconds', ''], rows));
}

function listSection(id, heading, note, items) {
  return items.length ? section(id, heading, note, html('div', {class: 'scroll'}, html('ul', {}, items.map(item => html('li', {}, item))))) : null;
}

drawReport({
  subject: [` ${data.command} of `, html('code', {}, data.subject), data.shard ? `, shard ${data.shard.index} of ${data.shard.count}` : ''],
  headline: data.reason,
  verdict: data.outcome,
  reason: null,
  sections: [
    cardSection('causes', 'Causes', 'Each is here once, with the cases that it fails.',
        [...hazards.filter(fails).map(sharedHazard), ...data.causes.map(causeCard)]),
    listSection('warnings', 'Warnings', 'Of the suite and its records.', data.warnings),
    casesSection(),
    cardSection('findings', 'Findings and warnings', 'These need some particular value, or do not surely reach an output. They fail no case.',
        hazards.filter(hazard => !fails(hazard) && !hazard.allowed).map(sharedHazard)),
    cardSection('allowed', 'Known and allowed', 'These were accepted, or are kept on purpose.',
        hazards.filter(hazard => hazard.allowed).map(sharedHazard)),
    listSection('skipped', 'No cases', 'Nothing here was checked by itself.', data.skipped),
    html('section', {id: 'run'}, html('h2', {}, 'The run'), (data.devices ?? [data.device]).map(deviceFacts)),
  ],
});
