import type { Origin } from '../evidence/path.js';
import { contextKey } from '../graph/interests.js';
import type { Row } from '../graph/tables/row-index.js';
import type { FeedbackKind } from '../model/feedback.js';
import { compareKeys, pageOf, type Page, type PageRequest, type SortKey } from './paging.js';
import { Resource } from './resource.js';

export interface UserInterest {
  readonly topic: Resource;
  readonly weight: number;
  readonly context?: string;
  readonly origin: Origin;
}

export interface UserFeedback {
  readonly item: Resource;
  readonly kind: FeedbackKind;
  readonly value?: number;
  readonly at?: Date;
  readonly context?: string;
  readonly eventId?: string;
}

export class User extends Resource {
  override get id(): string {
    return this.graph.ids.idOf(this.node, 'user');
  }

  /** Given a context, those that hold in it: its own, and those without any. */
  interests(context?: string): UserInterest[] {
    return this.graph.interests
      .of(this.node)
      .filter((interest) => !context || !interest.context || contextKey(interest.context) === contextKey(context))
      .map(({ topic, weight, context: held }) => ({
        topic: new Resource(this.graph, topic),
        weight,
        context: held,
        origin: 'STATED',
      }));
  }

  /** Newest first, and last those without a time. */
  feedback(request: PageRequest): Page<UserFeedback> {
    const { graph } = this;
    const { events } = graph.tables;
    const keyOf = (row: Row): SortKey => {
      const { at = -Number.MAX_SAFE_INTEGER, item, kind, id, user } = events.eventAt(row);
      return [-at, [item, kind, id, user].join(' ')];
    };
    const view = ({ row }: { row: Row }): UserFeedback => {
      const { kind, value, at, context, id } = events.eventAt(row);
      const item = new Resource(graph, graph.aliases.face(events.object.get(row)));
      return { item, kind, value, at: at === undefined ? undefined : new Date(at), context, eventId: id };
    };
    const keyed = graph.things.eventsBy(this.node).map((row) => ({ row, key: keyOf(row) }));
    return pageOf(
      keyed.sort((a, b) => compareKeys(a.key, b.key)),
      ({ key }) => key,
      view,
      request,
    );
  }
}
