import type { Upload } from '../../../client/index.js';
import { isClosed, type EntityMapping } from './columns.js';

/** Two options of an upload that list names, of which the first says yes and the second no. */
type Opposites = readonly ['publish', 'unpublish'] | readonly ['holdBackBy', 'offerDespite'];

export const PUBLISHING: Opposites = ['publish', 'unpublish'];
export const HOLDING: Opposites = ['holdBackBy', 'offerDespite'];

const namesIn = (file: Upload, option: Opposites[number]) => [file[option] ?? []].flat();

/** Undefined where the admin has not chosen, and the plan tells. */
export const choiceOf = (file: Upload, [yes, no]: Opposites, name: string): boolean | undefined =>
  namesIn(file, yes).includes(name) || (namesIn(file, no).includes(name) ? false : undefined);

export function choosing(file: Upload, [yes, no]: Opposites, name: string, answer: boolean): Partial<Upload> {
  const others = (option: Opposites[number]) => namesIn(file, option).filter((other) => other !== name);
  return { [yes]: others(yes), [no]: others(no), [answer ? yes : no]: [...others(answer ? yes : no), name] };
}

/** A choice goes with the control that made it, so that none acts unseen. */
export function changed(file: Upload, changes: Partial<Upload>): Upload {
  const next = { ...file, ...changes };
  if (next.as && next.as !== 'ITEMS' && next.as !== file.as)
    return {
      ...next,
      itemClass: undefined,
      publish: undefined,
      unpublish: undefined,
      holdBackBy: undefined,
      offerDespite: undefined,
    };
  const { columns = {} } = (next.mapping ?? {}) as Partial<EntityMapping>;
  return { ...next, publish: namesIn(next, 'publish').filter((name) => !isClosed(columns[name] ?? {})) };
}
