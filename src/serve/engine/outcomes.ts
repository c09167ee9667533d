import { memo } from '../../common/collections.js';
import { paced } from '../../common/scheduling/pacing.js';
import { dayOf } from '../../common/time.js';
import { audienceHash } from '../../knowledge/definitions/audience.js';
import { Exposures, exposuresKey, readExposuresKey } from '../../knowledge/definitions/exposures.js';
import { armKey, armOf, MOST_REASONS, newListId, type Placement } from '../../knowledge/definitions/list-id.js';
import { erasureMarker } from '../../knowledge/definitions/settings/bookkeeping.js';
import { shownTerm } from '../../knowledge/writing/feedback.js';
import { experimentOn, type Experiment, type ExperimentRequest } from '../../learn/experiments/experiment.js';
import { overviewOf, type ListOutcomes } from '../../learn/experiments/overview.js';
import type { List, RankedPage } from '../../recommend/queries/recommending.js';
import type { RankingRequest } from '../../recommend/queries/request.js';
import { withScenario } from '../../recommend/queries/scenarios.js';
import type { PageRequest } from '../../recommend/results/paging.js';
import type { Writes } from './writes.js';

const WRITE_EVERY_MS = 30_000;
/** Beyond this many users, the counts are written at once. Where they cannot be written, no more users are noted. */
const USERS = { aWrite: 20_000, most: 200_000 };

interface Unwritten {
  readonly counts: Exposures;
  readonly markers: Set<string>;
}

/** Counts the lists whose ids were handed out, and sets the feedback that cites them against that. */
export class Outcomes {
  #unwritten = new Map<string, Unwritten>();
  #users = 0;
  #timer?: NodeJS.Timeout;

  constructor(
    private readonly writes: Writes,
    private readonly clock: () => number,
  ) {}

  /** Ranks under the request's scenario. Only a list whose id was read can be cited, so only that counts as served. */
  list<R extends RankingRequest>(asked: R, rank: (request: R & PageRequest) => RankedPage): List {
    const { request, placement } = withScenario(this.writes.writer.index.graph, asked, this.clock());
    const page = rank(request);
    let id: string | undefined;
    // A getter of the page's own would keep all its paths alive until V8's next full collection.
    return Object.assign(page, { listId: () => (id ??= this.#serve(placement, page, request)) });
  }

  /** Counts that cannot be written wait for the next time. */
  async flush(): Promise<void> {
    const entries = [...this.#unwritten];
    clearTimeout(this.#timer);
    this.#unwritten = new Map<string, Unwritten>();
    this.#users = 0;
    this.#timer = undefined;
    if (entries.length === 0) return;
    const erased = this.writes.writer.index.tables.bookkeeping.section('erased');
    const exposures = entries.map(
      ([
        key,
        {
          counts: { lists, reasons },
          markers,
        },
      ]) => ({
        ...readExposuresKey(key),
        lists,
        reasons,
        users: [...markers].filter((marker) => !erased.has(marker)).map(audienceHash),
      }),
    );
    const byArm = new Map<string, number>();
    for (const one of exposures) {
      const key = armKey(armOf(one), one.scenario);
      byArm.set(key, (byArm.get(key) ?? 0) + one.lists);
    }
    await this.writes
      .execute({ type: 'countLists', counts: [...byArm], exposures: exposures.filter(({ scenario }) => scenario) })
      .catch(() => entries.forEach(([key, { counts, markers }]) => this.#note(key, counts, markers)));
  }

  async report(): Promise<ListOutcomes[]> {
    await this.flush();
    const { tables } = this.writes.writer.index;
    return paced(overviewOf(tables, tables.bookkeeping));
  }

  async experiment(request: ExperimentRequest): Promise<Experiment> {
    await this.flush();
    const { tables } = this.writes.writer.index;
    return paced(experimentOn(tables, tables.bookkeeping, request));
  }

  #serve(placement: Placement, { nodes }: RankedPage, { user }: RankingRequest): string {
    const { graph } = this.writes.writer.index;
    const day = dayOf(this.clock());
    const counts = new Exposures(1);
    const listed = nodes.map((node, place) => {
      const kind = placement.scenario && place < MOST_REASONS ? node.reasons(1).at(0)?.kind : undefined;
      if (kind) counts.count({ lists: 0, reasons: { [kind]: 1 } });
      return { item: graph.terms.term(node.item.node), kind };
    });
    const marker = user === undefined ? undefined : erasureMarker(shownTerm(graph, graph.ids.term(user, 'user')));
    const before = this.#users;
    this.#note(exposuresKey({ ...placement, day }), counts, marker && placement.scenario ? [marker] : []);
    if (before < USERS.aWrite && this.#users >= USERS.aWrite) setImmediate(() => void this.flush());
    return newListId(placement, day, listed, marker);
  }

  #note(key: string, counts: Exposures, markers: Iterable<string>): void {
    const entry = memo(this.#unwritten, key, () => ({ counts: new Exposures(), markers: new Set<string>() }));
    entry.counts.count(counts);
    for (const marker of markers)
      if (this.#users < USERS.most && !entry.markers.has(marker) && entry.markers.add(marker)) this.#users++;
    this.#timer ??= setTimeout(() => void this.flush(), WRITE_EVERY_MS).unref();
  }
}
