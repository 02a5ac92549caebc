// One scene on the page of `verify`. The address says which.

const detail = html('section', {id: 'detail', hidden: '', tabindex: -1});

function channelNamesOf(failure) {
  return failure.unit === 'levels' ? 'RGBA' : 'xyzw';
}

function failureFacts(failure) {
  const {worst, bounds: [x, y, width, height]} = failure;
  const found = failure.cause ? [['Cause', failure.cause]] : [
    ['Bad pixels', `${failure.bad_pixels} of ${failure.pixels}`],
    ['Bounding box', `x ${x}..${x + width - 1}, y ${y}..${y + height - 1}`],
    ['Worst pixel', `(${worst.x}, ${worst.y}), channel ${channelNamesOf(failure)[worst.channel]}`],
    ['Reference, before rounding', `${worst.expected} ${failure.unit}`],
    [`Allowed in ${failure.target}`, `[${worst.low}, ${worst.high}]`],
    ['GPU', html('b', {class: 'bad'}, `${worst.actual} ${failure.unit}`)],
  ];
  return [
    ['Looks', failure.pattern && html('b', {}, failure.pattern)],
    ...found,
    ['Shader', failure.shader],
    ['Changed', failure.changed?.join(', ')],
    ['At fault', BLAMES[failure.blame]],
  ];
}

function variantOf({target, element, setup}) {
  return [target, element >= 0 && `element ${element}`, setup].filter(Boolean).join(', ');
}

// A failure with pictures of the same pass, or at least of its shader.
function picturedLike({pass, path, shader}, failures) {
  const pictured = failures.filter(other => other.files);
  return pictured.find(other => other.pass === pass && other.path === path) ??
      pictured.find(other => other.pass === pass) ??
      pictured.find(other => shader && other.shader === shader && other.path === path);
}

function showFailure(scene, index) {
  const failure = scene.failures[index];
  const choice = (other, label) => html('a', {
    class: 'choice', 'aria-current': other === failure,
    href: addressOf(scene.name, scene.device, scene.failures.indexOf(other)),
  }, label);
  const targets = scene.failures.filter(f => f.pass === failure.pass && f.path === failure.path).map(
      other => choice(other, variantOf(other)));
  detail.replaceChildren(
      html('h2', {}, sceneLabel(scene), ': ', html('span', {class: 'bad'}, failure.pass),
          ` on the ${failure.path} path`),
      commandRow(scene.reproduce));
  detail.append(facts([['Target', targets], ...failureFacts(failure)]));
  const {files, worst, bounds} = failure;
  if (files) {
    viewer = new Viewer(detail, {files, bounds, spot: [worst.x, worst.y], channelNames: channelNamesOf(failure)});
  } else if (!failure.cause) {
    const other = picturedLike(failure, scene.failures);
    detail.append(html('p', {id: 'see', class: 'note'}, 'On each path, only a shader\'s first failure has pictures. ',
        !other ? null : choice(other, other.pass === failure.pass ?
            `See ${other.pass}: ${other.path}, ${variantOf(other)}` : `See ${other.pass}, another pass of ${other.shader}`)));
  }
}

function showPassing(scene) {
  detail.replaceChildren(
      html('h2', {}, sceneLabel(scene), ': ', html('span', {class: 'good'}, 'passes')),
      commandRow(scene.reproduce),
      facts([['Seconds', scene.seconds], ['Proved', shareInWords(scene.proved)],
        ['Unconstrained pixels', scene.unconstrained]]));
}

// With no scene in the address, the first cause's example.
function followAddress() {
  const example = data.causes[0]?.examples[0];
  const address = location.hash.includes('scene=') || !example ?
      location.hash : addressOf(example.scene, example.device, example.failure);
  const asked = new URLSearchParams(address.slice(1));
  const scene = data.scenes.find(
      one => one.name === asked.get('scene') && (one.device ?? 0) === Number(asked.get('device')));
  detail.hidden = !scene;
  if (!scene) return;
  const index = Number(asked.get('failure'));
  if (scene.passed) showPassing(scene);
  else showFailure(scene, scene.failures[index] ? index : 0);
  for (const link of document.querySelectorAll('a.mark, #causes a')) {
    link.setAttribute('aria-current', link.getAttribute('href') === address);
  }
}
