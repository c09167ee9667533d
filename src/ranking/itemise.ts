import { kthLargest } from '../collections.js';
import type { Path, PathKind } from '../evidence/path.js';
import type { SinkFor } from '../evidence/source.js';
import type { Dictionary } from '../graph/tables/dictionary.js';
import { settled } from '../precision.js';
import type { Mix, Standing } from './mix.js';

export interface WeighedPath {
  readonly kind: PathKind;
  readonly contribution: number;
  readonly path: Path;
}

/** Two routes through a hierarchy, or two facts between the same items, can pass the same nodes and still be two. */
const FOUND_BY_SEVERAL: readonly PathKind[] = ['SHARED_FACT', 'SIMILAR_TASTE'];

/** The paths of one input of the mix. */
export interface Family {
  readonly kind: PathKind;
  readonly paths: readonly Path[];
  /** Has the weight of each facet. */
  readonly sinkFor?: SinkFor;
}

const weightOf = ({ weight, facet }: Path, { sinkFor }: Family) =>
  facet && sinkFor ? weight * sinkFor(facet).scale : weight;

interface Share {
  readonly kind: PathKind;
  contribution: number;
  readonly path: Path;
  /** Another whose path has the same hash. */
  readonly next?: Share;
}

function twinOf(kind: PathKind, { via }: Path, among?: Share): Share | undefined {
  while (
    among &&
    !(among.kind === kind && among.path.via.length === via.length && among.path.via.every((node, n) => node === via[n]))
  )
    among = among.next;
  return among;
}

/** Gives each path its share of one item's score. */
export function itemised(families: readonly Family[], mix: Mix, standing: Standing): WeighedPath[] {
  const totalsOf = (sign: number) =>
    families.map((family) => family.paths.reduce((sum, path) => sum + Math.max(0, sign * weightOf(path, family)), 0));
  const [gains, losses] = [mix.rates(totalsOf(1), standing), mix.rates(totalsOf(-1), standing)];
  const shares: Share[] = [];
  const byHash = new Map<number, Share>();
  families.forEach((family, source) => {
    const { kind, paths } = family;
    const mayHaveTwins = FOUND_BY_SEVERAL.includes(kind);
    for (const path of paths) {
      const weight = weightOf(path, family);
      const contribution = weight * (weight > 0 ? gains[source] : mix.against * losses[source]);
      const hash = path.via.reduce((mixed, node) => (mixed * 31 + node) & 0xffffff, 0);
      const next = mayHaveTwins ? byHash.get(hash) : undefined;
      const twin = twinOf(kind, path, next);
      if (twin) twin.contribution += contribution;
      else if (shares.push({ kind, contribution, path, next }) && mayHaveTwins)
        byHash.set(hash, shares[shares.length - 1]);
    }
  });
  for (const share of shares) share.contribution = settled(share.contribution);
  return shares;
}

/** The `count` with the largest absolute contribution, the largest first. Most pages show three of hundreds. */
export function largestPaths(terms: Dictionary, paths: readonly WeighedPath[], count: number): WeighedPath[] {
  if (count === 0) return [];
  const sizes = new Float64Array(paths.length);
  paths.forEach(({ contribution }, n) => (sizes[n] = Math.abs(contribution)));
  const least = paths.length > count ? kthLargest(sizes, count) : 0;
  return paths
    .filter(({ contribution }) => Math.abs(contribution) >= least)
    .sort((a, b) => Math.abs(b.contribution) - Math.abs(a.contribution) || terms.compareLists(a.path.via, b.path.via))
    .slice(0, count);
}
