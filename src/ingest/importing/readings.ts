import type { ImportPart } from '../../knowledge/definitions/import.js';
import type { TableMapping } from '../../knowledge/definitions/mapping.js';
import type { Value } from '../../knowledge/rdf/term.js';

/** How one file is read. */
export interface Reading {
  readonly name: string;
  readonly source: string;
  readonly counts: Record<'facts' | 'events' | 'rows', number>;
  /** For a table: the mapping of its own columns, and that of its whole source. */
  mapping?: TableMapping;
  whole?: TableMapping;
  /** The first few rows, events or facts as they were read, under a header. */
  readonly sample: string[][];
}

export const SAMPLE_ROWS = 5;

function contentOf(
  part: ImportPart,
  mapping?: TableMapping,
): { kind: keyof Reading['counts']; count: number; header: string[]; rows: unknown[][] } | undefined {
  const some = <T>(all: readonly T[], cellsOf: (one: T) => unknown[]) => ({
    count: all.length,
    rows: all.slice(0, SAMPLE_ROWS).map(cellsOf),
  });
  switch (part.type) {
    case 'rdf':
      return {
        kind: 'facts',
        header: ['subject', 'predicate', 'object'],
        ...some(part.quads, ({ subject, predicate, object }) => [subject, predicate, object]),
      };
    case 'feedback':
      return {
        kind: 'events',
        header: ['user', 'item', 'kind', 'value', 'at'],
        ...some(part.events, ({ user, item, kind, value, at }) => [
          user,
          item,
          kind,
          value,
          at && new Date(at).toISOString(),
        ]),
      };
    case 'interests':
      return {
        kind: 'rows',
        header: ['user', 'topic', 'weight', 'context'],
        ...some(part.interests, ({ user, topic, weight, context }) => [user, topic, weight, context]),
      };
    case 'rows':
      return {
        kind: 'rows',
        header: ['id', 'label', ...Object.keys(mapping?.columns ?? {})],
        ...some(part.rows, ({ id, label, cells }) => [id, label, ...cells.map((values) => values.join(' · '))]),
      };
    default:
      return undefined;
  }
}

/** Passes the parts on, and adds to `readings` how each file was read. */
export async function* noting(parts: AsyncIterable<ImportPart>, readings: Reading[]): AsyncGenerator<ImportPart> {
  for await (const part of parts) {
    if (part.type === 'file')
      readings.push({ name: part.name, source: part.source, counts: { facts: 0, events: 0, rows: 0 }, sample: [] });
    const reading = readings[readings.length - 1];
    if (part.type === 'mapping') {
      reading.mapping = part.mapping;
      reading.whole = part.whole;
    }
    const content = contentOf(part, reading.mapping);
    if (content) {
      reading.counts[content.kind] += content.count;
      if (reading.sample.length === 0) reading.sample.push(content.header);
      for (const row of content.rows.slice(0, 1 + SAMPLE_ROWS - reading.sample.length))
        reading.sample.push(row.map((cell) => String((cell as Value | undefined) ?? '')));
    }
    yield part;
  }
}
