import { inTurn } from '../../common/collections.js';
import { atOnce } from '../../common/scheduling/pacing.js';
import type { Change, StoredQuad, WriteResult } from '../definitions/change.js';
import type { Command } from '../definitions/command.js';
import type { GraphIndex } from '../index/graph-index.js';
import { consequencesOf, type Consequences } from '../rules/reasoner.js';
import { Draft } from './draft.js';
import { plan } from './plan.js';

interface Planned {
  readonly change: Change;
  readonly consequences: Consequences;
}

const withConsequences = ({ change, consequences }: Planned): Change => ({
  remove: inTurn(change.remove, consequences.remove),
  add: inTurn(change.add, consequences.add),
});

export function applyTo(index: GraphIndex, planned: Planned): void {
  index.apply(withConsequences(planned));
  planned.consequences.adopt();
}

const keyOf = ({ subject, predicate, object, graph, generation }: StoredQuad) =>
  `${generation} ${graph} ${subject} ${predicate} ${object}`;

/** Commands that are each planned on the index as those before would leave it. It needs the writer's turn. */
export class Transaction {
  readonly #planned: Planned[] = [];
  #applied = 0;

  constructor(private readonly index: GraphIndex) {}

  /** It throws where the command is refused. */
  add(command: Command, time: number): WriteResult {
    this.apply();
    const draft = new Draft(this.index);
    plan(draft, command, time);
    const { change, result } = draft.finish();
    const consequences = atOnce(consequencesOf(this.index.tables, change));
    this.#planned.push({ change, consequences });
    return command.type === 'setRules'
      ? { added: consequences.add.length, removed: consequences.remove.length }
      : result;
  }

  /** Brings the index to the state after the last command. */
  apply(): void {
    while (this.#applied < this.#planned.length) applyTo(this.index, this.#planned[this.#applied++]);
  }

  /** Brings the index back to the state before the first. */
  undo(): void {
    while (this.#applied > 0) {
      const planned = this.#planned[--this.#applied];
      const { remove, add } = withConsequences(planned);
      this.index.apply({ remove: add, add: remove });
      planned.consequences.revert();
    }
  }

  /** What the record must do, removing before it adds. */
  get change(): Change {
    const changes = this.#planned.map(({ change }) => change);
    if (changes.length === 1) return changes[0];
    const added = new Map<string, StoredQuad>();
    for (const { remove, add } of changes) {
      for (const quad of remove) added.delete(keyOf(quad));
      for (const quad of add) added.set(keyOf(quad), quad);
    }
    return { remove: changes.flatMap(({ remove }) => [...remove]), add: [...added.values()] };
  }
}
