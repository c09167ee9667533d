import { useInfiniteQuery } from '@tanstack/react-query';
import type { FeedbackKind } from '../../client/index.js';
import { api } from '../api.js';
import { Act } from '../parts/act.js';
import { Dialog } from '../parts/dialog.js';
import { Empty, Loaded } from '../parts/states.js';
import { go } from '../place.js';
import { dateTime } from '../words.js';
import type { Person } from './person.js';
import { actionOf } from './profile.js';

const isOpinion = (kind: FeedbackKind) => ['LIKE', 'DISLIKE', 'RATING'].includes(kind);

/** Every event of a user, the newest first. */
export function History({ id, person }: { id: string; person: Person }) {
  const query = useInfiniteQuery({
    queryKey: ['history', id],
    queryFn: async ({ pageParam: after }) => (await api.history({ id, after })).user?.feedback,
    initialPageParam: undefined as string | undefined,
    getNextPageParam: (page) => (page?.pageInfo.hasNextPage ? page.pageInfo.endCursor : undefined),
  });
  return (
    <Dialog title={`History of ${person.name}`} onClose={() => go({ history: undefined })}>
      <Loaded query={query}>
        {({ pages }) => {
          const events = pages.flatMap((page) => page?.nodes ?? []);
          if (events.length === 0) return <Empty>There are no events.</Empty>;
          return (
            <ol className="history" aria-label="Events">
              {events.map(({ id: event, item: { item: own, ...named }, at, order, ...feedback }, n) => {
                const item = { ...named, ...own };
                const isReplaced =
                  isOpinion(feedback.kind) &&
                  events.slice(0, n).some((newer) => newer.item.id === named.id && isOpinion(newer.kind));
                const notes = [
                  actionOf(feedback),
                  at && dateTime(at),
                  order && `order ${order}`,
                  isReplaced && 'replaced by a later opinion',
                ];
                const opposite = feedback.kind === 'DISLIKE' ? 'Like' : 'Dislike';
                return (
                  <li key={event} className="buttons">
                    <span>
                      {isReplaced ? <s>{item.label}</s> : item.label}
                      <small>{notes.filter(Boolean).join(' · ')}</small>
                    </span>
                    {!isReplaced && (
                      <Act
                        className="link"
                        aria-label={`${opposite} ${item.label}`}
                        does={() => person.judge(item, opposite === 'Like' ? 'LIKE' : 'DISLIKE')}
                      >
                        {opposite}
                      </Act>
                    )}
                    <Act
                      className="link danger"
                      aria-label={`Forget ${item.label}`}
                      question={`Remove this event of ${person.name} on ${item.label}?`}
                      does={() => api.removeEvent({ user: id, id: event })}
                    >
                      Forget
                    </Act>
                  </li>
                );
              })}
            </ol>
          );
        }}
      </Loaded>
      {query.hasNextPage && (
        <button className="more" onClick={() => void query.fetchNextPage()}>
          Show older events
        </button>
      )}
    </Dialog>
  );
}
