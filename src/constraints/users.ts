import { badInput } from '../common/errors.js';
import type { ItemGraph } from '../graph/readers.js';
import type { ValueIndex } from '../graph/search/value-index.js';
import { indexOfUsers } from '../graph/search/value-indexes.js';
import type { BitSet } from '../graph/tables/bit-set.js';
import { checkConstraints, testsIn, type Constraint, type Test } from '../model/constraint.js';
import { Matcher } from './matcher.js';

class UserMatcher extends Matcher {
  override indexFor({ property = [] }: Test): ValueIndex {
    return indexOfUsers(this.graph, this.chainOf(property));
  }
}

/** Those of these users whose own facts meet the constraint. */
export function usersMeeting(graph: ItemGraph, constraint: Constraint, among: BitSet): BitSet {
  checkConstraints([constraint]);
  if (testsIn(constraint).some(({ property, contains, within, near }) => !property && (contains ?? within ?? near)))
    throw badInput('a test of users needs a property');
  return new UserMatcher(graph, true).offersMeeting(constraint, among);
}
