// What the checks of the pages share. browser_test.cpp appends this and them to a page.

const one = selector => document.querySelector(selector);
const all = selector => [...document.querySelectorAll(selector)];
const texts = selector => all(selector).map(node => node.textContent);
const pause = () => new Promise(resolve => setTimeout(resolve, 200));

function expectEqual(actual, expected) {
  const [a, b] = [actual, expected].map(value => JSON.stringify(value));
  if (a !== b) throw new Error(`${a}, not ${b}`);
}

function expectMarkupAsText(selector) {
  expectEqual(one(selector).textContent.includes('img src=x onerror='), true);
  expectEqual(all('img[src="x"]').length, 0);
}

// Where the picture really has the pixel (x, y) on screen.
function over(x, y) {
  const box = one('.pane img').getBoundingClientRect();
  const [left, top, width, height] = viewer.files.rect;
  return {
    clientX: Math.round(box.left + (x + 0.5 - left) * box.width / width),
    clientY: Math.round(box.top + (y + 0.5 - top) * box.height / height),
  };
}

function point(type, place) {
  one('.pane').dispatchEvent(new PointerEvent(type, place));
}

async function valuesLoaded() {
  for (let tries = 0; tries < 100 && one('#readout').textContent.includes('Loading'); ++tries) await pause();
}

async function hover(x, y) {
  point('pointermove', over(x, y));
  await valuesLoaded();
}

function clickPixel(x, y) {
  for (const type of ['pointerdown', 'pointerup']) point(type, over(x, y));
}

async function follow(link) {
  link.click();
  await pause();
  if (one('#readout')) await valuesLoaded();
}

function runChecks(checks) {
  addEventListener('load', async () => {
    const verdict = document.createElement('output');
    try {
      await pause();
      if (one('#readout')) await valuesLoaded();
      await checks();
      verdict.textContent = 'ok';
    } catch (error) {
      verdict.textContent = error.stack;
    }
    document.body.append(verdict);
  });
}
