// What the pages of `check` and `compare` share: what was proved and assumed, and what to give next.

function adviceList() {
  return data.next.length ? html('div', {id: 'next'}, html('h3', {}, 'What to give next'),
      html('ul', {}, data.next.map(step => html('li', {}, step)))) : null;
}

function proofFacts() {
  return [['Proved', shareInWords(data.proved)], ['Coverage', shareInWords(data.coverage)]];
}

// With one pass there is no need to name it.
const SEVERAL_PASSES = distinct([...data.note_passes.flat(), ...(data.outputs ?? []).map(output => output.pass)]).length > 1;

function passTag(pass) {
  return SEVERAL_PASSES && pass ? html('span', {class: 'tag'}, pass) : null;
}

function assumptionSections() {
  const list = items => html('div', {class: 'scroll'}, html('ul', {}, items.map(item => html('li', {}, item))));
  return [
    data.warnings.length ? section('warnings', 'Warnings', 'Of the compiler, and of the defines.',
        list(data.warnings.map(warning => html('code', {}, warning)))) : null,
    data.notes.length ? section('inputs', 'Inputs', 'What was made up or assumed. The verdict holds for these.',
        list(data.notes.map((note, index) => [data.note_passes[index].map(passTag), note]))) : null,
  ];
}
