import { SparseBuilder } from '../../common/linalg/sparse.js';
import type { SentenceShape } from '../../knowledge/definitions/wording.js';
import type { CountedLinks } from '../../knowledge/index/interactions/counted-links.js';
import type { GroupChoices } from '../../knowledge/index/interactions/minimum-support.js';
import type { PlacedTerms } from '../../knowledge/index/placement.js';
import type { Node } from '../../knowledge/index/tables/dictionary.js';
import type { Statements } from '../../knowledge/index/tables/statements.js';
import { topByWeight } from '../../knowledge/index/tables/top-by-weight.js';
import type { PathClaim } from '../paths/weighted-path.js';
import type { Seed } from '../profile/profile.js';
import type { ScoringContext } from './context.js';
import type { Walk } from './source.js';
import { alsoChosenTrace, groupTerm, learnedStep } from './traces/people.js';
import type { TrainingSet } from './training-set.js';

/** Weighted links from item to item. Row `i` runs from `starts[i]` to `starts[i + 1]`, the strongest link first. */
export interface LinkTable {
  readonly starts: Int32Array;
  /** Columns of the training set as they are stored, and nodes once loaded. */
  readonly targets: Int32Array;
  readonly weights: Float32Array;
  /** As `GroupChoices` has them. */
  readonly people: Int32Array;
  readonly support: Int32Array;
}

export interface Link {
  readonly target: number;
  readonly weight: number;
  readonly people: number;
  readonly support: number;
}

/** Takes the rows one at a time, so that the links of only one are ever objects. */
export function linkTable(rows: Iterable<readonly Link[]>): LinkTable {
  const [weights, people, support] = [0, 1, 2].map(() => new SparseBuilder());
  for (const links of rows) {
    for (const link of links) {
      weights.add(link.target, link.weight);
      people.add(0, link.people);
      support.add(0, link.support);
    }
    weights.endRow();
  }
  const { starts, columns, values } = weights.finish();
  const counts = (builder: SparseBuilder) => new Int32Array(builder.finish().values);
  return { starts, targets: columns, weights: values, people: counts(people), support: counts(support) };
}

/** A row for each of these, without the links that `weightOf` gives nothing. */
export function weighedLinks<Links extends CountedLinks>(
  rows: readonly Links[],
  weightOf: (target: Node, sum: number, links: Links) => number,
): LinkTable {
  const most = rows.reduce((total, { targets }) => total + targets.length, 0);
  const [starts, targets, people] = [rows.length + 1, most, most].map((length) => new Int32Array(length));
  const weights = new Float32Array(most);
  let size = 0;
  rows.forEach((links, row) => {
    for (let n = 0; n < links.targets.length; n++) {
      targets[size] = links.targets[n];
      people[size] = links.people[n];
      if ((weights[size] = weightOf(links.targets[n], links.sums[n], links)) > 0) size++;
    }
    starts[row + 1] = size;
  });
  return { starts, targets, weights, people, support: people };
}

export const loadLinks = (table: LinkTable, { nodes }: PlacedTerms): LinkTable => ({
  ...table,
  targets: table.targets.map((column) => nodes[column]),
});

/** One seed's row of links. */
export interface Start {
  readonly anchor: Node;
  readonly weight: number;
  readonly group: number;
  readonly table: LinkTable;
  readonly row: number;
}

/** However long a history, each seed nominates this many items. */
const LEAST_NOMINEES = 24;

/** What links say of two items, where that is more than that the same people chose both. */
interface LinkMeaning {
  readonly claim: PathClaim;
  readonly shape: SentenceShape;
  /** Of the step from the people to the item. */
  readonly relation: string;
}

/** Seed → the people who know it → item. */
export function linkWalk(context: ScoringContext, starts: readonly Start[], meaning?: LinkMeaning): Walk | undefined {
  const { graph, profile, minGroupSize, workspace } = context;
  const { interactions } = graph;
  if (starts.every(({ table, row }) => table.starts[row] === table.starts[row + 1])) return undefined;
  return {
    claim: meaning?.claim ?? 'sharedAudience',
    nominate(candidates, budget) {
      const most = Math.max(LEAST_NOMINEES, Math.floor(budget / starts.length));
      let isAll = true;
      for (const { weight, table, row } of starts) {
        const { targets, weights } = table;
        const first = table.starts[row];
        const end = Math.min(table.starts[row + 1], first + most);
        isAll &&= end === table.starts[row + 1];
        candidates.addAll(targets, weights, first, end, weight);
      }
      return isAll;
    },

    follow({ index }, sink) {
      for (const { anchor, weight, group, table, row } of starts) {
        const { targets, weights, support } = table;
        const count = workspace.findHits(targets, table.starts[row], table.starts[row + 1], index);
        for (let hit = 0; hit < count; hit++) {
          const n = workspace.hits[hit];
          // Since the link was counted, the setting may have been raised or feedback taken back.
          if (support[n] >= minGroupSize && interactions.fans(targets[n]) >= minGroupSize)
            sink.add(index[targets[n]] - 1, weight * weights[n], group, anchor, 0, 0);
        }
      }
    },

    trace(path, item, isAgainst) {
      const start = starts.find(({ anchor }) => anchor === path.anchor);
      const people = start?.table.people[start.table.targets.indexOf(item, start.table.starts[start.row])];
      const trace = alsoChosenTrace(graph, profile.user, context.seedOf(path), people, item, isAgainst);
      if (!meaning) return trace;
      const last = learnedStep(graph, groupTerm(people ?? 0), meaning.relation, item);
      return { steps: trace.steps.with(-1, last), wording: { ...trace.wording, shape: meaning.shape } };
    },
  };
}

/** The rows of the seeds that training knew. What counts against an item is in no weight group. */
export function trainedStarts(context: ScoringContext, table: LinkTable, weightOf: (seed: Seed) => number): Start[] {
  const starts: Start[] = [];
  context.seeds.forEach((seed, n) => {
    const row = context.rowOf(seed.item);
    const weight = weightOf(seed);
    if (row >= 0 && weight !== 0)
      starts.push({ anchor: seed.item, weight, group: weight > 0 ? context.feedbackGroups[n] : 0, table, row });
  });
  return starts;
}

/** The `count` strongest of a group's choices, as links to nodes. */
export function strongestLinks(
  graph: Statements,
  { keys, size, index, people, support }: GroupChoices,
  weightOf: (item: Node, slot: number) => number,
  count: number,
): Link[] {
  return topByWeight(graph, keys.subarray(0, size), weightOf, count).map(({ node, weight }) => ({
    target: node,
    weight,
    people: people[index[node] - 1],
    support: support[index[node] - 1],
  }));
}

/** A row for each item of a training set, from its links to nodes. */
export function fitLinks({ items, columns }: TrainingSet, linksFrom: (item: Node) => Link[]): LinkTable {
  function* rows(): Generator<Link[]> {
    for (const item of items)
      yield linksFrom(item).flatMap((link) => {
        const target = columns.get(link.target);
        return target === undefined ? [] : { ...link, target };
      });
  }
  return linkTable(rows());
}
