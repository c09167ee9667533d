import { inTurn, sum } from '../../common/collections.js';
import { forEach, paced, type Work } from '../../common/scheduling/pacing.js';
import { DIRECT, type Change } from '../../knowledge/definitions/change.js';
import { settingOf, SETTINGS_GRAPH } from '../../knowledge/definitions/settings/quads.js';
import { INDEXED_SECTIONS, MAX_INCREMENTAL } from '../../knowledge/index/graph-index.js';
import { BitSet } from '../../knowledge/index/tables/bit-set.js';
import { Tables } from '../../knowledge/index/tables/tables.js';
import type { Stamp } from '../../knowledge/store/journal.js';
import { follow, revisionOf } from '../../knowledge/writing/revision.js';
import type { Writer } from '../../knowledge/writing/writer.js';
import { changeBy, quadsAt, together, type Plan } from './plan.js';
import type { Outcome } from './reconciliation.js';
import type { Stage } from './stage.js';

/** The staged tables become the next ones, by taking in what stays of the present. That spares a copy of a large import. */
function* merged(present: Tables, stage: Stage, outcomes: readonly Outcome[], { remove, add }: Change): Work<Tables> {
  const next = new Tables(present.terms, stage.tables.facts, stage.tables.events);
  for (const { present: table, staged, rejected, replaced, superseded } of outcomes) {
    const gone = new BitSet(inTurn(replaced, superseded));
    yield* forEach(rejected, (row) => staged.remove(row));
    yield* forEach(table.rows(), (row) => gone.has(row) || staged.copy(table, row));
  }
  for (const setting of present.entries()) next.setEntry(setting);
  yield* forEach(remove, (quad) => next.remove(quad));
  yield* forEach(add, (quad) => next.add(quad));
  return next;
}

/** What the record must lose beside the retired generations. */
const leftovers = ({ present, staged, superseded, replaced, rejected }: Outcome) =>
  inTurn(
    quadsAt(present, superseded),
    quadsAt(
      present,
      replaced.filter((row) => present.generation.get(row) === DIRECT),
    ),
    quadsAt(staged, rejected),
  );

/** Carries out a plan: on the record by one atomic write, and then on the index. Needs the turn in which it was made. */
export async function publish(writer: Writer, stage: Stage, plan: Plan, stamp: Stamp): Promise<void> {
  const { outcomes, direct, effects, consequences, publication } = plan;
  await writer.record.commit(
    { remove: inTurn(direct.remove, ...outcomes.map(leftovers)), add: direct.add },
    publication,
    writer.journal.notesOf(stamp, writer.timeOf(stamp), {
      result: { added: effects.addedFacts + effects.addedFeedback, removed: effects.removed },
    }),
  );

  const size = sum(outcomes.map(({ staged, replaced, superseded }) => staged.size + replaced.length + superseded.size));
  const changesReading = [...direct.add].some(
    (quad) => quad.graph === SETTINGS_GRAPH && INDEXED_SECTIONS.includes(settingOf(quad).section),
  );
  if (size > MAX_INCREMENTAL || changesReading) {
    const next = await paced(merged(writer.index.tables, stage, outcomes, together(direct, consequences)));
    await paced(writer.index.switchTo(next));
    await writer.publish();
  } else {
    const revision = revisionOf(together(direct, ...outcomes.map(changeBy)), consequences);
    follow(writer.index, revision);
    await writer.publish([revision]);
  }
}
