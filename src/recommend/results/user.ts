import type { FeedbackKind } from '../../knowledge/definitions/feedback.js';
import type { Row } from '../../knowledge/index/tables/row-index.js';
import { spelledOut } from '../../knowledge/rdf/ids.js';
import type { Value } from '../../knowledge/rdf/term.js';
import { REJECTS, REJECTS_KIND } from '../../knowledge/rdf/vocabulary.js';
import { pageAmong, type Page, type PageRequest, type SortKey } from './paging.js';
import { Resource } from './resource.js';
import { interestsOf, type InterestRequest, type UserInterest } from './user-interests.js';

export interface UserFeedback {
  readonly id: string;
  readonly item: Resource;
  readonly kind: FeedbackKind;
  readonly value?: number;
  readonly at?: Date;
  readonly context?: string;
  readonly eventId?: string;
  readonly order?: string;
}

export class User extends Resource {
  override get id(): string {
    return this.graph.ids.idOf(this.node, 'user');
  }

  interests(request: InterestRequest = {}): UserInterest[] {
    return interestsOf(this.graph, this.node, request);
  }

  get rejectedReasons(): Resource[] {
    return this.resources(spelledOut(REJECTS));
  }

  get rejectedKinds(): Value[] {
    return this.values(spelledOut(REJECTS_KIND));
  }

  /** Newest first, and last those without a time. */
  feedback(request: PageRequest): Page<UserFeedback> {
    const { graph } = this;
    const { events } = graph;
    const timeOf = (row: Row) => (Number.isNaN(events.at.get(row)) ? undefined : new Date(events.at.get(row)));
    const keyOf = (row: Row): SortKey => {
      const { item, kind, id, order, user, at } = events.eventAt(row);
      const source = graph.terms.term(events.graph.get(row));
      return [
        -(timeOf(row)?.getTime() ?? -Number.MAX_SAFE_INTEGER),
        [item, kind, id, order, user, at, source].join(' '),
      ];
    };
    const view = ({ row }: { row: Row }): UserFeedback => {
      const { kind, value, context, id, order } = events.eventAt(row);
      const item = new Resource(graph, graph.aliases.representative(events.object.get(row)));
      return { id: events.idAt(row), item, kind, value, at: timeOf(row), context, eventId: id, order };
    };
    const keyed = graph.ledger.standingEventsOf(this.node).map((row) => ({ row, key: keyOf(row) }));
    return pageAmong(keyed, ({ key }) => key, view, request);
  }
}
