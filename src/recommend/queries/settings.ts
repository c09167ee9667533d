import { compareText } from '../../common/collections.js';
import { sourceNames, type Bookkeeping } from '../../knowledge/definitions/settings/bookkeeping.js';
import { SETTING_DECLARATIONS, type SettingValues } from '../../knowledge/definitions/settings/settings.js';
import { ratingScaleOf } from '../../knowledge/index/interactions/scales.js';
import { propertiesInUse } from '../../knowledge/index/privacy/publication.js';
import type { ItemGraph } from '../../knowledge/index/readers.js';

export interface CurrentSettings extends SettingValues {
  readonly prefixes: readonly { readonly name: string; readonly namespace: string }[];
  readonly publicProperties: readonly string[];
  readonly unpublishedProperties: readonly string[];
  readonly ignoredAttributes: readonly string[];
  readonly sources: readonly string[];
}

const ignoredAttributes = ({ facts, roles, privacy, ids }: ItemGraph) =>
  facts.predicates
    .filter(
      (predicate) =>
        roles.attributeUse(predicate) === 'IGNORED' &&
        privacy.isUsedIn('facts of users', predicate, (row) => privacy.isUser(facts.subject.get(row))),
    )
    .map((predicate) => ids.idOf(predicate, 'property'))
    .sort();

/** With what follows from them and the data. */
export function currentSettings(graph: ItemGraph, bookkeeping: Bookkeeping): CurrentSettings {
  const { settings } = graph;
  const scale = ratingScaleOf(graph);
  return {
    ...(Object.fromEntries(SETTING_DECLARATIONS.map(([name]) => [name, settings.get(name)])) as SettingValues),
    ratingScale: scale.min <= scale.max ? scale : undefined,
    prefixes: settings.prefixes.sort(([a], [b]) => compareText(a, b)).map(([name, namespace]) => ({ name, namespace })),
    get publicProperties() {
      return propertiesInUse(graph).open;
    },
    get unpublishedProperties() {
      return propertiesInUse(graph).closed;
    },
    get ignoredAttributes() {
      return ignoredAttributes(graph);
    },
    sources: sourceNames(bookkeeping),
  };
}
