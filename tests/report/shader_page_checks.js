// Uses the pages of `check` and `compare` as a reader would, with the data of check_samples.h.

function expectOneViewerOnTheFirstScreen() {
  expectEqual(all('.panes').length, 1);
  expectEqual(one('#readout table').getBoundingClientRect().bottom <= innerHeight, true);
  expectEqual(all('a[href$=".png"]').length, 0);
}

function picturesShown() {
  return all('.pane img').map(image => image.naturalWidth && image.getAttribute('src'));
}

async function checkShaderPage() {
  expectEqual(texts('header > h1.bad, header > h1 + p'),
      ['The GPU drew what the shader does not allow', 'It looks shifted 1 px right.']);
  expectOneViewerOnTheFirstScreen();
  expectEqual(all('.good').length, 0);
  expectEqual(picturesShown(), ['output-1-expected.png', 'output-1-gpu.png', 'output-1-diff.png']);
  expectEqual(all('img').length, 3);
  expectEqual(texts('#readout tr.bad th'), ['G', 'B']);
  expectMarkupAsText('header');

  one('#chooser').value = 1;
  one('#chooser').dispatchEvent(new Event('change'));
  await pause();
  await hover(49, 49);
  expectEqual(picturesShown(), ['expected.png', 'gpu.png', 'unconstrained.png']);
  expectEqual(texts('#readout td:nth-child(4)'), ['196', '196', '99', '255']);
}

function checkInconclusiveShader() {
  expectEqual([texts('h1.unsure'), texts('#reason'), texts('#next li')], [['Inconclusive'], ['It is flat.'], ['Give k.']]);
  expectOneViewerOnTheFirstScreen();
  expectEqual(texts('#run dd').slice(0, 2), ['99.9%', '75%']);
  expectEqual(texts('.hazard.finding dd')[0], 'time = 86400');
  expectEqual(texts('#unreached tbody th'), ['a.hlsl:3']);
  expectMarkupAsText('#inputs');
  expectEqual(all('.tag').length, 0);
}

async function checkHazards() {
  expectEqual(texts('#diagnosis, #ranges'), ['a.hlsl:4: pow(-0.5, 2)', 'Not decided. a.hlsl:1']);
  expectOneViewerOnTheFirstScreen();
  expectEqual([picturesShown()[0], texts('#readout h3')], ['output-1-expected.png', ['Pixel (12, 45), in levels']]);
  expectEqual(all('.hazard').map(card => card.className), ['hazard counts', 'hazard finding', 'hazard allowed']);
  expectEqual(texts('.hazard.counts dd').slice(0, 5), ['pow(-0.5, 2)', 'Reaches the output: 7 pixels, first at (12, 45)',
    'Clamp the base.', 'witness-1.json, a job that fails until this is mended', 'a.hlsl:5']);
  expectEqual(one('.hazard.counts a').href, new URL('witness-1.json', location).href);
  for (const place of ['.excerpt', '.hazard .trace', '#traces', '#source']) expectMarkupAsText(place);
  expectEqual(texts('.hazard .trace tr.bad td').slice(1), ['y', 'NaN', '\u00b1Infinity']);
  expectEqual(texts('#traces h3, #traces .trace .note'), ['main at (12, 45)', 'Left out: 3 steps of long loops.']);

  const lefts = () => distinct(all('.devices img').map(image => image.getBoundingClientRect().left)).length;
  expectEqual([all('.devices img').map(image => image.naturalWidth), lefts()], [[8, 8], 2]);
  one('.flip').click();
  expectEqual([lefts(), one('.devices .over').getAnimations().length], [1, 1]);

  await follow(all('#outputs button')[1]);
  expectEqual(picturesShown()[0], 'expected.png');
  await follow(one('.hazard.counts dd button'));
  expectEqual([picturesShown()[0], all('.pinned').length], ['output-1-expected.png', 1]);

  expectEqual(all('#inputs li').map(note => [...note.querySelectorAll('.tag')].map(tag => tag.textContent)),
      [['post'], ['main', 'post']]);
}

function checkSource() {
  expectEqual(all('#source details').map(file => file.open), [true, true, false]);
  expectEqual(all('#source details:first-of-type .line').map(line => line.className.slice(5)),
      ['blocker', 'finding', 'unreached', 'counts', 'counts']);
  expectEqual(texts('.line.counts .remark')[0], 'hazard: pow of a negative number: pow(-0.5, 2)');
  expectEqual(texts('#unreached tbody th'), ['gone.hlsl:1']);
  one('.hazard.allowed h3 button').click();
  const {top, bottom} = document.activeElement.getBoundingClientRect();
  expectEqual([document.activeElement.dataset.line, top >= 0 && bottom <= innerHeight], ['300', true]);
}

// Of ReadsEveryKindOfNumber, in browser_test.cpp.
async function checkEveryKindOfNumber() {
  const {readings} = viewer.readout;
  for (let y = 0; y < 150; ++y) {
    for (let x = 0; x < 200; ++x) {
      if (x === 199 && y === 149) continue;
      if (!readings.at([x, y]).channels) {
        viewer.pin([x, y]);
        await valuesLoaded();
      }
      const [levels, exact, signed] = readings.at([x, y]).channels;
      const level = (7 * x + 13 * y) % 256;
      expectEqual([levels.actual, levels.expected, levels.low, levels.high], [level, x / 10, 0, y]);
      expectEqual([exact.actual, exact.low, signed.actual], [(x - 100) / 8, -y || 0, -x * y || 0]);
    }
  }
  viewer.pin([3, 2]);
  await valuesLoaded();
  expectEqual(texts('#readout h3')[0].startsWith('Element 403'), true);
  expectEqual(texts('#readout tbody td').slice(4), ['NaN', '[-2, Infinity]', '-12.125', 'outside',
    'undefined', 'anything', '-6', 'inside', '0.3333', '[0.3333, 0.6667]', '0.3333', 'inside']);
  viewer.pin([199, 149]);
  await valuesLoaded();
  expectEqual(texts('#readout p'), ['This is past the end of the buffer.']);
}

async function checkComparison() {
  expectEqual([texts('h1.bad'), texts('.layer span')], [['Changed'], ['Old', 'New', 'Heat map']]);
  expectOneViewerOnTheFirstScreen();
  expectEqual(texts('#readout tr.bad > *'), ['G', '20', '21', '+1', 'differs']);
  await hover(8, 8);
  expectEqual(texts('#readout td:nth-child(4)'), ['0', '0', '0', '0']);
  expectEqual(texts('#times h2'), ['Time, new over old: 0.5 (95%: 0.5 to 1.5), no clear change']);
  const [before, after] = texts('#times td').slice(2, 4);
  expectEqual(after / before, 0.5);
  expectEqual(texts('.hazard.counts dd')[1], 'In the new shader, reaches the output: 7 pixels, first at (12, 45)');
}
