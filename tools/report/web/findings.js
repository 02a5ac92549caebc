// What the pages of `check` and `compare` share: hazards, what was assumed, and what to give next.

function placeText({file, line}) {
  return html('code', {}, file, line ? `:${line}` : null);
}

function adviceList() {
  return data.next.length ? html('div', {id: 'next'}, html('h3', {}, 'What to give next'),
      html('ul', {}, data.next.map(step => html('li', {}, step)))) : null;
}

function proofFacts() {
  return [['Proved', shareInWords(data.proved)], ['Coverage', shareInWords(data.coverage)]];
}

// `effect` says what becomes of a hazard.
function hazardsSection(hazards, effect) {
  if (!hazards.length) return null;
  const rows = hazards.map(hazard => html('tr', {},
      html('th', {class: 'prose'}, hazard.description, hazard.remark && html('div', {class: 'note'}, hazard.remark)),
      html('td', {class: `prose ${hazard.reaches_output && !hazard.when ? 'bad' : ''}`}, effect(hazard)),
      html('td', {class: 'text'}, placeText(hazard)),
      html('td', {class: 'text'}, html('code', {}, `${hazard.instruction_number}: ${hazard.instruction}`)),
      html('td', {}, hazard.pixels, hazard.size && ` of ${hazard.size}`), html('td', {}, `(${hazard.first.join(', ')})`)));
  return section('hazards', 'Hazards', 'These make a shader draw differently from one GPU to the next.',
      scrollingTable(['Hazard', 'Effect', 'Source', 'Instruction', 'Pixels', 'First at'], rows));
}

function assumptionSections() {
  const list = items => html('div', {class: 'scroll'}, html('ul', {}, items.map(item => html('li', {}, item))));
  return [
    data.warnings.length ? section('warnings', 'Warnings', 'Of the compiler, and of the defines.',
        list(data.warnings.map(warning => html('code', {}, warning)))) : null,
    data.notes.length ? section('inputs', 'Inputs', 'What was made up or assumed. The verdict holds for these.',
        list(data.notes)) : null,
  ];
}
