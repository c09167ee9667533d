import type { Node } from '../../knowledge/index/tables/dictionary.js';
import { mainPredicate, reversed, stepsOut } from '../paths/path.js';
import { isRejected, seedWording, stepToSeed } from '../profile/profile.js';
import type { Source } from './source.js';
import { statedLinksOf } from './stated-links.js';

/** Some of one seed's links, from `first` to `end`. */
interface Run {
  readonly anchor: Node;
  readonly weight: number;
  readonly first: number;
  readonly end: number;
}

/** Seed → item, by a fact in either direction: a sequel, an associated band. The more links a seed has, the less each says. */
export const directLinks: Source = {
  name: 'directLinks',
  kind: 'DIRECT_LINK',
  walk(context) {
    const { graph, profile, workspace } = context;
    const links = statedLinksOf(graph);
    const runs: Run[] = [];
    for (const { seed, weight } of context.weightedSeeds) {
      const anchor = seed.item;
      const first = links.start(anchor);
      const end = links.end(anchor);
      if (profile.rejected.size > 0) {
        const places = Array.from({ length: end - first }, (_, n) => first + n);
        const open = places.filter((n) => !isRejected(graph, profile, Math.abs(links.features[n])));
        for (const n of open) runs.push({ anchor, weight: weight / Math.sqrt(open.length), first: n, end: n + 1 });
      } else if (end > first) runs.push({ anchor, weight: weight / Math.sqrt(end - first), first, end });
    }
    if (runs.length === 0) return undefined;
    const { targets, strengths, features } = links;
    return {
      nominate(candidates) {
        for (const { weight, first, end } of runs) candidates.addAll(targets, strengths, first, end, weight);
        return true;
      },
      follow({ index }, sink) {
        for (const { anchor, weight, first, end } of runs) {
          const count = workspace.findHits(targets, first, end, index);
          for (let hit = 0; hit < count; hit++) {
            const n = workspace.hits[hit];
            const feature = Math.abs(features[n]);
            sink.add(
              index[targets[n]] - 1,
              weight * strengths[n],
              context.groupOf(feature),
              anchor,
              features[n],
              feature,
            );
          }
        }
      },
      trace(path, item) {
        const seed = context.seedOf(path);
        const inverse = path.key < 0;
        const holder = inverse ? item : seed.item;
        const steps = stepsOut(
          graph,
          holder,
          graph.features.extracted(holder, path.feature).facts,
          inverse ? seed.item : item,
        );
        return {
          steps: [...stepToSeed(graph, profile.user, seed), ...(inverse ? reversed(steps) : steps)],
          wording: {
            shape: inverse ? 'LINK_TO_SEED' : 'LINK_FROM_SEED',
            ...seedWording(graph, seed),
            predicate: mainPredicate(graph, steps),
            item,
          },
        };
      },
    };
  },
};
