import type { Slots } from '../../knowledge/index/tables/accumulator.js';
import type { Node } from '../../knowledge/index/tables/dictionary.js';
import type { Trace } from '../paths/path.js';
import type { PathId, PathSink, Source } from './source.js';
import { CosineWalk } from './tf-idf.js';
import { sharedWordsTrace } from './traces/shared-phrase.js';

/** Two texts share dozens of words, so all of them make one path, which names the most telling. */
class OnePathForEachSeed implements PathSink {
  readonly isItemised = true;
  readonly #bySeed = new Map<Node, number>();
  #slot = 0;

  constructor(private readonly sink: PathSink) {}

  /** The paths to one item come one after another. */
  add(slot: number, weight: number, _group: number, anchor: Node): void {
    if (slot !== this.#slot) this.flush();
    this.#slot = slot;
    this.#bySeed.set(anchor, (this.#bySeed.get(anchor) ?? 0) + weight);
  }

  flush(): void {
    for (const [anchor, weight] of this.#bySeed) this.sink.add(this.#slot, weight, 0, anchor, 0, 0);
    this.#bySeed.clear();
  }
}

class TextWalk extends CosineWalk {
  readonly claim = 'sharedWords';

  /** The cosine with one seed is at most 1, and few texts are like those of several. */
  get ceiling(): number {
    return this.starts.reduce((most, { weight }) => Math.max(most, weight), 0);
  }

  override follow(targets: Slots, sink: PathSink): void {
    const merging = sink.isItemised ? new OnePathForEachSeed(sink) : undefined;
    super.follow(targets, merging ?? sink);
    merging?.flush();
  }

  override trace(path: PathId, item: Node): Trace {
    const { context } = this;
    return sharedWordsTrace(context.graph, context.profile.user, context.seedOf(path), item);
  }
}

/** Seed → words ← item: the cosine of the TF-IDF vectors of their titles, descriptions and tags (Salton and Buckley 1988). */
export const textSimilarity: Source = {
  name: 'textSimilarity',
  kind: 'SHARED_WORDS',
  walk: (context) => new TextWalk(context, context.graph.words),
};
