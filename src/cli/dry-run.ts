import { sum } from '../common/collections.js';
import { Mutex } from '../common/scheduling/mutex.js';
import { planImport } from '../ingest/importing/importer.js';
import { notesOnAccess } from '../ingest/importing/plan-notes.js';
import { noting, type Reading } from '../ingest/importing/readings.js';
import {
  LISTED_REASONS,
  type ImportOptions,
  type ImportPart,
  type ImportPlan,
} from '../knowledge/definitions/import.js';
import { familyOf, type ColumnMapping, type Mapping, type TableMapping } from '../knowledge/definitions/mapping.js';
import { GraphIndex } from '../knowledge/index/graph-index.js';
import { mappingFile, writeMapping } from './mappings.js';
import type { KnowledgeBase } from './remote.js';
import { counted, print } from './terminal.js';

function columnWords({ id, label, variantOf }: Mapping, name: string, column: ColumnMapping): string {
  const { type = 'empty', unit, split, property, role } = column;
  const parts = [
    type + (unit ? ` in ${unit}` : ''),
    split && `split at "${split}"`,
    property && `as ${property}`,
    id?.includes(name) && 'the id',
    label === name && 'the label',
    variantOf === name && 'the product',
    role?.toLowerCase(),
  ];
  return parts.filter(Boolean).join(', ');
}

function mappingLines(file: string, mapping: TableMapping): string[] {
  const rows =
    mapping.as === 'feedback'
      ? Object.entries(mapping.columns).flatMap(([role, names]) =>
          names.length > 0 ? [[role, names.join(', or else ')]] : [],
        )
      : Object.entries(mapping.columns).map(([name, column]) => [name, columnWords(mapping, name, column)]);
  const width = Math.max(...rows.map(([name]) => name.length));
  const ofClass = mapping.as !== 'feedback' && mapping.class ? ` of the class ${mapping.class}` : '';
  return [
    `${file} is read as ${mapping.as}${ofClass}:`,
    ...rows.map(([name, words]) => `  ${name.padEnd(width)}  ${words}`),
  ];
}

/** What a plan adds, in words that follow "Added" or "Would add". */
export const additions = ({ addedFacts, addedFeedback }: ImportPlan): string =>
  `${counted(addedFacts, 'fact')} and ${counted(addedFeedback, 'feedback event')}`;

export function skipLines(verb: string, { skipped, skipReasons }: ImportPlan): string[] {
  const listed = skipReasons.slice(0, LISTED_REASONS).map((reason) => `  ${reason}`);
  const heading = `${verb} ${skipped.toLocaleString('en')}${skipped > listed.length ? ', among them' : ''}:`;
  return skipped > 0 ? [heading, ...listed] : [];
}

async function showMappings(readings: readonly Reading[], data: string): Promise<void> {
  for (const { name, source, mapping, whole } of readings) {
    if (!mapping || !whole) continue;
    const path = mappingFile(data, source, familyOf(mapping));
    await writeMapping(path, whole);
    print([...mappingLines(name, mapping), `To change that, edit ${path}. Imports of this source use it.`]);
  }
}

/** Shows the import's plan, and stores nothing but mappings to edit. Without `base`, there is no knowledge base yet. */
export async function dryRun(
  parts: AsyncIterable<ImportPart>,
  options: ImportOptions,
  data: string,
  base?: KnowledgeBase,
): Promise<void> {
  const readings: Reading[] = [];
  const noted = noting(parts, readings);
  const planning =
    base?.planImport(noted, options) ?? planImport({ index: new GraphIndex(), mutex: new Mutex() }, noted, options);
  // Where the import would be refused, a mapping is often the remedy.
  const plan = await planning.finally(() => showMappings(readings, data));
  const found = Object.entries({ facts: 'fact', events: 'feedback event', rows: 'row' }).flatMap(([kind, noun]) => {
    const count = sum(readings.map(({ counts }) => counts[kind as keyof typeof counts]));
    return count > 0 ? counted(count, noun) : [];
  });
  print([
    `It would add ${additions(plan)}${plan.removed > 0 ? `, and remove ${counted(plan.removed, 'older statement')}` : ''}.`,
    ...skipLines('It would skip', plan),
    ...plan.notes,
    ...notesOnAccess(plan).map(({ message }) => message),
    `Read ${found.join(', ') || 'nothing'}. Nothing was imported.`,
  ]);
}
