import { topK } from '../../common/collections.js';
import { cachedByNode } from '../../knowledge/index/caches.js';
import type { ItemGraph } from '../../knowledge/index/readers.js';
import type { Node } from '../../knowledge/index/tables/dictionary.js';
import { itemsMentioning, mentionStep, textMentioning } from '../paths/mentions.js';
import { specificity, topicTrails, type TopicTrail } from '../paths/topic-trails.js';
import { stagesOf } from '../paths/trails.js';
import { weightIn } from '../profile/profile.js';
import type { Source } from './source.js';
import { interestTrace } from './traces/interest-trace.js';

/** Only the concepts nearest to an interest are looked for in texts, where a word may well mean something else. */
const MAX_CONCEPTS = 40;
const LEAST_WEIGHT = 0.3;
/** What a mention counts for, against a stated annotation. */
const MENTION_STRENGTH = 0.5;

/** The strongest trail to each concept that some text mentions. */
const mentionedFrom = cachedByNode(['facts', 'words', 'hierarchy'], (graph: ItemGraph, topic: Node): TopicTrail[] => {
  const stopsOf = (trail: TopicTrail) => stagesOf(trail).map(({ node }) => node);
  const near = topicTrails(graph, graph.taxonomy.conceptOf(topic)).filter(
    ({ node, weight }) => weight >= LEAST_WEIGHT && !graph.items.has(node),
  );
  return topK(
    near,
    MAX_CONCEPTS,
    (a, b) => b.weight - a.weight || graph.terms.compareLists(stopsOf(a), stopsOf(b)),
  ).filter(
    ({ node }, n, all) =>
      all.findIndex((other) => other.node === node) === n && itemsMentioning(graph, node).length > 0,
  );
});

/** User → topic → concepts ← an item whose text has a concept's label: the annotation step of Dell'Aglio et al. (2010). */
export const textAnnotation: Source = {
  name: 'textAnnotation',
  kind: 'INTEREST',
  walk({ graph, profile }) {
    const { rejected, user } = profile;
    const ways = profile.interests
      .filter(({ weight }) => weight !== 0)
      .flatMap((interest) =>
        mentionedFrom(graph, interest.topic)
          .filter((trail) => !stagesOf(trail).some(({ node }) => rejected.has(node)))
          .map((trail) => {
            const items = itemsMentioning(graph, trail.node);
            const weight =
              MENTION_STRENGTH * weightIn(profile.context, interest) * trail.weight * specificity(items.length);
            return { interest, trail, items, weight };
          }),
      );
    if (ways.length === 0) return undefined;
    return {
      nominate(candidates) {
        for (const { items, weight } of ways) for (const item of items) candidates.add(item, weight);
        return true;
      },
      follow({ index }, sink) {
        ways.forEach(({ interest, items, weight }, key) => {
          for (const item of items) if (index[item] > 0) sink.add(index[item] - 1, weight, 0, interest.topic, key, 0);
        });
      },
      trace({ key }, item) {
        const { interest, trail } = ways[key];
        const text = textMentioning(graph, item, trail.node) ?? 0;
        return interestTrace(graph, user, interest, trail, item, (concept) => [
          mentionStep(graph, item, text, concept),
        ]);
      },
    };
  },
};
