import {
  keepPreviousData,
  MutationCache,
  QueryCache,
  QueryClient,
  useMutation,
  useQuery,
  useQueryClient,
} from '@tanstack/react-query';
import { useRef } from 'react';
import { type Client, ClientError, createClient } from '../client/index.js';
import { currentSession, refuse, type Session } from './session.js';

const RETRY_MS = 1500;

export const api = createClient({ url: 'graphql', key: () => currentSession().key });

/** A proxy answers for a server that is away. */
export const isUnreachable = (error: unknown): boolean =>
  error instanceof TypeError || (error instanceof ClientError && [502, 503, 504].includes(error.status));

/** All that one session has read. The next gets its own, so that nothing of this one shows there. */
export function queriesOf(session: Session): QueryClient {
  function onError(error: Error) {
    if (!(error instanceof ClientError) || error.code !== 'UNAUTHENTICATED' || session !== currentSession()) return;
    if (!session.key) refuse('This server is not open to the public.');
    else refuse(error.extensions.isExpired ? 'Your token has expired. Sign in again.' : 'That key was not accepted.');
  }
  return new QueryClient({
    queryCache: new QueryCache({ onError }),
    mutationCache: new MutationCache({ onError }),
    defaultOptions: {
      // The server is often on this machine, so being offline says nothing.
      mutations: { networkMode: 'always' },
      queries: {
        networkMode: 'always',
        retry: false,
        retryOnMount: false,
        refetchOnWindowFocus: false,
        refetchInterval: ({ state }) => isUnreachable(state.error) && RETRY_MS,
        refetchIntervalInBackground: true,
      },
    },
  });
}

type Operation = Exclude<keyof Client, 'request' | 'events'>;
type Variables<Name extends Operation> = Parameters<Client[Name]>[0];
type Result<Name extends Operation> = Awaited<ReturnType<Client[Name]>>;

export interface ReadOptions {
  readonly enabled?: boolean;
  readonly refetchInterval?: number;
  readonly gcTime?: number;
  /** Shows the last answer until the next has come. It is for more of the same thing, and never for another thing. */
  readonly keeps?: boolean;
  /** It costs too much to read again after each write. */
  readonly isCostly?: boolean;
}

export function useRead<Name extends Operation>(
  name: Name,
  variables: Variables<Name>,
  { keeps, isCostly, ...options }: ReadOptions = {},
) {
  return useQuery({
    queryKey: [name, variables],
    queryFn: () => (api[name] as unknown as (given: Variables<Name>) => Promise<Result<Name>>)(variables),
    placeholderData: keeps ? keepPreviousData : undefined,
    meta: { isCostly },
    ...options,
  });
}

/** Whose token the page holds, or whether it holds the admin key. Neither, for the public. */
export function useCaller() {
  const hasKey = Boolean(currentSession().key);
  const query = useRead('tokenHolder', {}, { enabled: hasKey, isCostly: true });
  const holder = query.data?.tokenHolder;
  return { isAdmin: holder === null, holder: holder ?? undefined, query: hasKey ? query : undefined };
}

export interface Action<Input, Output> {
  readonly data: Output | undefined;
  readonly error: Error | null;
  readonly isPending: boolean;
  /** Does nothing while an earlier run is pending. Gives whether it worked. */
  readonly run: (input: Input) => Promise<boolean>;
  readonly reset: () => void;
}

/** A write. It is pending until the screen has been read again, so that the page shows only what is stored. */
export function useAction<Input = void, Output = unknown>(
  act: (input: Input) => Promise<Output>,
): Action<Input, Output> {
  const queries = useQueryClient();
  const isBusy = useRef(false);
  const { data, error, isPending, mutateAsync, reset } = useMutation({
    mutationFn: act,
    onSettled: () => queries.invalidateQueries({ predicate: ({ meta }) => !meta?.isCostly }),
  });
  async function run(input: Input) {
    if (isBusy.current) return false;
    isBusy.current = true;
    const worked = await mutateAsync(input).then(
      () => true,
      () => false,
    );
    isBusy.current = false;
    return worked;
  }
  return { data, error, isPending, run, reset };
}
