import { atOnce } from '../../common/scheduling/pacing.js';
import { settingQuad, type Setting } from '../../knowledge/definitions/settings/quads.js';
import type { Tables } from '../../knowledge/index/tables/tables.js';
import { consequencesOf, forgetRulebook } from '../../knowledge/rules/reasoner.js';

/** Other settings to measure under, for seeing whether something helps. */
export interface Ablation {
  readonly name: string;
  /** One without a value is taken away. */
  readonly settings: readonly (Omit<Setting, 'value'> & { readonly value?: string })[];
}

/** Only for a copy of the tables. */
export function applyAblation(tables: Tables, { settings }: Ablation): void {
  const quadsOf = (valueOf: (setting: Ablation['settings'][number]) => string | undefined) =>
    settings.flatMap((setting) => [valueOf(setting) ?? []].flat().map((value) => settingQuad({ ...setting, value })));
  const change = {
    remove: quadsOf(({ section, key }) => tables.entriesIn(section).get(key)),
    add: quadsOf(({ value }) => value),
  };
  const consequences = atOnce(consequencesOf(tables, change));
  for (const quad of [...change.remove, ...consequences.remove]) tables.remove(quad);
  for (const quad of [...change.add, ...consequences.add]) tables.add(quad);
  forgetRulebook(tables);
}
