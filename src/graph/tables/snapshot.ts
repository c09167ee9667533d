import { FEEDBACK_KINDS } from '../../model/feedback.js';
import type { Setting } from '../../model/settings.js';
import type { Term } from '../../rdf/term.js';
import type { QuadTable } from './quad-table.js';
import { Tables } from './tables.js';

/** The tables as plain data, which another thread can be given. Rows lie one after the other. */
export interface Snapshot {
  readonly terms: readonly Term[];
  readonly settings: readonly Setting[];
  readonly facts: Float64Array<ArrayBuffer>;
  readonly events: Float64Array<ArrayBuffer>;
}

function packed(table: QuadTable, extra: readonly { get(row: number): number }[]): Float64Array<ArrayBuffer> {
  const columns = [table.subject, table.predicate, table.object, table.graph, table.generation, ...extra];
  const cells = new Float64Array(table.size * columns.length);
  let next = 0;
  for (const row of table.rows()) for (const column of columns) cells[next++] = column.get(row);
  return cells;
}

export function snapshotOf({ terms, settings, facts, events }: Tables): Snapshot {
  return {
    terms: terms.all,
    settings: [...settings.all()],
    facts: packed(facts, []),
    events: packed(events, [events.value, events.at, events.context, events.id]),
  };
}

export function tablesOf({ terms, settings, facts, events }: Snapshot): Tables {
  const tables = new Tables();
  for (const term of terms) tables.terms.intern(term);
  for (const setting of settings) tables.settings.set(setting);
  for (let n = 0; n < facts.length; n += 5)
    tables.facts.addNodes(facts[n], facts[n + 1], facts[n + 2], facts[n + 3], facts[n + 4]);
  for (let n = 0; n < events.length; n += 9) {
    const details = { value: events[n + 5], at: events[n + 6], context: events[n + 7], id: events[n + 8] };
    tables.events.addNodes(
      events[n],
      FEEDBACK_KINDS[events[n + 1]],
      events[n + 2],
      events[n + 3],
      events[n + 4],
      details,
    );
  }
  return tables;
}
