import { MEASURES } from '../learn/evaluation/ranking-metrics.js';
import type { Evaluation } from '../learn/jobs/evaluate.js';
import { counted } from './terminal.js';

type Measure = keyof typeof MEASURES;

const NAMES = Object.keys(MEASURES) as Measure[];
const titleOf = (name: Measure) => (name === 'ndcg' ? 'NDCG' : name[0].toUpperCase() + name.slice(1));
const shown = (name: Measure, value: number) => value.toFixed(name === 'novelty' ? 2 : 4);

export function headingOf({ split, given, trainUsers, k, users, variant, results, ratings }: Evaluation): string {
  const name =
    split === 'given'
      ? `Given ${given}${trainUsers ? `, ${counted(trainUsers, 'training user')}` : ''}`
      : `The ${split} split`;
  return `${name}${variant ? `, ${variant}` : ''}: ${results.length > 0 ? `top ${k} for ${counted(users, split === 'replay' ? 'choice' : 'user')}` : counted(ratings, 'rating')}`;
}

function sizeTable<T extends { from: number; to?: number; count: number }>(
  title: string,
  rows: readonly { strategy: string; bySize: readonly T[] }[],
  figureOf: (group: T) => number,
): string[][] {
  const nameOf = ({ from, to, count }: T) =>
    `${to === undefined ? `${from}+` : to > from ? `${from}-${to}` : from} (${count})`;
  const groups = rows.at(0)?.bySize ?? [];
  return groups.length > 1
    ? [
        [`${title} by profile size`, ...groups.map(nameOf)],
        ...rows.map(({ strategy, bySize }) => [strategy, ...bySize.map((group) => figureOf(group).toFixed(4))]),
      ]
    : [];
}

/** Each begins with its header. */
export const tablesOfFigures = ({ results, errors }: Evaluation): string[][][] =>
  [
    [
      ['Strategy', ...NAMES.map(titleOf)],
      ...results.map((result) => [result.strategy, ...NAMES.map((name) => shown(name, result[name]))]),
    ],
    sizeTable('NDCG', results, ({ ndcg }) => ndcg),
    [
      ['Predicted ratings', 'MAE', 'RMSE'],
      ...errors.map(({ strategy, mae, rmse }) => [strategy, mae.toFixed(4), rmse.toFixed(4)]),
    ],
    sizeTable('MAE', errors, ({ mae }) => mae),
  ].filter(({ length }) => length > 1);

const escaped = (text: string) => text.replace(/[<>&]/g, (sign) => `&#${sign.charCodeAt(0)};`);

const htmlTable = ([header, ...rows]: string[][]) =>
  `<table><tr><th>${header.join('<th>')}${rows.map((row) => `<tr><td>${row.join('<td>')}`).join('')}</table>`;

const STYLE = `
  :root { color-scheme: light dark; font: 15px/1.45 system-ui, sans-serif }
  body { max-width: 72rem; margin: 2rem auto; padding: 0 1rem }
  .charts { display: grid; grid-template-columns: repeat(auto-fill, minmax(20rem, 1fr)); gap: 1.5rem 2.5rem }
  table { margin: 1.5rem 0; border-spacing: 1rem 0.1rem; text-align: right } :is(th, td):first-child { text-align: left }
  figure { margin: 0 } figcaption small { display: block; opacity: 0.7; min-height: 2.9em }
  svg { width: 100%; font-size: 11px; fill: currentColor } rect { fill: #3b78d8 } rect.POPULAR { fill: #999 }`;

function chart({ results }: Evaluation, name: Measure): string {
  const highest = Math.max(...results.map((result) => result[name])) || 1;
  const bars = results.map((result, n) => {
    const width = (150 * result[name]) / highest;
    return `<g transform="translate(0 ${20 * n})"><text y="12">${result.strategy}</text>
      <rect class="${result.strategy}" x="135" width="${width.toFixed(1)}" height="15" rx="2"/>
      <text x="${(140 + width).toFixed(1)}" y="12">${shown(name, result[name])}</text></g>`;
  });
  return `<figure><figcaption><b>${titleOf(name)}</b><small>${MEASURES[name]}</small></figcaption>
    <svg viewBox="0 0 335 ${20 * results.length}">${bars.join('')}</svg></figure>`;
}

/** One file that needs no network. */
export function htmlReport(evaluations: readonly Evaluation[]): string {
  const sections = evaluations.map(
    (
      one,
    ) => `<h2>${escaped(headingOf(one))}</h2><div class="charts">${one.results.length > 0 ? NAMES.map((name) => chart(one, name)).join('') : ''}</div>
${tablesOfFigures(one)
  .slice(Number(one.results.length > 0))
  .map(htmlTable)
  .join('')}`,
  );
  return `<!doctype html><html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<title>semrec evaluation</title><style>${STYLE}</style><h1>semrec evaluation</h1>
<p>Each strategy beside popularity, on feedback that was hidden from training.</p>${sections.join('\n')}</html>\n`;
}
