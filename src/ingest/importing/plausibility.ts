import { badInput, quoted } from '../../common/errors.js';
import { advised, inTerminal, remark, type Remark } from '../../common/remarks.js';
import type { ImportOptions } from '../../knowledge/definitions/import.js';
import { option } from '../../knowledge/definitions/remedies.js';
import { WRITTEN_SOURCES } from '../../knowledge/definitions/source.js';
import type { Graph } from '../../knowledge/index/graph.js';
import type { Node } from '../../knowledge/index/tables/dictionary.js';
import type { Row } from '../../knowledge/index/tables/row-index.js';
import { foldedName } from '../../knowledge/rdf/ids.js';
import { HEARSAY_LABEL, rdf } from '../../knowledge/rdf/vocabulary.js';
import type { Stage } from './stage.js';

// Imports that are well formed, and all the same hardly what was meant.

/** What one file has brought. */
export interface FileYield {
  readonly name: string;
  isEmpty: boolean;
  /** That its table of feedback names. */
  items: readonly Node[];
}

/** An item of the catalogue as it will be, where classes decide what is in that. */
function someItem(
  { tables, items, classes }: Graph,
  stage: Stage,
  { itemClasses = [] }: ImportOptions,
): Node | undefined {
  if (classes.areSet && items.size > 0) return items.bits.array()[0];
  const named = [
    ...stage.tables.settings.itemClasses,
    ...tables.settings.itemClasses,
    ...itemClasses.map((id) => stage.prefixes.ids.term(id, 'resource')),
  ];
  const type = tables.vocabulary(rdf('type'));
  return tables
    .vocabulary(...named)
    .flatMap((node) => stage.tables.facts.subjects(node, type))
    .at(0);
}

function checkMatchesCatalogue(graph: Graph, stage: Stage, options: ImportOptions, { name, items }: FileYield): void {
  const { bySubject, byObject, predicate } = stage.tables.facts;
  const describes = (fact: Row) => graph.terms.term(predicate.get(fact)) !== HEARSAY_LABEL;
  const isKnown = (item: Node) =>
    graph.tables.mentions(item) || byObject.count(item) > 0 || bySubject.some(item, describes);
  const example = items.length === 0 || items.some(isKnown) ? undefined : someItem(graph, stage, options);
  if (example === undefined) return;
  const [theirs, ours] = [items[0], example].map((node) => quoted(graph.ids.idOf(node, 'item')));
  throw badInput(
    advised(
      `${name}: none of its items is in the catalogue. It has ids such as ${theirs}, and the catalogue such as ${ours}`,
      remark`. Choose another column with ${option('columns.item')}, or add ${option('force')} if their catalogue is yet to come.`,
    ),
  );
}

/** A nightly file with the date in its name is a new source each night, and leaves yesterday's items on offer. */
function notesOnReplacing(
  { tables: { settings, bookkeeping } }: Graph,
  stage: Stage,
  { force }: ImportOptions,
): (Remark | string)[] {
  const sources = [...bookkeeping.section('source').keys()];
  const columnsOf = (from: typeof settings, source: string) =>
    Object.keys(from.mappingOf(source)?.columns ?? {})
      .map(foldedName)
      .sort()
      .join();
  const fresh = [...stage.generations.keys()].filter((one) => !sources.includes(one) && !WRITTEN_SOURCES.includes(one));
  return fresh.map((source) => {
    const columns = columnsOf(stage.tables.settings, source);
    const isAlike = (other: string) =>
      !stage.generations.has(other) &&
      columnsOf(settings, other) === columns &&
      settings.mappingOf(other)?.class === stage.tables.settings.mappingOf(source)?.class;
    const twin = columns ? sources.findLast(isAlike) : undefined;
    const nothing = remark`${option('replace')} replaces nothing, since there is no source ${quoted(source)} yet`;
    if (twin !== undefined && !force)
      throw badInput(
        advised(
          nothing,
          remark`. To replace ${quoted(twin)}, which has the same columns, add ${option('source', twin)}. To keep both, add ${option('force')}.`,
        ),
      );
    const other = sources.at(-1);
    const advice = other === undefined ? '' : remark`; ${option('source')} names another, such as ${quoted(other)}`;
    return remark`${nothing}${inTerminal(advice)}.`;
  });
}

/** Refuses an import that looks like a mistake, unless it is forced, and gives what there is to remark. */
export function checkPlausible(
  graph: Graph,
  stage: Stage,
  options: ImportOptions,
  files: readonly FileYield[],
): (Remark | string)[] {
  const empty = files.filter(({ isEmpty }) => isEmpty);
  if (!options.force) {
    // An empty file is how a source is deleted.
    if (empty.length > 0 && !options.replace)
      throw badInput(
        advised(
          `${empty[0].name}: found no facts, rows or events in it`,
          remark`. Add ${option('force')} if that is as it should be.`,
        ),
      );
    for (const file of files) checkMatchesCatalogue(graph, stage, options, file);
  }
  return [
    ...empty.map(({ name }) => `${name}: found no statements in it.`),
    ...(options.replace ? notesOnReplacing(graph, stage, options) : []),
  ];
}
