import type {
  FeedbackMapping,
  FileForm,
  Mapping,
  MappingFamily,
  TableMapping,
} from '../../knowledge/definitions/mapping.js';
import { readyMapping } from '../layouts/layouts.js';

const FORM_KEYS = ['encoding', 'sheet', 'separator', 'quotes', 'header', 'shortRows'] as const;

/** What earlier imports or the user have laid down for a source. */
export interface EarlierMappings {
  readonly entities?: Mapping;
  readonly feedback?: FeedbackMapping;
  /** What they agree on of their files. */
  readonly form: FileForm;
}

/** Merges several accounts of a file's form. For each key, the first that has it decides. */
export const formOf = (...forms: FileForm[]): FileForm =>
  Object.fromEntries(FORM_KEYS.map((key) => [key, forms.find((form) => form[key] !== undefined)?.[key]]));

export async function earlierMappings(
  find: (family: MappingFamily) => Promise<TableMapping | undefined>,
): Promise<EarlierMappings> {
  const entities = (await find('entities')) as Mapping | undefined;
  const feedback = (await find('feedback')) as FeedbackMapping | undefined;
  // A layout without a header is told anew from each file.
  const forms = [entities ?? [], feedback ?? []]
    .flat()
    .map((one): FileForm => (one.layout && one.header ? { encoding: one.encoding } : one));
  const agreed = FORM_KEYS.filter((key) => forms.every((form) => String(form[key]) === String(forms[0][key])));
  return { entities, feedback, form: Object.fromEntries(agreed.map((key) => [key, forms.at(0)?.[key]])) };
}

/** What stays of a mapping when items turn out to be users, or users items: how its cells are read, and what it closes. */
export const forOtherRows = ({ id, label, each, columns }: Mapping, as: Mapping['as']): Mapping => ({
  as,
  id,
  label,
  each,
  columns: Object.fromEntries(
    Object.entries(columns).map(([name, column]) => [
      name,
      { ...column, published: column.published ? undefined : column.published },
    ]),
  ),
});

/** The mappings that a table starts from. The layout that it has gives way to what a user has laid down without one. */
export function startingPoints<T extends TableMapping>(
  as: T['as'],
  stored: T | undefined,
  found?: TableMapping,
): { earlier?: T; ready?: T } {
  const isOwn =
    stored && !stored.layout && (Object.keys(stored.columns).length > 0 || (stored.as !== 'feedback' && stored.id));
  if (found?.as !== as || isOwn) return { earlier: stored, ready: readyMapping(stored?.layout, as) as T | undefined };
  // Files of several layouts may share a source.
  return { earlier: stored?.layout && stored.layout !== found.layout ? undefined : stored, ready: found as T };
}
