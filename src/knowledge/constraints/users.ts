import { badInput } from '../../common/errors.js';
import { checkConstraints, testsIn, type Constraint, type Test } from '../definitions/constraint.js';
import type { ItemGraph } from '../index/readers.js';
import type { ValueIndex } from '../index/search/value-index.js';
import { indexOfUsers } from '../index/search/value-indexes.js';
import type { BitSet } from '../index/tables/bit-set.js';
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
