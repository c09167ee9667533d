import { sum } from '../../common/collections.js';
import { placed, quoted } from '../../common/errors.js';
import { remark, worded, type Remark } from '../../common/remarks.js';
import { countWhere, paced } from '../../common/scheduling/pacing.js';
import {
  KEPT_REASONS,
  type ImportOptions,
  type ImportPart,
  type ImportPlan,
  type ImportSummary,
} from '../../knowledge/definitions/import.js';
import { familyOf, type TableMapping } from '../../knowledge/definitions/mapping.js';
import { MAPPING_SECTIONS } from '../../knowledge/definitions/settings/settings.js';
import { classAndSubclasses } from '../../knowledge/index/catalogue/item-classes.js';
import type { GraphIndex } from '../../knowledge/index/graph-index.js';
import type { Graph } from '../../knowledge/index/graph.js';
import { ratingScaleOf } from '../../knowledge/index/interactions/scales.js';
import type { Tables } from '../../knowledge/index/tables/tables.js';
import { rdf } from '../../knowledge/rdf/vocabulary.js';
import type { Stamp } from '../../knowledge/store/journal.js';
import { scaleCheck } from '../../knowledge/writing/feedback.js';
import type { Writer } from '../../knowledge/writing/writer.js';
import { censusOf, commonestClasses } from './census.js';
import { checkPublishesNothing, markHolds, stagePublications } from './choices.js';
import { dataIn } from './data-only.js';
import { notesOnAccess } from './plan-notes.js';
import { planOf, type Plan } from './plan.js';
import { checkPlausible, type FileYield } from './plausibility.js';
import { publish } from './publication.js';
import type { LeftOut } from './reconciliation.js';
import { addInterest, RowWriter } from './row-writer.js';
import { nowhere, Stage } from './stage.js';

interface Remarks {
  skipped: number;
  readonly skipReasons: string[];
  readonly notes: (Remark | string)[];
  readonly files: FileYield[];
  /** Those of the files, without the ones that an export names. */
  readonly sources: string[];
}

async function fill(stage: Stage, index: GraphIndex, parts: AsyncIterable<ImportPart>): Promise<Remarks> {
  const remarks: Remarks = { skipped: 0, skipReasons: [], notes: [], files: [], sources: [] };
  let file: FileYield = { name: '', isEmpty: true, items: [] };
  let table: RowWriter | undefined;
  let lastMapping: TableMapping | undefined;
  const note = (said: Remark | string) => void remarks.notes.push(remark`${file.name}: ${said}.`);
  const each = <T>(all: readonly T[], add: (one: T) => void) => {
    file.isEmpty &&= all.length === 0;
    all.forEach(add);
  };
  async function take(part: ImportPart): Promise<void> {
    switch (part.type) {
      case 'file':
        remarks.files.push((file = { name: part.name, isEmpty: true, items: [] }));
        remarks.sources.push(part.source);
        return stage.beginFile(part.source);
      case 'rdf':
        each(part.prefixes, ([name, namespace]) => stage.prefixes.offer(name, namespace));
        return each(part.quads, (quad) => stage.addQuad(quad));
      case 'feedback':
        return each(part.events, (event) => stage.addRow(event));
      case 'cancellations': {
        file.isEmpty = false;
        const unknown = await paced(stage.cancel(part.cancellations));
        return unknown > 0 ? note(`cancelled orders whose purchases are not known: ${unknown}`) : undefined;
      }
      case 'mapping': {
        const { mapping, whole } = part;
        table = mapping.as === 'feedback' ? undefined : new RowWriter(stage, mapping, index.tables);
        lastMapping = mapping;
        table?.notes.forEach(note);
        const section = MAPPING_SECTIONS[familyOf(whole)];
        return stage.tables.settings.set({ section, key: stage.source, value: JSON.stringify(whole) });
      }
      case 'joins':
        file.isEmpty = false;
        return;
      case 'labels':
        return part.labels.forEach(([item, label]) => stage.addSpareLabel(item, label));
      case 'rows':
        return each(part.rows, (row) => table?.add(row));
      case 'interests':
        return each(part.interests, (interest) => addInterest(stage, interest));
      case 'rules':
        file.isEmpty = false;
        note(`its rules are now the set ${quoted(stage.source)}; an empty file of that name removes it`);
        return stage.addRules(part.swrl);
      case 'note':
        return note(part.note);
      case 'skipped':
        if (++remarks.skipped <= KEPT_REASONS) remarks.skipReasons.push(part.reason);
    }
  }
  async function endFile(): Promise<void> {
    table?.finish();
    table = undefined;
    await paced(stage.amendOrders(index, lastMapping));
    file.items = await paced(stage.endFile());
  }
  const inFile = (error: unknown) => Promise.reject(placed(file.name, error) as Error);
  for await (const part of parts) {
    if (part.type === 'file') await endFile().catch(inFile);
    await take(part).catch(inFile);
    await stage.keepUp();
  }
  await endFile().catch(inFile);
  if (stage.repeatedRows > 0) {
    remarks.notes.push(
      `Rows replaced by a later one with the same id, or the same user, item and time: ${stage.repeatedRows}.`,
    );
  }
  return remarks;
}

async function notesOnTimes(stage: Stage): Promise<string[]> {
  const { events } = stage.tables;
  const farAhead = await paced(countWhere(events.rows(), (row) => events.isFarAhead(row)));
  return farAhead > 0 ? [`Events dated over a day ahead, which count as having no time: ${farAhead}.`] : [];
}

function emptyClasses({ tables, ids }: Graph, classes: readonly string[]): string[] {
  const type = tables.vocabulary(rdf('type'));
  const isEmpty = (id: string) =>
    ![...classAndSubclasses(tables, ids.term(id, 'resource'))].some((node) => tables.facts.to(node, type).length > 0);
  return classes.filter(isEmpty).map((id) => `The class ${id} has no instances.`);
}

/** Every rating's meaning rests on it, so a scale that was guessed is not left unsaid. */
function notesOnScale(tables: Tables): string[] {
  const { settings, events } = tables;
  if (settings.get('ratingScale') || settings.domains.some(({ ratingScale }) => ratingScale)) return [];
  const { min, max } = ratingScaleOf(tables);
  const strays = [...events.ratings.keys()].filter((rating) => rating < min || rating > max);
  return min < max
    ? [
        `Ratings are read on a scale of ${min} to ${max}; the setting ratingScale says otherwise.`,
        ...(strays.length > 0
          ? [`Ratings off that scale count as its nearest end: ${strays.slice(0, 5).join(', ')}.`]
          : []),
      ]
    : [];
}

function skipsOf({ erased, merged, removedFeedback, deletedItems }: LeftOut): { count: number; reasons: string[] } {
  const examples = deletedItems.slice(0, 5).map(quoted).join(', ');
  const skips = Object.entries({
    'statements of deleted users': erased,
    'statements of users who were merged into others': merged,
    'feedback that was removed': removedFeedback,
    [`deleted items, such as ${examples}, which stay away until they are upserted`]: deletedItems.length,
  }).filter(([, count]) => count > 0);
  return { count: sum(skips.map(([, count]) => count)), reasons: skips.map(([what, count]) => `${what}: ${count}`) };
}

/** Reads all the parts into a stage. It throws where they are bad, or hardly what was meant. */
async function prepare(
  index: GraphIndex,
  stage: Stage,
  parts: AsyncIterable<ImportPart>,
  options: ImportOptions,
): Promise<Remarks> {
  const remarks = await fill(stage, index, options.dataOnly ? dataIn(parts, options, index) : parts);
  remarks.notes.push(...checkPlausible(index.graph, stage, options, remarks.files));
  stagePublications(stage, index.tables, options);
  if (options.dataOnly) checkPublishesNothing(stage.tables, index.tables.settings);
  await paced(markHolds(stage, remarks.sources));
  await stage.finish();
  if (stage.outdated.size > 0)
    remarks.notes.push(`Earlier lines and cancellations that these orders no longer have: ${stage.outdated.size}.`);
  remarks.notes.push(...(await notesOnTimes(stage)));
  return remarks;
}

function reportOf(
  { effects, leftOut }: Plan,
  stage: Stage,
  { skipped, skipReasons, notes }: Remarks,
  { inPlainWords }: ImportOptions,
): ImportPlan {
  const skips = skipsOf(leftOut);
  return {
    ...effects,
    skipped: skipped + skips.count,
    skipReasons: [...skips.reasons, ...skipReasons],
    notes: [...notes, ...stage.prefixes.refusals.values()].map((note) => worded(note, inPlainWords)),
  };
}

/** What `runImport` would do now, by the same steps short of writing. It throws where that would. */
export async function planImport(
  { index, mutex }: Pick<Writer, 'index' | 'mutex'>,
  parts: AsyncIterable<ImportPart>,
  options: ImportOptions,
): Promise<ImportPlan> {
  const stage = new Stage(nowhere(), index.tables, options.replace ?? false, scaleCheck(index), Date.now());
  const remarks = await prepare(index, stage, parts, options);
  return reportOf(await mutex.take(() => paced(planOf(index, stage, options))), stage, remarks, options);
}

/** All of it or nothing. Other writes go on until the moment of publishing; other imports must wait. */
export async function runImport(
  writer: Writer,
  parts: AsyncIterable<ImportPart>,
  options: ImportOptions,
  stamp: Stamp = {},
): Promise<ImportSummary> {
  // What cannot be published is refused before it is read.
  writer.timeOf(stamp);
  const { index, record } = writer;
  const now = stamp.logged?.time ?? Date.now();
  const stage = new Stage(record, index.tables, options.replace ?? false, scaleCheck(index), now);
  try {
    const remarks = await prepare(index, stage, parts, options);
    const hasRatings = stage.tables.events.ratingCount > 0;
    const plan = await writer.mutex.take(async () => {
      const planned = await paced(planOf(index, stage, options));
      await publish(writer, stage, planned, stamp);
      return planned;
    });
    await record.sweep(plan.publication.retire);
    const { graph } = index;
    const report = reportOf(plan, stage, remarks, options);
    return {
      ...report,
      notes: [
        ...report.notes,
        ...notesOnAccess(report).map((note) => worded(note, options.inPlainWords)),
        ...(hasRatings ? notesOnScale(graph.tables) : []),
        ...emptyClasses(graph, [options.itemClasses ?? [], options.userClasses ?? []].flat()),
      ],
      ...(await paced(censusOf(graph))),
      commonestClasses: graph.items.size === 0 ? commonestClasses(graph) : [],
    };
  } finally {
    await stage.discard();
  }
}
