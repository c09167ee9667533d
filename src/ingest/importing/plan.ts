import { inTurn } from '../../common/collections.js';
import { badInput } from '../../common/errors.js';
import { countWhere, forEach, type Work } from '../../common/scheduling/pacing.js';
import { DIRECT, type Change, type StoredQuad } from '../../knowledge/definitions/change.js';
import type { ImportOptions, ImportPlan } from '../../knowledge/definitions/import.js';
import { MAPPING_SECTIONS } from '../../knowledge/definitions/settings/settings.js';
import { isEnrichment, WRITTEN_SOURCES } from '../../knowledge/definitions/source.js';
import type { GraphIndex } from '../../knowledge/index/graph-index.js';
import type { QuadTable } from '../../knowledge/index/tables/quad-table.js';
import type { Row } from '../../knowledge/index/tables/row-index.js';
import { usualSpelling } from '../../knowledge/rdf/vocabulary.js';
import { consequencesOf, type Consequences } from '../../knowledge/rules/reasoner.js';
import type { Publication } from '../../knowledge/store/record.js';
import { checkDomainsInUse } from '../../knowledge/writing/domains.js';
import { Draft } from '../../knowledge/writing/draft.js';
import { Aftermath } from './aftermath.js';
import { overruleHolds } from './choices.js';
import { changesIn, disclosureIn, heldBackIn, releasedIn } from './effects.js';
import { overridesOf } from './overrides.js';
import { Reconciliation, type LeftOut, type Outcome } from './reconciliation.js';
import type { Stage } from './stage.js';

/** All that publishing a stage does to the present state, worked out without doing any of it. */
export interface Plan {
  readonly outcomes: readonly Outcome[];
  /** What is written beside the staged generations, the settings included. */
  readonly direct: Change;
  readonly consequences: Consequences;
  readonly publication: Publication;
  readonly leftOut: LeftOut;
  /** The same, as the admin is told it. */
  readonly effects: Omit<ImportPlan, 'skipped' | 'skipReasons' | 'notes'>;
}

export const quadsAt = (table: QuadTable, rows: Iterable<Row>): Iterable<StoredQuad> => ({
  *[Symbol.iterator]() {
    for (const row of rows) yield table.quadAt(row);
  },
});

const accepted = ({ staged, rejected }: Outcome): Iterable<Row> => ({
  *[Symbol.iterator]() {
    for (const row of staged.rows()) if (!rejected.has(row)) yield row;
  },
});

export const changeBy = (outcome: Outcome): Change => ({
  remove: quadsAt(outcome.present, inTurn(outcome.superseded, outcome.replaced)),
  add: quadsAt(outcome.staged, accepted(outcome)),
});

export const together = (...changes: Change[]): Change => ({
  remove: inTurn(...changes.map(({ remove }) => remove)),
  add: inTurn(...changes.map(({ add }) => add)),
});

const countNew = (outcome: Outcome) =>
  countWhere(
    accepted(outcome),
    (row) => outcome.replaced.length === 0 || !outcome.present.findRowOf(outcome.staged, row),
  );

function* countGone({ present, staged, replaced, superseded }: Outcome): Work<number> {
  return superseded.size + (yield* countWhere(replaced, (row) => !staged.findRowOf(present, row)));
}

/** The first item class ends the rule that everything with feedback is an item, so a slip in it would empty the catalogue. */
function checkFirstClasses(index: GraphIndex, stage: Stage, { itemClasses = [] }: ImportOptions): void {
  if (itemClasses.length === 0 || index.tables.settings.itemClasses.length > 0) return;
  const nodes = itemClasses.flatMap((id) => index.tables.vocabulary(stage.prefixes.ids.term(id, 'resource')));
  if (nodes.some((node) => stage.tables.mentions(node) || index.tables.mentions(node)) || index.graph.items.size === 0)
    return;
  throw badInput(`Nothing has the class ${itemClasses.join(' or ')}, so setting it would leave no items.`);
}

function settingsOf(
  index: GraphIndex,
  stage: Stage,
  { itemClasses = [], userClasses = [] }: ImportOptions,
  used: ReadonlySet<number>,
): Draft {
  const draft = new Draft(index);
  for (const { section, key, value } of stage.tables.entries()) {
    const isOutdated = section === 'erased' && Number(index.tables.entriesIn(section).get(key)) > Number(value);
    if (!isOutdated) draft.set(section, key, value);
  }
  const classIri = (id: string) => usualSpelling(stage.prefixes.ids.term(id, 'resource'));
  for (const id of itemClasses) draft.set('itemClass', classIri(id), '');
  for (const id of userClasses) draft.set('userClass', classIri(id), '');
  for (const [source, generation] of stage.generations) {
    if (WRITTEN_SOURCES.includes(source) || isEnrichment(source)) continue;
    const isEmptied = stage.replaces && !used.has(generation);
    draft.set('source', source, isEmptied ? undefined : '');
    if (isEmptied) for (const section of Object.values(MAPPING_SECTIONS)) draft.set(section, source, undefined);
  }
  stage.prefixes.writeTo(draft);
  checkDomainsInUse(draft);
  return draft;
}

/** Works out what publishing a stage would do, and throws where it is refused. Nothing may write meanwhile. */
export function* planOf(index: GraphIndex, stage: Stage, options: ImportOptions): Work<Plan> {
  checkFirstClasses(index, stage, options);
  const reconciliation = yield* new Reconciliation(index, stage).compare();
  if (stage.replaces && !options.force) yield* reconciliation.checkLosses();
  const { facts, events, leftOut } = reconciliation;

  const retired = new Set<number>();
  const used = new Set<number>();
  for (const outcome of [facts, events]) {
    yield* forEach(outcome.replaced, (row) => retired.add(outcome.present.generation.get(row)));
    yield* forEach(accepted(outcome), (row) => used.add(outcome.staged.generation.get(row)));
  }
  retired.delete(DIRECT);
  const draft = settingsOf(index, stage, options, used);
  overruleHolds(draft, stage, options);
  const direct = together(draft.finish().change, yield* overridesOf(index.graph, stage, reconciliation));
  const consequences = yield* consequencesOf(index.tables, together(direct, changeBy(facts)));
  const aftermath = yield* Aftermath.of(index.graph, stage, reconciliation, direct);
  return {
    outcomes: [facts, events],
    direct,
    consequences,
    publication: { publish: [...used], retire: [...retired] },
    leftOut,
    effects: {
      addedFacts: yield* countNew(facts),
      addedFeedback: yield* countNew(events),
      removed: (yield* countGone(facts)) + (yield* countGone(events)),
      changes: yield* changesIn(aftermath),
      heldBack: yield* heldBackIn(aftermath),
      released: yield* releasedIn(aftermath),
      ...(yield* disclosureIn(aftermath)),
    },
  };
}
