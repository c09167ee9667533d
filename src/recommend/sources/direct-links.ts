import { cachedByNode } from '../../knowledge/index/caches.js';
import type { Feature } from '../../knowledge/index/features/features.js';
import type { ItemGraph } from '../../knowledge/index/readers.js';
import type { Node } from '../../knowledge/index/tables/dictionary.js';
import { directionOf, type Direction } from '../../knowledge/naming/meanings.js';
import { mainPredicate, reversed, stepsOut } from '../paths/path.js';
import { isRejected, seedWeightOf, seedWording, stepToSeed } from '../profile/profile.js';
import type { ScoringContext } from './context.js';
import type { Source } from './source.js';

/** What more items name is a category to them, and shared facts cover it. */
const MOST_LINKS = 2000;

/** Each link is this many numbers: the item, the feature (negative where it is the item that names the seed), the strength. */
const WIDTH = 3;

/** After part 3 comes part 4. The way back to part 2 counts this much of that. */
const BACKWARDS = 0.5;

const linksOf = cachedByNode(
  ['facts', 'features'],
  ({ features, aliases, items, roles }: ItemGraph, seed: Node): number[] => {
    const factorOf = (feature: Feature, back: Direction) =>
      directionOf(roles.words(features.propertyPath.get(feature))) === back ? BACKWARDS : 1;
    const { holders } = features;
    const links: number[] = [];
    features.forEach(seed, (feature, strength) => {
      for (const item of aliases.representativesAround(features.value.get(feature)))
        if (items.has(item)) links.push(item, feature, strength * factorOf(feature, 'earlier'));
    });
    for (const feature of features.withValue(aliases.canonical(seed))) {
      if (holders.count(feature) > MOST_LINKS) continue;
      for (let n = holders.start(feature); n < holders.end(feature); n++)
        links.push(holders.targets[n], -feature, holders.weights[n] * factorOf(feature, 'later'));
    }
    return links;
  },
);

const withoutRejected = ({ graph, profile }: ScoringContext, links: readonly number[]) =>
  links.filter((_, n) => !isRejected(graph, profile, Math.abs(links[n - (n % WIDTH) + 1])));

/** Seed → item, by a fact in either direction: a sequel, an associated band. The more links a seed has, the less each says. */
export const directLinks: Source = {
  name: 'directLinks',
  kind: 'DIRECT_LINK',
  walk(context) {
    const { graph, profile } = context;
    const starts: { anchor: Node; weight: number; links: readonly number[] }[] = [];
    for (const seed of context.seeds) {
      const all = seed.weight === 0 ? [] : linksOf(graph, seed.item);
      const links = profile.rejected.size > 0 ? withoutRejected(context, all) : all;
      if (links.length > 0)
        starts.push({ anchor: seed.item, weight: seedWeightOf(seed) / Math.sqrt(links.length / WIDTH), links });
    }
    if (starts.length === 0) return undefined;
    return {
      nominate(candidates) {
        for (const { weight, links } of starts)
          for (let n = 0; n < links.length; n += WIDTH) candidates.add(links[n] | 0, weight * links[n + 2]);
        return true;
      },
      follow({ index }, sink) {
        for (const { anchor, weight, links } of starts) {
          for (let n = 0; n < links.length; n += WIDTH) {
            const slot = index[links[n] | 0] - 1;
            if (slot < 0) continue;
            const key = links[n + 1] | 0;
            sink.add(slot, weight * links[n + 2], context.groupOf(Math.abs(key)), anchor, key, Math.abs(key));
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
