import type { SentenceShape } from '../../../knowledge/definitions/wording.js';
import type { UserItemGraph } from '../../../knowledge/index/readers.js';
import { NONE, type Node } from '../../../knowledge/index/tables/dictionary.js';
import type { Statements } from '../../../knowledge/index/tables/statements.js';
import type { Term } from '../../../knowledge/rdf/term.js';
import { semrec } from '../../../knowledge/rdf/vocabulary.js';
import type { Step, Trace } from '../../paths/path.js';
import { askerOf, seedWording, stepToSeed, type Profile, type Seed } from '../../profile/profile.js';

// Steps through other people, which pass through a group and never through a name.

/** What stands for some people in a path. Its label is "12 people". */
export const groupTerm = (people: number | string): Term => `urn:semrec:group:${people}%20people`;

/** One of its ends may be a group. */
export const learnedStep = (
  { terms }: Statements,
  from: Node | Term,
  relation: string,
  to: Node | Term,
  inverse = false,
): Step => ({
  from: typeof from === 'string' ? NONE : from,
  predicate: terms.intern(semrec(relation)),
  to: typeof to === 'string' ? NONE : to,
  inverse,
  origin: 'LEARNED',
  ownEnd: [from, to].find((end) => typeof end === 'string'),
});

/** Seed → the people who know it → item. Without a count, they are those whose taste runs the same way. */
export function alsoChosenTrace(
  graph: Statements,
  user: Node,
  seed: Seed,
  count: number | undefined,
  item: Node,
  isAgainst = false,
): Trace {
  const group = groupTerm(count ?? 'similar');
  return {
    steps: [
      ...stepToSeed(graph, user, seed),
      learnedStep(graph, seed.item, 'know', group, true),
      learnedStep(graph, group, count ? 'chose' : 'leanTowards', item),
    ],
    wording: {
      shape: isAgainst ? 'ALSO_CHOSEN_AGAINST' : count ? 'ALSO_CHOSEN' : 'LATENT_TASTE',
      ...seedWording(graph, seed),
      isLetdown: seed.weight <= 0,
      count,
      item,
    },
  };
}

/** The asker → a group that is related to them → its choice. */
export function groupTrace(
  { graph, profile }: { graph: UserItemGraph; profile: Profile },
  relation: string,
  shape: SentenceShape,
  item: Node,
  count: number,
  size: number | string = count,
): Trace {
  const group = groupTerm(size);
  return {
    steps: [learnedStep(graph, askerOf(graph, profile), relation, group), learnedStep(graph, group, 'chose', item)],
    wording: { shape, item, count },
  };
}

/** What paths through somebody's friends belong to. */
export const FRIENDS = semrec('friends');
