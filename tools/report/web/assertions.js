// What the page of `check` says of a function's result, of expectations, and of an accepted record.

function returnedSection() {
  return data.returned && section('returned', 'Result', 'A conforming GPU may return anything from the least to the most.',
      scrollingTable(['Name', 'Value', 'Least', 'Most', 'The device'], data.returned.map(number => html('tr', {},
          html('th', {}, html('code', {}, number.name)),
          [number.value, number.low, number.high, number.device ?? ''].map(cell => html('td', {}, String(cell)))))));
}

function expectationCard({pass, claim, outcome, finding, pattern, files}) {
  const [level, word] = {passed: ['allowed', 'met'], failed: ['counts', 'not met'], inconclusive: ['finding', 'not proved']}[outcome];
  return html('div', {class: `hazard ${level}`},
      html('h3', {}, passTag(pass), claim, ': ', html('span', {class: VERDICT_CLASSES[outcome]}, word)),
      finding && html('p', {}, `${finding}.`, pattern && ` It looks ${pattern}.`),
      files ? figures([[files.wanted, 'Expected'], [files.shader, 'The shader'], [files.diff, 'Where it misses']]) : null);
}

function expectationsSection() {
  return !data.expectations.length ? null : section('expectations', 'Expectations',
      'One is met when it lies in the interval of what the shader may write.', data.expectations.map(expectationCard));
}

function recordSection() {
  return data.record && section('record', `Against its accepted record: ${data.record}`, data.change,
      data.pictures_in && changePictures(data.pictures_in));
}
