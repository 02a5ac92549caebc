// Uses the page of the sample's frame that has `pow` of a negative number in call 7.

async function checkFrame() {
  expectEqual(texts('#calls summary'), ['Scene', 'Compose', 'Badge <b>&amp;</b><\/script>', 'Banner']);
  expectEqual(all('#calls b').length, 0);
  expectEqual(texts('.call .bad').length, 2);
  expectEqual(getComputedStyle(one('[data-call="7"] .thumbnail')).backgroundImage.includes('thumbnails-1.png'), true);

  const click = async (x, y) => {
    const box = one('#final').getBoundingClientRect();
    one('#final').dispatchEvent(new MouseEvent('click',
        {clientX: box.left + (x + 0.5) * box.width / 320, clientY: box.top + (y + 0.5) * box.height / 180}));
    for (let tries = 0; tries < 50 && !one('#pixel').textContent.startsWith('Pixel'); ++tries) await pause();
    await pause();
  };
  await click(186, 72);
  const [culprit, line, writer] = all('#pixel button');
  expectEqual([culprit.textContent, writer.textContent], ['call 7', 'call 20']);
  expectEqual(one('.call[aria-current]').dataset.call, '7');
  await follow(line);
  expectEqual(document.activeElement.textContent.includes('pow(facing, light.w)'), true);
  await follow(writer);
  expectEqual(one('#call').textContent.includes('scene has NaN from call 7'), true);

  await click(20, 100);
  expectEqual(texts('#pixel button'), ['call 22']);
  expectEqual(one('#call .command').textContent.endsWith('--save-call 22'), true);
}
