// Uses the pages of `verify` and `bench` as a reader would, with the data of samples.h.

function checkCauseAndUnconstrained() {
  expectEqual(texts('#detail dd'), ['rgba8, element 0, in place', 'input is the wrong one']);
  expectEqual(texts('#unconstrained tbody tr > *'), ['open', '70', 'blur_v, frame']);
  expectEqual(all('.mark.open').length, 2);
}

function checkModes() {
  const panes = mode => {
    one(`[data-mode=${mode}]`).click();
    return all('.pane').map(pane => [...pane.querySelectorAll('img')].map(
        image => image.src.match(/(\w+)\.png$/)[1]));
  };
  expectEqual(panes('heat'), [['diff']]);

  expectEqual(panes('swipe'), [['reference', 'gpu']]);
  one('#swipe').value = 25;
  one('#swipe').dispatchEvent(new Event('input'));
  expectEqual(getComputedStyle(one('.over')).clipPath, 'inset(0px 0px 0px 25%)');
  const {left, top, width} = one('.pane').getBoundingClientRect();
  point('pointerdown', {clientX: left + width / 4, clientY: top + 9});
  for (const type of ['pointermove', 'pointerup']) point(type, {clientX: left + width / 2, clientY: top + 9});
  expectEqual(Math.round(one('#swipe').value), 50);

  expectEqual(panes('flicker'), [['reference', 'gpu']]);
  const [flicker] = one('.over').getAnimations();
  expectEqual([250, 750].map(time => {
    flicker.currentTime = time;
    return getComputedStyle(one('.over')).visibility;
  }), ['visible', 'hidden']);

  expectEqual(panes('side'), [['reference'], ['gpu'], ['diff']]);
}

async function checkReadout() {
  await hover(30, 40);
  expectEqual(texts('#readout tr.bad td'),
      ['160', '[159, 161]', '169', 'outside', '99', '[98, 100]', 'NaN', 'outside']);
  await hover(12, 45);
  expectEqual(texts('#readout h3'), ['Pixel (12, 45), in levels']);
  expectEqual(texts('#readout td:nth-child(2)'), ['48', '180', '99', '255']);
  expectEqual(all('#readout tr.bad').length, 0);

  one('#worst').click();
  expectEqual(one('.pane img').getBoundingClientRect().width, 40 * 24);
  const before = over(31, 39);
  one('.pane').dispatchEvent(new WheelEvent('wheel', {...before, deltaY: -100}));
  expectEqual(texts('#zoom'), ['2757%']);
  expectEqual(Math.abs(over(31, 39).clientX - before.clientX) <= 1, true);
  clickPixel(30, 40);  // which lets go of the worst
  await hover(31, 39);
  expectEqual(texts('#readout td:nth-child(4)'), ['124', '156', '99', '255']);
  for (let i = 0; i < 40; ++i) one('.pane').dispatchEvent(new WheelEvent('wheel', {...before, deltaY: 8}));
  expectEqual(texts('#zoom'), ['1769%']);  // a flick of a trackpad
}

async function checkPinning() {
  const heading = () => one('#readout h3').firstChild.textContent;
  const layout = () => [one('.pane').getBoundingClientRect().top, one('#readout').offsetHeight, document.body.offsetHeight];
  const before = layout();
  one('#worst').click();
  await hover(31, 39);
  expectEqual([heading(), all('.pinned').length, layout()], ['Pixel (30, 40)', 1, before]);
  one('#fit').click();
  for (const pinned of [true, false]) {
    clickPixel(31, 39);
    point('pointermove', over(12, 22));
    expectEqual(layout(), before);  // while the values are on their way
    await valuesLoaded();
    expectEqual([heading(), layout()], [pinned ? 'Pixel (31, 39)' : 'Pixel (12, 22)', before]);
  }
  clickPixel(30, 18);
  expectEqual([heading(), all('.pinned').length, layout()], ['Pixel (12, 22)', 0, before]);
}

async function checkNarrowWindow() {
  expectEqual(innerWidth, 640);
  await checkPinning();
  const widest = {type: 'float', expected: -1.234567e-11, low: -1.234568e-11, high: -1.234566e-11, actual: -1.234569e-11, outside: true};
  viewer.readout.readings.at = () => ({channels: Array(4).fill(widest)});
  one('#worst').click();
  expectEqual(all('#readout, #readout :is(h3, td, p)').filter(
      node => node.scrollWidth > node.clientWidth || node.scrollHeight > node.clientHeight).map(node => node.textContent), []);
  expectEqual(document.documentElement.scrollWidth <= innerWidth, true);
}

async function checkSearchByKeyboard() {
  const search = text => {
    one('#search').value = text;
    one('#search').dispatchEvent(new Event('input'));
    const stops = all('a[href], button, input').filter(node => node.tabIndex >= 0 && node.offsetParent);
    return stops[stops.indexOf(one('#search')) + 1];
  };
  expectEqual(['second', 'pla', ''].map(text => search(text).textContent), ['second', 'plain', 'first']);
  search('pla');
  one('#search').dispatchEvent(new KeyboardEvent('keydown', {key: 'Enter'}));
  await pause();
  expectEqual([texts('#detail h2'), document.activeElement.id], [['plain: passes'], 'detail']);
}

// The scene's failures are mask, blur_h, blur_v and blur_h again. The first two have pictures.
async function checkSeeLinks() {
  for (const [failure, words] of [[3, 'See blur_h: direct, rgba8, element 0'], [2, 'See blur_h, another pass of blur.hlsl']]) {
    location.hash = addressOf('many', 0, failure);
    await pause();
    expectEqual(texts('#see a'), [words]);
    await follow(one('#see a'));
    expectEqual(one('.pane img').src.endsWith('-blur_h-direct-reference.png'), true);
  }
  expectEqual(texts('#summary tbody th'), ['blur_v', 'copy']);
}

async function checkFailures() {
  expectEqual(texts('h1'), ['121 of 122 scenes failed']);
  expectEqual(texts('header dd'), ['Card <b>9</b>', '1.2.3', 'Windows', 'c0ffee']);
  expectEqual(all('section').map(node => node.id), ['causes', 'detail', 'failing', 'passing', 'summary']);
  expectEqual(texts('#failing thead th'), ['Scene', 'blur_v', 'frame']);
  expectEqual(texts('.cause h3'), ['blur_v fails in 121 scenes, after a change to gaussian.hlsli']);
  expectEqual(texts('#summary td.text'), ['Passes']);
  const stops = all('a[href], button, input').filter(node => node.tabIndex >= 0);
  expectEqual(stops.indexOf(one('.copy')) < 5 && stops.length < 30, true);
  for (const place of ['#failing tbody th', '#detail h2', '.command']) expectMarkupAsText(place);
  expectEqual(all('.pane img').map(image => image.naturalWidth), [40, 40, 40]);
  checkModes();
  await pause();
  await checkReadout();

  await follow(all('a.mark')[1]);  // a failure without pictures
  expectEqual([texts('#detail h2 .bad'), all('.pane').length], [['frame'], 0]);

  expectEqual(all('#failing tbody tr').length, 121);
  one('#search').value = 'Scene 119';
  one('#search').dispatchEvent(new Event('input'));
  expectEqual(texts('[data-scene]:not([hidden]) th'), ['scene 119']);
  await follow(one('#passing th a'));
  expectEqual(texts('.command'), ['glassproof verify plain']);
  await follow(one('#failing tr:not([hidden]) th a'));
  expectEqual([location.hash, texts('.command')], ['#scene=scene+119', ['glassproof verify scene 119']]);
  expectEqual(texts('#readout tr.bad th'), ['G', 'B']);
}

function checkStoppedRun() {
  expectEqual(texts('h1.bad'), ['Stopped after 1 scene, 0 failed']);
  expectMarkupAsText('#error');
  expectEqual(texts('#passing tbody th'), ['plain']);
}

function checkRunThatNeverBegan() {
  expectEqual(texts('h1.bad'), ['The run did not finish']);
  expectMarkupAsText('#error');
}

function checkInconclusive() {
  expectEqual(texts('h1.unsure'), ['Inconclusive: 1 scene passed, but too little was proved']);
  expectEqual(texts('#proved'), ['Proved: 25% of the pixels of the worst pass, blur_v in wide.']);
  expectEqual(texts('#edits tbody tr > *'), ['blur.hlsl:7', 'Did not run: no pixel took it']);
  expectEqual(texts('#wide tbody tr > *'), ['wide', '25%', 'blur_v']);
}

function checkAddress() {
  expectEqual(texts('#detail h2'), ['second: frame on the direct path']);
}

function checkEmptyRun() {
  expectEqual([texts('h1.bad'), all('section:not([hidden])').length], [['No scene was checked'], 0]);
}

function checkMerged() {
  expectEqual(texts('#devices tbody tr > *'), ['b', 'fails at blur_v', 'passes', 'a', 'passes', 'passes']);
  expectEqual(all('.pane img').map(image => image.naturalWidth), [40, 40, 40]);
  expectEqual(texts('#readout tr.bad th'), ['G', 'B']);
}

function checkTimings() {
  expectEqual(texts('#pass .fastest'), ['\u2605 0.02', '\u2605 0.08']);
  expectEqual(texts('#pass .growth sup'), ['0.95', '0.63']);
  expectEqual(texts('.plot h3'), ['small-panel', 'copy', 'blur_h', '<img src=x>']);
  expectEqual(all('img').length, 0);
  expectEqual(texts('#pass [data-path=direct] title'),
      ['direct, 720p: 0.5 ms', 'direct, 1080p: 1 ms', 'direct, 4k: 4 ms']);
  const dots = path => all(`#pass [data-path=${path}] circle`).map(
      dot => dot.getBoundingClientRect());
  const [small, medium, large] = dots('direct');
  expectEqual(small.x < medium.x && medium.x < large.x, true);
  expectEqual(Math.round((medium.y - large.y) / (small.y - medium.y) * 10), 20);  // logarithmic
  expectEqual(dots('compute')[1].y > small.y, true);
}
