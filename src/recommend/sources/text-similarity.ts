import { memo } from '../../common/collections.js';
import { NONE, type Node } from '../../knowledge/index/tables/dictionary.js';
import { sharedFeatureWalk } from './feature-walk.js';
import type { PathSink, Source } from './source.js';
import { COSINE } from './tf-idf.js';
import { sharedWordsTrace } from './traces/shared-phrase.js';

/** Two texts share dozens of words, so all of them make one path, which names the most telling. */
function onePathForEachSeed(sink: PathSink): PathSink & { flush(): void } {
  const bySlot = new Map<number, Map<Node, number>>();
  return {
    isItemised: true,
    add(slot, weight, _group, anchor) {
      const bySeed = memo(bySlot, slot, () => new Map<Node, number>());
      bySeed.set(anchor, (bySeed.get(anchor) ?? 0) + weight);
    },
    flush() {
      for (const [slot, bySeed] of bySlot) bySeed.forEach((weight, anchor) => sink.add(slot, weight, 0, anchor, 0, 0));
    },
  };
}

/** Seed → words ← item: the cosine of the TF-IDF vectors of their titles, descriptions and tags (Salton and Buckley 1988). */
export const textSimilarity: Source = {
  name: 'textSimilarity',
  kind: 'SHARED_WORDS',
  walk(context) {
    const { graph, profile } = context;
    const walk = sharedFeatureWalk(context, graph.words, COSINE);
    return (
      walk && {
        claim: 'sharedWords',
        nominate: walk.nominate,
        follow(targets, sink) {
          const merging = onePathForEachSeed(sink);
          const totals: PathSink = { isItemised: false, add: (slot, weight) => sink.add(slot, weight, 0, NONE, 0, 0) };
          walk.follow(targets, sink.isItemised ? merging : totals);
          merging.flush();
        },
        trace: (path, item) => sharedWordsTrace(graph, profile.user, context.seedOf(path), item),
      }
    );
  },
};
