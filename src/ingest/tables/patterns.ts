import type { ColumnMapping, Condition } from '../../knowledge/definitions/mapping.js';
import { foldedName } from '../../knowledge/rdf/ids.js';
import { positionOf } from '../readers/table.js';

// The three small notations of mappings: wildcards, conditions and templates.

type Cells = readonly string[];

/** What the one `*` stands for, or for a pattern without one the empty text. Undefined where it does not match. */
export function wildcardIn(pattern: string, text: string): string | undefined {
  const [start, end] = pattern.toLowerCase().split('*') as [string, string?];
  const lower = text.toLowerCase();
  if (end === undefined) return lower === start ? '' : undefined;
  const isMatch =
    lower.length >= Math.max(1, start.length + end.length) && lower.startsWith(start) && lower.endsWith(end);
  return isMatch ? text.slice(start.length, text.length - end.length) : undefined;
}

/** Finds a column's mapping by its own name, or else by the first wildcard that matches it. */
export function columnFor(columns: Readonly<Record<string, ColumnMapping>>, name: string): ColumnMapping | undefined {
  const entries = Object.entries(columns);
  const own = entries.find(([other]) => foldedName(other) === foldedName(name));
  if (own) return own[1];
  for (const [pattern, column] of entries) {
    const text = wildcardIn(pattern, name);
    if (text !== undefined) return { ...column, property: column.property?.replace('*', () => text) };
  }
  return undefined;
}

/** A condition needs its first column in the file. The others count only where the file has them. */
export const applicable = (header: Cells, conditions: readonly Condition[] = []): Condition[] =>
  conditions.filter((condition) => positionOf(header, Object.keys(condition)[0]) >= 0);

/** Whether any of them holds in a row. */
export function conditionTest(header: Cells, conditions?: readonly Condition[]): (cells: Cells) => boolean {
  const tests = applicable(header, conditions).map((condition) =>
    Object.entries(condition)
      .map(([name, texts]) => ({ position: positionOf(header, name), texts }))
      .filter(({ position }) => position >= 0),
  );
  return (cells) =>
    tests.some((all) =>
      all.every(({ position, texts }) => texts.some((text) => wildcardIn(text, cells[position] ?? '') !== undefined)),
    );
}

/** Fills a template such as `{Title} - {Size}` from a row. An empty cell takes the text before it away too. */
export function templateReader(template: string, readerOf: (name: string) => (cells: Cells) => string) {
  const parts = Array.from(template.matchAll(/([^{]*)\{([^}]*)\}/g), ([, before, name]) => ({
    before,
    read: readerOf(name),
  }));
  return (cells: Cells): string =>
    parts.reduce((text, { before, read }) => (read(cells) ? text + before + read(cells) : text), '');
}
