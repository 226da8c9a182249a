// Turns the marks of a panel into ECharts series. This file, panel.js and
// chart.js are joined into one function of the spec that encode.go writes.
const pool = spec.pool;
let dark = false;
const tone = c => (dark && spec.dark[c]) || c;
const paper = () => (dark ? '#16181c' : '#fff');
// unit maps an axis onto 0 to 1, which is all that ECharts sees.
function unit(a) {
  const f = a.log ? Math.log : Number, lo = f(a.min), span = f(a.max) - lo;
  return v => (v === null ? null : (f(v) - lo) / span);
}
const symbols = {
  cross: 'path://M0 1.6L1.6 0 5 3.4 8.4 0 10 1.6 6.6 5 10 8.4 8.4 10 5 6.6 1.6 10 0 8.4 3.4 5Z',
  star: 'path://M50 0L62 34 98 35 70 57 79 91 50 71 21 91 30 57 2 35 38 34Z',
};
// resolve returns a mark with its points on the unit square, up to a replay's time.
function resolve(ref, ux, uy, time) {
  const m = pool[ref], x = pool[m.x], y = pool[m.y], t = pool[m.t], look = pool[m.look];
  let points = x.map((v, i) => [ux(v), uy(y[i]), i]);
  if (t && spec.replay) {
    points = points.filter(p => t[p[2]] <= time);
    if (look.form === 'darts') points = points.slice(-2).filter(p => t[p[2]] === time);
  }
  return {...look, name: m.name, image: m.image, x, y, t, points, colors: pool[m.colors], texts: pool[m.texts],
    color: tone(look.itemStyle.color), alpha: look.itemStyle.opacity, size: look.lineStyle.width};
}
const pairs = list => list.filter((_, i) => i % 2 === 0).map((p, i) => [p, list[2 * i + 1]]);
const rect = (a, b, gap) => ({x: Math.min(a[0], b[0]) + gap, y: Math.min(a[1], b[1]) + gap,
  width: Math.abs(b[0] - a[0]) - 2 * gap, height: Math.max(0, Math.abs(b[1] - a[1]) - 2 * gap)});
// shapes draws the forms for which ECharts has no series, from points in pixels.
const shapes = {
  area(m, at) {
    const pathData = at.map((p, i) => (p ? (at[i - 1] ? 'L' : 'M') + p : 'Z')).join('');
    return [{type: 'path', shape: {pathData}, style: {fill: m.color, fillOpacity: m.alpha * (dark ? 1.25 : 1),
      stroke: m.size ? m.color : null, lineWidth: m.size, strokeOpacity: 0.35}}];
  },
  boxes: (m, at) => pairs(at).map(([a, b], i) => ({type: 'rect', shape: rect(a, b, Math.min(0.4, (b[0] - a[0]) / 8)),
    style: {fill: m.colors ? tone(m.colors[i]) : m.color, opacity: m.alpha}})),
  raster: (m, at) => [{type: 'image', style: {image: m.image, ...rect(at[0], at[1], 0)}}],
  darts: (m, at) => pairs(at).flatMap(([a, [x, y]]) => {
    const length = Math.hypot(x - a[0], y - a[1]), k = Math.min(9, length) / length, u = k * (x - a[0]), v = k * (y - a[1]);
    return length < 2 ? [] : [
      {type: 'polyline', shape: {points: [a, [x - u, y - v]]}, style: {stroke: m.color, lineWidth: m.size}},
      {type: 'polygon', shape: {points: [[x, y], [x - u - v / 2, y - v + u / 2], [x - u + v / 2, y - v - u / 2]]}, style: {fill: m.color}}];
  }),
  text(m, at) {
    const [right, up] = m.anchor || [0, 0];
    if (!m.halo && at[1] && at[1][1] === at[0][1] && at[1][0] - at[0][0] < 42) return [];
    return at.map((p, i) => ({type: 'text', x: p[0] + 4 * right, y: p[1] - 9 * up, style: {text: m.texts[i], fontSize: 11.5,
      fontFamily: font, fill: m.colors ? m.colors[i] : m.color, stroke: m.halo ? paper() : null, lineWidth: 2.5,
      align: ['right', 'center', 'left'][right + 1], verticalAlign: 'middle'}}));
  },
};
function series(m, z) {
  const base = {z: z + 2, silent: true, data: m.points, itemStyle: {...m.itemStyle, color: m.color}};
  const dots = {...base, type: 'scatter', progressive: 0, symbol: symbols[m.symbol] || 'circle', symbolSize: m.size * (m.symbol === 'star' ? 1.15 : m.symbol ? 0.9 : 1)};
  if (m.symbol === 'ring') dots.itemStyle = {color: paper(), borderColor: m.color, borderWidth: m.size / 6, opacity: 1};
  if (m.form === 'dots') return [dots];
  if (m.form === 'line') {
    const line = {...base, type: 'line', symbol: 'none', lineStyle: {...m.lineStyle, color: m.color, type: m.dash || 'solid', join: 'round'}};
    return m.t && m.hover ? [line, {...dots, z: 900, symbolSize: 8, data: m.points.slice(-1)}] : [line];
  }
  return [{...base, type: 'custom', clip: m.form !== 'text', data: [[0, 0]], renderItem: ({coordSys: c}) =>
    ({type: 'group', children: shapes[m.form](m, m.points.map(p => p[0] === null ? null : [c.x + p[0] * c.width, c.y + (1 - p[1]) * c.height]))})}];
}
