import { useQueries } from '@tanstack/react-query';
import type { FeedbackKind, InterestInput, Origin, PathKind, UserQuery } from '../../client/index.js';
import { api } from '../api.js';
import type { Found } from '../parts/search.js';
import { go, usePlace } from '../place.js';
import { KINDS } from '../words.js';

export interface Opinion {
  readonly item: Found;
  readonly kind: FeedbackKind;
  readonly value?: number | null;
}

export interface Interest {
  readonly topic: Found;
  readonly weight: number;
  readonly context?: string | null;
  readonly origin: Origin;
  readonly restsOn?: readonly Found[];
}

/** A stored user or a visitor. The screens need not know which. */
export interface Person {
  readonly name: string;
  /** What tells the API who asks. */
  readonly asker: {
    user?: string;
    likes?: string[];
    dislikes?: string[];
    interests?: InterestInput[];
    notBecause?: string[];
  };
  /** The latest on each of their latest items. */
  readonly opinions: readonly Opinion[];
  /** How many events are stored. */
  readonly events: number;
  readonly interests: readonly Interest[];
  readonly rejected: readonly (Found & { readonly kind?: PathKind })[];
  /** Without a kind, takes back the one event on it that `opinions` has. */
  readonly judge: (item: Found, kind?: 'LIKE' | 'DISLIKE') => Promise<unknown>;
  /** Without a weight, takes the interest away. */
  readonly weigh: (interest: Pick<Interest, 'topic' | 'context'>, weight?: number) => Promise<unknown>;
  readonly reject: (reason: Found) => Promise<unknown>;
  readonly restore: (reason: Person['rejected'][number]) => Promise<unknown>;
}

export const NO_CHOICES = { like: [], dislike: [], interest: [], notBecause: [] };

const without = (all: readonly string[], id: string) => all.filter((one) => one !== id);

/** Nothing of a visitor is stored: the address has all of it, and every request brings it along. */
export function useVisitor(): Person {
  const { like = [], dislike = [], interest = [], notBecause = [] } = usePlace();
  const interests = interest.map((text) => ({
    weight: parseFloat(text) || 0,
    topic: text.slice(text.indexOf(' ') + 1),
  }));
  const ids = [...new Set([...like, ...dislike, ...notBecause, ...interests.map(({ topic }) => topic)])];
  const names = useQueries({
    queries: ids.map((id) => ({
      queryKey: ['nameOf', { id }],
      queryFn: () => api.nameOf({ id }),
      staleTime: Infinity,
    })),
  });
  const named = (id: string) => ({ id, label: names[ids.indexOf(id)].data?.resource?.label ?? id });
  const change = (...changes: Parameters<typeof go>) => Promise.resolve(go(...changes));
  return {
    name: 'You',
    asker: { likes: [...like], dislikes: [...dislike], interests, notBecause: [...notBecause] },
    opinions: [
      ...like.map((id) => ({ item: named(id), kind: 'LIKE' as const })),
      ...dislike.map((id) => ({ item: named(id), kind: 'DISLIKE' as const })),
    ],
    events: 0,
    interests: interests.map(({ topic, weight }) => ({ topic: named(topic), weight, origin: 'STATED' })),
    rejected: notBecause.map(named),
    judge: ({ id }, kind) =>
      change({
        like: [...(kind === 'LIKE' ? [id] : []), ...without(like, id)],
        dislike: [...(kind === 'DISLIKE' ? [id] : []), ...without(dislike, id)],
      }),
    weigh: ({ topic: { id } }, weight) =>
      change({
        interest: [
          ...interest.filter((_, n) => interests[n].topic !== id),
          ...(weight === undefined ? [] : [`${weight} ${id}`]),
        ],
      }),
    reject: ({ id }) => change({ notBecause: [...without(notBecause, id), id] }),
    restore: ({ id }) => change({ notBecause: without(notBecause, id) }),
  };
}

export function storedPerson({
  id: user,
  label,
  feedback,
  interests,
  rejectedReasons,
  rejectedKinds,
}: NonNullable<UserQuery['user']>): Person {
  const events = feedback.nodes.map(({ item, ...event }) => ({ ...event, item: { ...item, ...item.item } }));
  const latestOn = (id: string) => events.find(({ item }) => item.id === id);
  return {
    name: label,
    asker: { user },
    opinions: events.filter((event) => latestOn(event.item.id) === event),
    events: feedback.totalCount,
    interests,
    rejected: [...rejectedReasons, ...rejectedKinds.map((kind) => ({ id: kind, label: KINDS[kind], kind }))],
    judge: ({ id: item }, kind) =>
      kind
        ? api.recordFeedback({ feedback: { user, item, kind } })
        : api.removeEvent({ user, id: latestOn(item)?.id ?? '' }),
    weigh: ({ topic: { id: topic }, context }, weight) =>
      weight === undefined
        ? api.removeInterest({ user, topic, context })
        : api.setInterests({ user, interests: { topic, context, weight } }),
    reject: ({ id }) => api.rejectReason({ user, because: id }),
    restore: ({ id, kind }) => api.restoreReason(kind ? { user, kind } : { user, because: id }),
  };
}
