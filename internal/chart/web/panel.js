// One panel: title, legend, drawing, notes and tooltip. Text is only ever set as text.
const font = 'system-ui,-apple-system,Segoe UI,Helvetica,Arial,sans-serif';
function make(tag, css, ...children) {
  const e = document.createElement(tag);
  e.style.cssText = css;
  e.append(...children.filter(Boolean));
  return e;
}
const quiet = (text, css = '') => make('div', css + ';color:' + tone(spec.grey), text);
const number = v => (Number.isInteger(v) && Math.abs(v) < 1e9 ? v.toLocaleString('en-US')
  : v && (Math.abs(v) < 1e-3 || Math.abs(v) >= 1e6) ? v.toExponential() : String(v)).replace(/-/g, '−');
function swatch({form, color, dash, symbol}) {
  const c = tone(color), glyph = form === 'darts' ? '➝' : form === 'boxes' ? '■' : {cross: '✕', star: '★', ring: '○'}[symbol] || '●';
  return form === 'line' ? make('span', `flex:none;width:18px;border-top:2.5px ${dash ? 'dashed' : 'solid'} ${c}`)
    : make('span', 'flex:none;font-weight:bold;color:' + c, glyph);
}
function colorBar(z) {
  const u = unit(z), bar = make('div', `position:relative;flex:0 1 260px;height:9px;margin:5px 14px 17px 8px;background:linear-gradient(90deg,${z.ramp})`);
  z.ticks.forEach((v, i) => (z.ticks.length < 7 || (z.ticks.length - i) % 2) &&
    bar.append(quiet(z.labels[i], `position:absolute;top:10px;font-size:11px;transform:translateX(-50%);left:${100 * u(v)}%`)));
  return make('div', 'display:flex;gap:6px;width:100%', make('span', 'flex:none;max-width:50%', z.label), bar);
}
// ECharts's rich text gives even exponents, which many fonts' raised digits do not.
const exponent = text => text.replace(/[⁰¹²³⁴-⁹⁻]+$/, s => '{e|' + s.normalize('NFKD') + '}');
function axis(a, room, across, p, grid) {
  const at = a.ticks.map(unit(a)).map(u => Math.min(1, Math.max(0, u))), color = tone(spec.grey);
  const label = u => a.labels[at.findIndex(t => Math.abs(t - u) < 1e-6)] || '';
  return {...spec.axis, show: !p.bare, name: a.label, nameGap: room, nameTextStyle: {color: tone(spec.ink), fontSize: 12.5},
    splitLine: {...spec.axis.splitLine, show: grid && !a.named}, axisTick: {show: across, customValues: at, length: 4},
    axisLabel: {color, fontSize: 11.5, margin: across ? 9 : 7, hideOverlap: true, customValues: at, ...(a.named ? {formatter: label} :
      {formatter: u => exponent(label(u)), rich: {e: {color, fontSize: 9, padding: [0, 0, 7, 0.5]}}})}};
}
function newPanel(echarts, hidden, redraw) {
  const head = make('div', 'align-self:start'), canvas = make('div', 'image-rendering:pixelated;touch-action:pan-y'), notes = make('div', 'font-size:11.5px');
  const tip = make('div', 'position:absolute;display:none;z-index:5;pointer-events:none;width:max-content;max-width:80%;padding:5px 9px;border-radius:5px;font-size:12px;box-shadow:0 1px 6px #0004;border:1px solid #8884');
  const pins = make('div', 'pointer-events:none'), stage = make('div', 'position:relative', canvas, pins, tip);
  const el = make('div', 'display:grid;grid-template-rows:subgrid;grid-row:span 3;grid-template-columns:minmax(0,1fr);row-gap:0', head, stage, notes);
  tip.className = 'optlab-tip';
  canvas.setAttribute('role', 'img');
  let chart, marks, box, x, y, shown;
  function header(p, titleSize) {
    const legend = (pool[p.legend] || []).map(e => {
      const item = make('button', 'all:unset;outline:revert;cursor:pointer;display:flex;gap:6px;align-items:center;opacity:' + (hidden.has(e.name) ? 0.35 : 1),
        swatch(e), make('span', '', e.name, e.detail && make('span', 'color:' + tone(spec.grey), ' ' + e.detail)));
      item.onclick = () => {
        hidden.delete(e.name) || hidden.add(e.name);
        redraw();
        head.querySelectorAll('button')[legend.indexOf(item)].focus();
      };
      item.setAttribute('aria-pressed', !hidden.has(e.name));
      return item;
    });
    head.replaceChildren(make('div', `font-weight:600;margin-bottom:2px;font-size:${titleSize}px`, p.title),
      make('div', 'display:flex;flex-wrap:wrap;gap:1px 16px', ...legend, p.z && colorBar(pool[p.z])));
    head.style.minHeight = (shown === el.clientWidth ? Math.max(parseFloat(head.style.minHeight), head.offsetHeight) : 0) + 'px';
    shown = el.clientWidth;
    notes.replaceChildren(...(p.notes || []).map(n => quiet(n)));
  }
  function draw(p, time, titleSize) {
    header(p, titleSize);
    x = pool[p.x], y = pool[p.y];
    marks = p.marks.map(m => resolve(m, unit(x), unit(y), time)).filter(m => !hidden.has(m.name));
    const width = el.clientWidth || 600, textWidth = t => echarts.format.getTextRect(t, '11.5px ' + font).width;
    const ticks = Math.min(width / 3, Math.max(0, ...y.labels.map(textWidth))) + 11;
    let left = p.bare ? 0 : ticks + (y.label ? 27 : 2);
    const slot = (width - left) / x.labels.length - 8;
    // Categories wrap at spaces, or lean if they still do not fit.
    const wrapped = x.labels.map(t => t.split(' ').reduce((all, word) =>
      (all.length && textWidth(all.at(-1) + ' ' + word) <= slot ? [...all.slice(0, -1), all.at(-1) + ' ' + word] : [...all, word]), []));
    const lean = x.named && wrapped.some(l => l.length > 3 || l.some(t => textWidth(t) > slot + 6));
    const lines = lean ? 1 + Math.min(130, Math.max(...x.labels.map(textWidth))) / 18 : x.named ? Math.max(1, ...wrapped.map(l => l.length)) : 1;
    if (lean) left = Math.max(left, 0.65 * Math.min(130, textWidth(x.labels[0])) - slot / 3);
    box = {left, top: 12, width: width - left - (p.bare ? 0 : x.named ? 4 : Math.max(14, textWidth(x.labels.at(-1) || '') / 2 + 2)), height: Math.min(310, Math.max(190, 0.64 * width))};
    if (p.aspect) box.width = p.aspect * (box.height = Math.min(1.25 * box.height, box.width / p.aspect));
    const height = box.top + box.height + (p.bare ? 6 : 14 + 13 * lines + (x.label ? 20 : 0));
    const grid = !marks.some(m => m.form === 'raster' || (m.form === 'area' && m.path));
    const xAxis = axis(x.named && !lean ? {...x, labels: wrapped.map(l => l.join('\n'))} : x, 16 + 13 * lines, true, p, grid);
    if (x.named) Object.assign(xAxis.axisLabel, {hideOverlap: false}, lean && {rotate: 50, width: 130, overflow: 'truncate'});
    chart = chart || echarts.init(canvas, null, {renderer: 'svg', width, height});
    if (chart.getWidth() !== width || chart.getHeight() !== height) chart.resize({width, height});
    chart.setOption({animation: false, textStyle: {fontFamily: font}, grid: box, xAxis, yAxis: axis(y, ticks + 9, false, p, grid), series: marks.flatMap(series)}, true);
    canvas.querySelectorAll('image').forEach(i => i.setAttribute('preserveAspectRatio', 'none'));
    canvas.setAttribute('aria-label', spec.alt);
    leave();
  }
  // pointed returns the tooltip's heading and rows for the place u, v: a box
  // there, or the nearest point, with the other curves' values at its x.
  function pointed(u, v) {
    const inside = p => p[0] !== null && Math.abs(p[0] - 0.5) < 0.501 && Math.abs(p[1] - 0.5) < 0.501;
    const least = (list, cost) => list.reduce((a, b) => (cost(b) < cost(a) ? b : a), list[0]);
    const far = p => Math.hypot((p[0] - u) * box.width, (p[1] - v) * box.height);
    const curve = m => m.form === 'line' && !m.path;
    const near = marks.filter(m => m.hover).map(m => ({m, p: least(m.points.filter(inside), curve(m) ? p => Math.abs(p[0] - u) : far)})).filter(h => h.p);
    const boxes = marks.filter(m => m.form === 'boxes').flatMap(m => pairs(m.points).map(([a, b], i) =>
      a[0] <= u && u <= b[0] && (!m.colors || (a[1] <= v && v <= b[1])) && {m, text: m.texts[i]})).filter(Boolean);
    const best = least(near, h => far(h.p));
    if (!best || (boxes.length && far(best.p) > 12)) return ['', boxes];
    const at = (a, v) => (a.named && a.labels[v]) || number(v), i = best.p[2];
    const rows = curve(best.m) ? near.filter(h => curve(h.m) && Math.abs(h.p[0] - best.p[0]) < 0.015).slice(0, 12) : [best];
    return [(best.m.t && !curve(best.m) ? 'step ' + number(best.m.t[i]) + ', ' : '') + (x.label || 'x') + ' ' + at(x, best.m.x[i]),
      rows.map(h => ({...h, text: (curve(h.m) ? '' : (y.label || 'y') + ' ') + at(y, h.m.y[h.p[2]])}))];
  }
  function leave() {
    tip.style.display = 'none';
    pins.replaceChildren();
  }
  stage.onpointerleave = e => e.pointerType === 'touch' || leave();
  stage.onpointermove = stage.onpointerdown = e => {
    const r = stage.getBoundingClientRect(), px = e.clientX - r.left, py = e.clientY - r.top;
    const u = (px - box.left) / box.width, v = 1 - (py - box.top) / box.height, [heading, rows] = pointed(u, v);
    if (!rows.length || Math.max(Math.abs(u - 0.5), Math.abs(v - 0.5)) > 0.53) return leave();
    tip.replaceChildren(quiet(heading), ...rows.map(({m, text}) => make('div', 'display:flex;gap:6px',
      !m.colors && make('span', 'color:' + m.color, '●'), m.name, make('b', 'margin-left:auto;font-weight:600', text))));
    pins.replaceChildren(...rows.filter(h => h.p).map(({m, p}) => make('div', `position:absolute;box-sizing:border-box;width:11px;height:11px;margin:-5.5px;border-radius:50%;border:2px solid ${paper()};background:${m.color};left:${box.left + p[0] * box.width}px;top:${box.top + (1 - p[1]) * box.height}px`)));
    Object.assign(tip.style, {display: 'block', background: paper()});
    tip.style.left = Math.max(0, u > 0.5 ? px - tip.offsetWidth - 14 : Math.min(px + 14, r.width - tip.offsetWidth)) + 'px';
    tip.style.top = Math.max(0, Math.min(py + 12, r.height - tip.offsetHeight)) + 'px';
  };
  return {el, draw};
}
