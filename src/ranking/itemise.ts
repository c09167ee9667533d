import type { Path, PathKind } from '../evidence/path.js';
import type { Dictionary } from '../graph/tables/dictionary.js';
import { settled } from '../precision.js';
import type { Mix } from './mix.js';

export interface WeighedPath {
  readonly kind: PathKind;
  readonly contribution: number;
  readonly path: Path;
}

/** Two routes through a hierarchy, or two facts between the same items, can pass the same nodes and still be two. */
const FOUND_BY_SEVERAL: readonly PathKind[] = ['SHARED_FACT', 'SIMILAR_TASTE'];

/** Gives each path its share of one item's score, largest first. `families` has the paths of each input of the mix. */
export function itemised(
  terms: Dictionary,
  families: readonly { kind: PathKind; paths: readonly Path[] }[],
  mix: Mix,
  level: number,
): WeighedPath[] {
  const ratesOf = (sign: number) =>
    mix.rates(
      families.map(({ paths }) => paths.reduce((sum, { weight }) => sum + Math.max(0, sign * weight), 0)),
      level,
    );
  const [gains, losses] = [ratesOf(1), ratesOf(-1)];

  const shares = new Map<unknown, WeighedPath>();
  for (const [source, { kind, paths }] of families.entries()) {
    for (const path of paths) {
      const contribution = path.weight * (path.weight > 0 ? gains[source] : mix.against * losses[source]);
      const key = FOUND_BY_SEVERAL.includes(kind) ? `${kind} ${path.via.join()}` : path;
      const earlier = shares.get(key);
      shares.set(key, { kind, contribution: contribution + (earlier?.contribution ?? 0), path: earlier?.path ?? path });
    }
  }
  return Array.from(shares.values(), ({ kind, contribution, path }) => ({
    kind,
    contribution: settled(contribution),
    path,
  })).sort((a, b) => Math.abs(b.contribution) - Math.abs(a.contribution) || terms.compareLists(a.path.via, b.path.via));
}
