import type { Change, ListedChange } from '../definitions/change.js';
import type { GraphIndex } from '../index/graph-index.js';
import { forgetRulebook, type Consequences } from '../rules/reasoner.js';

/** A change with the conclusions that come and go with it, as plain data. It is all that a replica needs. */
export interface Revision extends ListedChange {
  readonly changesRules: boolean;
}

export const revisionOf = ({ remove, add }: Change, consequences: Consequences): Revision => ({
  remove: [...remove, ...consequences.remove],
  add: [...add, ...consequences.add],
  changesRules: consequences.changesRules,
});

export function follow(index: GraphIndex, revision: Revision): void {
  index.apply(revision);
  if (revision.changesRules) forgetRulebook(index.tables);
}
