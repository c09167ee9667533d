import { addTo } from '../common/collections.js';
import type { MatchStatus } from '../knowledge/definitions/match.js';
import type { EnrichResult } from '../serve/engine/enricher.js';
import { counted } from './terminal.js';

export const RESULT = `fetched fromCache empty postponed evicted linksKept failureCount failures { url reason }
  matches { status } gains { items describedItems properties { label facts items } }
  example { item { label } before after }`;
const LISTED = 10;

export type Result = Omit<EnrichResult, 'matches' | 'example'> & {
  readonly matches: readonly { status: MatchStatus }[];
  readonly example?: { item: { label: string }; before: string[]; after: string[] };
};

const number = (count: number) => count.toLocaleString('en');

function failureLines({ failures, failureCount }: Result): string[] {
  const byReason = new Map<string, string[]>();
  for (const { url, reason } of failures) addTo(byReason, reason, url);
  const commonest = [...byReason].sort(([, a], [, b]) => b.length - a.length).slice(0, LISTED);
  return [
    ...(failureCount > 0 ? [`${counted(failureCount, 'failure')}:`] : []),
    ...commonest.map(
      ([reason, [url, ...rest]]) =>
        `  ${url}${rest.length > 0 ? ` and ${counted(rest.length, 'other')}` : ''}: ${reason}`,
    ),
  ];
}

function matchLines({ matches }: Result): string[] {
  const count = (wanted: MatchStatus) => matches.filter(({ status }) => status === wanted).length;
  if (matches.length === 0) return [];
  return [
    `Looked for ${counted(matches.length, 'item')}: ${number(count('LINKED'))} linked, ${number(count('DOUBTFUL'))} doubtful, ${number(count('NOT_FOUND'))} not found.`,
    ...(count('DOUBTFUL') > 0 ? ['`semrec matches` lists the doubtful ones, for you to accept or reject.'] : []),
  ];
}

function gainLines({ gains: { items, describedItems, properties }, example }: Result): string[] {
  if (properties.length === 0) return [];
  const indented = (lines: string[]) => (lines.length > 0 ? lines : ['Nothing.']).map((line) => `  ${line}`);
  return [
    `Items with fetched facts: ${number(describedItems)} of ${number(items)}.`,
    ...properties
      .slice(0, LISTED)
      .map((gained) => `  ${gained.label}: ${counted(gained.facts, 'fact')} on ${counted(gained.items, 'item')}`),
    ...(example
      ? [`Like ${example.item.label}, before:`, ...indented(example.before), 'And now:', ...indented(example.after)]
      : []),
  ];
}

export function summaryLines(result: Result): string[] {
  const { fetched, fromCache, empty, postponed, evicted, linksKept, failureCount, matches } = result;
  if (fetched + fromCache + postponed + failureCount + matches.length === 0) {
    return ['There was nothing to look up. Link items or users with owl:sameAs, or try --match dbpedia.'];
  }
  return [
    `Fetched ${counted(fetched, 'document')}, and took ${fromCache.toLocaleString('en')} from the cache.`,
    ...(empty > 0
      ? [
          `Of those, ${empty.toLocaleString('en')} had no facts about what was asked; \`semrec cache list\` shows which.`,
        ]
      : []),
    ...(linksKept > 0 ? [`Kept ${counted(linksKept, 'fact')} on paths from interests to items.`] : []),
    ...(postponed > 0 ? [`The budget left ${counted(postponed, 'document')} unasked. Run this again to go on.`] : []),
    ...(evicted > 0
      ? [`The cache is full, and dropped ${counted(evicted, 'document')}. Raise the setting cacheMegabytes.`]
      : []),
    ...matchLines(result),
    ...gainLines(result),
    ...failureLines(result),
  ];
}
