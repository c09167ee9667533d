import { useMemo, useSyncExternalStore } from 'react';
import { onSessionChange, takeLinkedKey } from './session.js';
import { mayDiscard } from './unsaved.js';

type Single =
  | 'page'
  | 'phase'
  | 'user'
  | 'visitor'
  | 'domain'
  | 'item'
  | 'why'
  | 'history'
  | 'rank'
  | 'shown'
  | 'where'
  | 'relaxed'
  | 'split'
  | 'scenario'
  | 'from'
  | 'until';
const LISTS = ['like', 'dislike', 'interest', 'notBecause'] as const;

/** Where one is, as the address's fragment has it, so that reloading, going back and sharing a link all work. */
export type Place = Partial<Record<Single, string> & Record<(typeof LISTS)[number], readonly string[]>>;

export function linkTo(place: Place): string {
  const pairs = Object.entries(place).flatMap(([name, values]) => [values ?? []].flat().map((value) => [name, value]));
  return `#${new URLSearchParams(pairs.filter(([, value]) => value))}`;
}

function placeAt(fragment: string): Place {
  const pairs = new URLSearchParams(fragment.slice(1));
  return { ...Object.fromEntries(pairs), ...Object.fromEntries(LISTS.map((name) => [name, pairs.getAll(name)])) };
}

/** An address is anybody's to write, so what it has in JSON may be none. */
export function parsed(json = ''): unknown {
  try {
    return JSON.parse(json);
  } catch {
    return undefined;
  }
}

const listeners = new Set<() => void>();
let fragment = location.hash;

function arrive(): void {
  fragment = location.hash;
  for (const listener of listeners) listener();
}

addEventListener('hashchange', () => {
  if (location.hash === fragment) return;
  if (!mayDiscard()) return history.pushState(null, '', fragment || '#');
  takeLinkedKey();
  arrive();
});
onSessionChange(arrive);

/** For a change that the page has asked about, or that loses nothing. `replaces` leaves no step for Back. */
export function go(change: Place, { replaces = false } = {}): void {
  history[replaces ? 'replaceState' : 'pushState'](null, '', linkTo({ ...placeAt(fragment), ...change }));
  arrive();
}

const subscribe = (listener: () => void) => (listeners.add(listener), () => listeners.delete(listener));

export function usePlace(): Place {
  const current = useSyncExternalStore(subscribe, () => fragment);
  return useMemo(() => placeAt(current), [current]);
}
