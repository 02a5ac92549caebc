// Draws the page of `verify` from the contents of results.json.

function provedNote() {
  const worst = data.least_proved;
  return html('p', {id: 'proved', class: 'note'}, `Proved: ${shareInWords(data.proved)}`,
      worst ? [' of the pixels of the worst pass, ', html('a', {href: '#wide'}, `${worst.pass} in ${worst.scene}`)] :
      data.proved ? ' of the pixels of every pass' : null, '.');
}

function wideSection(scenes) {
  const passes = scene => distinct(
      scene.passes.filter(result => result.proved === scene.proved).map(result => result.pass)).join(', ');
  const rows = [...scenes].sort((a, b) => a.proved - b.proved).slice(0, 20).map(scene =>
    html('tr', {}, html('th', {}, sceneLabel(scene)), html('td', {}, shareInWords(scene.proved)),
        html('td', {class: 'text'}, passes(scene))));
  return section('wide', 'The least proved scenes',
      'A pixel is proved when its interval is within \u00b18 levels, or that share of the output\'s range. ' +
      'The others are judged too, but a small fault could hide in them.',
      scrollingTable(['Scene', 'Proved', 'Worst pass'], rows));
}

function editsSection() {
  const place = ({file, line, removed}) => file + (line ? `:${line}` : '') + (removed ? ' of the old text' : '');
  const rows = data.edits.map(edit => html('tr', {}, html('th', {}, place(edit)),
      html('td', {class: edit.ran ? 'text good' : edit.accepted ? 'text' : 'text bad'},
          edit.ran ? 'Ran' : `${edit.accepted ? 'Is accepted, but did' : 'Did'} not run: ${edit.why_not}`)));
  return section('edits', 'Edits', 'Those that change no bytecode are left out.',
      scrollingTable(['Place', 'In this run'], rows));
}

function headline() {
  const scenes = counted(data.scene_count, 'scene');
  if (data.error) return `Stopped after ${scenes}, ${data.failed_count} failed`;
  if (data.scene_count === 0) return 'No scene was checked';
  if (data.outcome === 'inconclusive') return `Inconclusive: ${scenes} passed, but too little was proved`;
  return data.passed ? `${scenes} passed` : `${data.failed_count} of ${scenes} failed`;
}

function causesSection() {
  const causes = data.causes.map(cause => html('div', {class: 'cause'},
      html('h3', {}, html('span', {class: 'bad'}, cause.pass), ` fails in ${counted(cause.scene_count, 'scene')}`,
          cause.changed.length ? [', after a change to ', html('code', {}, cause.changed.join(', '))] : null),
      facts([
        ['See it on each path', cause.examples.map(({path, pass, scene, device, failure}) =>
          html('a', {class: 'choice', href: addressOf(scene, device, failure)}, `${path}: ${pass}`))],
        ['Shaders', cause.shaders.join(', ')],
        ['At fault', cause.blames.map(blame => BLAMES[blame]).join(' Elsewhere: ')],
        ['Looks', cause.patterns.length === 1 && cause.patterns[0]],
      ])));
  return html('section', {id: 'causes'}, html('h2', {}, counted(causes.length, 'cause')), causes);
}

function unprovedSection() {
  const lines = (list, text) => list.map(({shader, passes}) =>
    html('p', {}, html('b', {}, passes.join(', ')), ' (', html('code', {}, shader), `): ${text}`));
  return section('unproved', 'Passes that are held to bytecode',
      'The finished frames that hold these passes are not compared with the formulas either.',
      lines(data.accepted, 'accepted, and not proved against the formulas.'),
      lines(data.equivalent, 'equivalent to the formulas on these scenes.'));
}

function summarySection() {
  const failures = data.scenes.map(scene => new Set(scene.failures.map(f => `${f.pass}/${f.path}/${f.target}`)));
  const passes = data.summary.map(pass =>
    ({...pass, failing: failures.filter(keys => keys.has(`${pass.pass}/${pass.path}/${pass.target}`)).length}));
  const rows = passes.sort((a, b) => !a.failing - !b.failing).map(pass => {
    const {failing} = pass;
    const magnified = pass.worst_error > 2 * pass.p99_width + (pass.unit === 'levels' ? 1 : 0);
    const verdict = failing ? `Fails in ${counted(failing, 'scene')}` :
        magnified ? 'Passes: the worst error is at a pixel whose own interval is that wide' : 'Passes';
    return html('tr', {}, html('th', {}, pass.pass),
        [pass.path, pass.target, pass.unit, pass.worst_error, `\u00b1${pass.median_width}`,
         `\u00b1${pass.p99_width}`].map(cell => html('td', {}, cell)),
        html('td', {class: failing ? 'text bad' : 'text good'}, verdict));
  });
  const headings =
      ['Pass', 'Path', 'Target', 'Unit', 'Worst error', 'Median interval', '99th percentile', 'Verdict'];
  return section('summary', 'Errors and intervals over the run',
      'Failing passes come first. Each pixel has an interval of its own, and only a value outside it fails. The worst error is the ' +
      'largest distance from the exact value at any one pixel. The two intervals are the half widths that ' +
      '50% and 99% of the pixels are within. Where a scene magnifies rounding, a few intervals are far wider.',
      scrollingTable(headings, rows));
}

function unconstrainedSection(scenes) {
  const passes = scene => distinct(
      scene.passes.filter(result => result.unconstrained).map(result => result.pass)).join(', ');
  const rows = scenes.map(scene => html('tr', {}, html('th', {}, sceneLabel(scene)),
      html('td', {}, scene.unconstrained), html('td', {}, passes(scene))));
  return section('unconstrained', 'Unconstrained pixels',
      'The interval of these pixels rules out nothing, so their passing proves nothing.',
      scrollingTable(['Scene', 'Most in one check', 'Passes'], rows));
}

function searchBox() {
  const count = html('span', {class: 'note', role: 'status'});
  const search = event => {
    const wanted = event.target.value.trim().toLowerCase();
    for (const row of document.querySelectorAll('[data-scene]')) row.hidden = !row.dataset.scene.includes(wanted);
    document.querySelectorAll('.grid').forEach(placeTabStop);
    const found = data.scenes.filter(scene => scene.name.toLowerCase().includes(wanted)).length;
    count.textContent = wanted ? `${found} of ${counted(data.scenes.length, 'scene')}` : '';
  };
  const open = event => {
    if (event.key === 'Enter') document.querySelector('[data-scene]:not([hidden]) a')?.click();
  };
  return html('div', {class: 'row'}, html('input', {
    id: 'search', type: 'search', placeholder: 'Search scenes; Enter opens the first', 'aria-label': 'Search scenes',
    oninput: search, onkeydown: open,
  }), count);
}

function drawPage() {
  const open = data.scenes.filter(scene => scene.unconstrained);
  const wide = data.scenes.filter(scene => scene.proved < 1);
  const failing = data.scenes.filter(scene => !scene.passed);
  const passing = data.scenes.filter(scene => scene.passed);
  const paths = distinct(data.scenes.flatMap(scene => scene.passes.map(result => result.path)));
  const legend = 'A mark for each path: ' +
      paths.map(path => `${path[0].toUpperCase()} ${path}`).join(', ') + '. ';
  const unlisted = data.scene_count - data.scenes.length;
  const when = (condition, make) => condition ? make() : null;

  const details = [
    ...(data.devices ?? [data.device]).map(deviceFacts),
    when(data.scene_count, provedNote),
    html('p', {class: 'note'}, open.length ?
        html('a', {href: '#unconstrained'}, 'Some pixels are unconstrained.') :
        when(data.scene_count, () => 'No pixel is unconstrained.')),
  ];
  const sections = [
    when(data.causes.length, causesSection),
    when(data.accepted.length || data.equivalent.length, unprovedSection),
    detail,
    when(data.edits.length, editsSection),
    when(data.scenes.length, searchBox),
    when(data.devices, () => section('devices', 'Scenes by device', 'Failing scenes come first.', devicesGrid())),
    when(failing.length, () => section('failing', 'Failing scenes', legend +
        'Solid red is a scene\'s first failure. Choose a name or a red mark to see it; the arrow keys move among them.',
        grid(failing))),
    when(open.length, () => unconstrainedSection(open)),
    when(wide.length, () => wideSection(wide)),
    when(passing.length, () => section('passing', 'Passing scenes', legend + 'Choose a name for its command. ' +
        (unlisted ? `${unlisted} more are in results.json.` : ''), grid(passing))),
    when(data.summary.length, summarySection),
  ];
  const subject = [' verification', when(data.shard, () => `, shard ${data.shard.index}/${data.shard.count}`)];
  drawReport({subject, headline: headline(), verdict: data.outcome, details, sections});
  followAddress();
  const reveal = () => {
    detail.focus({preventScroll: true});
    detail.scrollIntoView({block: 'nearest'});
  };
  addEventListener('hashchange', () => {
    if (location.hash && !location.hash.includes('scene=')) return;
    followAddress();
    reveal();
  });
  // A link to the scene that is shown changes no address.
  addEventListener('click', ({target}) => {
    if (location.hash.includes('scene=') && target.closest('a')?.hash === location.hash) setTimeout(reveal);
  });
}

drawPage();
