import { atOnce } from '../../common/scheduling/pacing.js';
import type { Change, StoredQuad, WriteResult } from '../definitions/change.js';
import type { Command } from '../definitions/command.js';
import type { GraphIndex } from '../index/graph-index.js';
import { consequencesOf } from '../rules/reasoner.js';
import { Draft } from './draft.js';
import { plan } from './plan.js';
import { follow, revisionOf, type Revision } from './revision.js';

const keyOf = ({ subject, predicate, object, graph, generation }: StoredQuad) =>
  `${generation} ${graph} ${subject} ${predicate} ${object}`;

/** Commands that are each planned on the index as those before would leave it. It needs the writer's turn. */
export class Transaction {
  /** One for each command. */
  readonly revisions: Revision[] = [];
  readonly #changes: Change[] = [];
  #applied = 0;

  constructor(private readonly index: GraphIndex) {}

  /** It throws where the command is refused. */
  add(command: Command, time: number): WriteResult {
    this.apply();
    const draft = new Draft(this.index);
    plan(draft, command, time);
    const { change, result } = draft.finish();
    const consequences = atOnce(consequencesOf(this.index.tables, change));
    this.#changes.push(change);
    this.revisions.push(revisionOf(change, consequences));
    return command.type === 'setRules'
      ? { added: consequences.add.length, removed: consequences.remove.length }
      : result;
  }

  /** Brings the index to the state after the last command. */
  apply(): void {
    while (this.#applied < this.revisions.length) follow(this.index, this.revisions[this.#applied++]);
  }

  /** Brings the index back to the state before the first. */
  undo(): void {
    while (this.#applied > 0) {
      const { remove, add, changesRules } = this.revisions[--this.#applied];
      follow(this.index, { remove: add, add: remove, changesRules });
    }
  }

  /** What the record must do, removing before it adds. */
  get change(): Change {
    const changes = this.#changes;
    if (changes.length === 1) return changes[0];
    const added = new Map<string, StoredQuad>();
    for (const { remove, add } of changes) {
      for (const quad of remove) added.delete(keyOf(quad));
      for (const quad of add) added.set(keyOf(quad), quad);
    }
    return { remove: changes.flatMap(({ remove }) => [...remove]), add: [...added.values()] };
  }
}
