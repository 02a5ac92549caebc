// A table of scenes against passes, with a mark for each path.

// Scenes run different passes. A new one goes in before the next that is already known.
function passOrder(scenes) {
  const order = [];
  for (const scene of scenes) {
    let next = order.length;
    for (const pass of distinct(scene.passes.map(result => result.pass)).reverse()) {
      if (order.includes(pass)) next = order.indexOf(pass);
      else order.splice(next, 0, pass);
    }
  }
  return order;
}

// The address of a scene, or of one of its failures.
function addressOf(scene, device = 0, failure = 0) {
  return `#${new URLSearchParams({scene, ...device && {device}, ...failure && {failure}})}`;
}

function sceneLabel(scene) {
  return data.devices?.length > 1 ? `${scene.name} on device ${scene.device + 1}` : scene.name;
}

function mark(scene, result) {
  const title = `${result.pass}, ${result.path}: worst error ${result.worst_error}` +
      (result.proved < 1 ? `, ${shareInWords(result.proved)} proved` : '');
  const letter = result.path[0].toUpperCase();
  if (result.passed && result.unconstrained) {
    return html('span',
        {class: 'mark open', title: `${title}, ${result.unconstrained} pixels unconstrained`}, letter);
  }
  if (result.passed && result.basis) {
    return html('span', {class: 'mark unproved', title: `${title}, ${result.basis}`}, letter);
  }
  if (result.passed) return html('span', {class: 'mark', title}, letter);
  const index = scene.failures.findIndex(f => f.pass === result.pass && f.path === result.path);
  return html('a', {
    class: index === 0 ? 'mark fails first' : 'mark fails', title: `${title}, fails`, tabindex: -1,
    href: addressOf(scene.name, scene.device, index),
  }, letter);
}

// On the first row that a search has left.
function placeTabStop(rows) {
  rows.querySelector('a[tabindex="0"]')?.setAttribute('tabindex', -1);
  rows.querySelector('tbody tr:not([hidden]) a')?.setAttribute('tabindex', 0);
}

// A table is one stop for the Tab key, and the arrow keys move among its links.
function withArrowKeys(rows) {
  placeTabStop(rows);
  rows.addEventListener('keydown', event => {
    const down = {ArrowUp: -1, ArrowDown: 1}[event.key];
    const step = down ?? {ArrowLeft: -1, ArrowRight: 1}[event.key];
    if (!step) return;
    const row = event.target.closest('tr');
    const links = down ? [...rows.querySelectorAll('tr:not([hidden]) th a')] : [...row.querySelectorAll('a')];
    links[links.indexOf(down ? row.querySelector('a') : event.target) + step]?.focus();
    event.preventDefault();
  });
  return html('div', {class: 'scroll', tabindex: -1}, rows);
}

function sceneRow(scene, label, cells) {
  const link = html('a', {href: addressOf(scene.name, scene.device), tabindex: -1}, label);
  return html('tr', {'data-scene': scene.name.toLowerCase()}, html('th', {title: label}, link), cells);
}

// Where scenes fail, only the passes that do so have a column.
function grid(scenes) {
  const failing = new Set(scenes.flatMap(scene => scene.failures.map(failure => failure.pass)));
  const passes = passOrder(scenes).filter(pass => !failing.size || failing.has(pass));
  return withArrowKeys(table({class: 'grid'}, ['Scene', ...passes], scenes.map(scene =>
    sceneRow(scene, sceneLabel(scene), passes.map(pass => html('td', {},
        scene.passes.filter(result => result.pass === pass).map(result => mark(scene, result))))))));
}

function devicesGrid() {
  const byName = new Map();
  for (const scene of data.scenes) byName.set(scene.name, [...byName.get(scene.name) ?? [], scene]);
  const cell = scene => html('td', {}, !scene ? '-' : html('a', {
    class: scene.passed ? 'good' : 'bad', tabindex: -1, href: addressOf(scene.name, scene.device),
  }, scene.passed ? 'passes' : `fails at ${scene.first_failing_pass}`));
  const failsFirst = (a, b) => a.every(scene => scene.passed) - b.every(scene => scene.passed);
  const rows = [...byName.values()].sort(failsFirst).map(runs => sceneRow(runs[0], runs[0].name,
      data.devices.map((_, device) => cell(runs.find(scene => scene.device === device)))));
  const headings = data.devices.map((device, i) => `${i + 1}: ${device.adapter}, ${device.runtime}`);
  return withArrowKeys(table({class: 'grid'}, ['Scene', ...headings], rows));
}
